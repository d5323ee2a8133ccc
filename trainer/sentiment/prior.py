"""What the embeddings expect of each word's weight, before any n-gram is fitted."""

import numpy as np

from connote.arrays import Array
from connote.sentiment.features import word_slots
from connote.tables import Tables, Usage, unit_length
from connote.taxonomy import ROOT
from connote.text import Lexicon
from connote.vectors import Vectors

_TRUST, _NEGATED_TRUST = 0.07, -0.12
_HALF_WEIGHT_COUNT = 20
_LEAST_USES = 10


def add_embedding_prior(tables: Tables, weights: Array, log_ratios: Array, counts: Array) -> None:
    """Add each word's polarity to its weight, and its change of polarity in each domain to its weight there.

    Polarity is a ridge regression from a word's vector to its log-ratio in the labelled reviews, so a word
    that few of those use borrows from the words near it. `log_ratios` and `counts` follow `spellings`.
    """
    keys, words = spellings(tables)
    vectors, usage, size = Vectors(tables), Usage.read(tables.arrays), len(weights)
    dim = tables.settings["dim"]

    def at(node: int, words: Array) -> Array:
        # The common and the specific half of a dse vector lie in one space.
        halves = vectors.at(node, words)
        return unit_length(halves.reshape(len(words), halves.shape[1] // dim, dim).sum(axis=1))

    root = at(ROOT, words)
    root -= root.mean(axis=0)
    weighted = root.T * (counts / (counts + _HALF_WEIGHT_COUNT)).astype(np.float32)
    direction = np.linalg.solve(weighted @ root + np.eye(dim), weighted @ log_ratios).astype(np.float32)
    polarity = root @ direction
    weights[word_slots(keys, ROOT, False, size)] += _TRUST * polarity
    weights[word_slots(keys, ROOT, True, size)] += _NEGATED_TRUST * polarity

    for node, domain in enumerate(tables.taxonomy.domains):
        span = usage.span(node)
        used = np.isin(words, usage.word[span][usage.count[span] >= _LEAST_USES], kind="table")
        if domain.parent is not None and used.any():
            change = (at(node, words[used]) - at(domain.parent, words[used])) @ direction
            # A domain that is simply kinder moves all of its words. That is for its bias to learn.
            weights[word_slots(keys[used], node, False, size)] += _TRUST * (change - change.mean())


def spellings(tables: Tables) -> tuple[Array, Array]:
    """The key and word of each spelling. A word of several units has the key of their n-gram."""
    lexicon = Lexicon.read(tables.arrays)
    taken = lexicon.words >= 0
    return lexicon.keys[taken], lexicon.words[taken]
