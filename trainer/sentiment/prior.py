"""What is expected of a weight before it is fitted: from counts, and from the embeddings."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.extending import register_jitable

from connote.arrays import Array
from connote.sentiment.features import word_slots
from connote.tables import Tables, Usage, unit_length
from connote.taxonomy import ROOT
from connote.text import Lexicon
from connote.vectors import Vectors

_TRUST, _NEGATED_TRUST = 0.07, -0.12
_HALF_CERTAIN_COUNT = 20
_LEAST_USES = 10


@register_jitable
def log_ratio(negative: Any, positive: Any, balance: Array) -> Any:
    """Naive Bayes, from counts of reviews. `balance` makes the two sides equally large."""
    smoothing = max(balance[0], balance[1])  # As much as one review of the rarer side.
    return np.log((positive * balance[1] + smoothing) / (negative * balance[0] + smoothing))


def embedding_prior(tables: Tables, counts: Array, balance: Array) -> Iterator[tuple[Array, Array]]:
    """Give slots and weights: each word's polarity, and its change from each domain's parent to the domain.

    Polarity is a ridge regression from a word's vector to its log-ratio, so a word that few labelled reviews
    use borrows from the words near it. `counts` is read at once, and may then be overwritten.
    """
    lexicon = Lexicon.read(tables.arrays)
    # A word of several units has the key of their n-gram.
    keys, words = lexicon.keys[lexicon.words >= 0], lexicon.words[lexicon.words >= 0]
    vectors, usage, size, dim = (
        Vectors(tables),
        Usage.read(tables.arrays),
        len(counts),
        tables.settings["dim"],
    )
    negative, positive = counts[word_slots(keys, ROOT, False, size)].T
    ratios = log_ratio(negative, positive, balance)
    certainty = ((negative + positive) / (negative + positive + _HALF_CERTAIN_COUNT)).astype(np.float32)

    def at(node: int, words: Array) -> Array:
        # The common and the specific half of a dse vector lie in one space.
        halves = vectors.at(node, words)
        return unit_length(halves.reshape(len(words), -1, dim).sum(axis=1))

    root = at(ROOT, words)
    root -= root.mean(axis=0)
    weighted = root.T * certainty
    direction = np.linalg.solve(weighted @ root + np.eye(dim), weighted @ ratios).astype(np.float32)
    polarity = root @ direction

    def weights() -> Iterator[tuple[Array, Array]]:
        yield word_slots(keys, ROOT, False, size), _TRUST * polarity
        # A vector mixes a word's negated uses with its plain ones, so only a rare word's is turned around.
        plain = certainty * ratios + (1 - certainty) * polarity
        yield word_slots(keys, ROOT, True, size), _NEGATED_TRUST * plain
        for node, domain in enumerate(tables.taxonomy.domains):
            span = usage.span(node)
            used = np.isin(words, usage.word[span][usage.count[span] >= _LEAST_USES], kind="table")
            if domain.parent is not None and used.any():
                change = (at(node, words[used]) - at(domain.parent, words[used])) @ direction
                # A domain that is simply kinder moves all of its words. That is for its bias to learn.
                yield word_slots(keys[used], node, False, size), _TRUST * (change - change.mean())

    return weights()
