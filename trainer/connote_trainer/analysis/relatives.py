"""A term with few uses leans on its relatives: "vegas" on "las vegas", and "vaccum" on "vacuum"."""

from collections.abc import Iterator

import numpy as np

from connote.arrays import Array
from connote.spelling import Speller, differ_in_doubling, is_spelt
from connote.tables import Embeddings, unit_length
from connote.text import Phrases
from connote_trainer.corpus import Corpus

_BORROWED_USES = 10
"""A term's relatives count for as much as this many uses of its own."""
_RARE_USES, _LEAST_LETTERS = 30, 5
_COMMONER, _FAR_COMMONER = 3, 20
_AGREEMENT = 0.2
"""A cosine that words with nothing in common seldom reach."""


def root_with_relatives(corpus: Corpus, rows: Array) -> Array:
    """`rows` have unit length, as do those that are returned."""
    uses, (phrase, word) = corpus.counts.astype(np.float32), _phrase_words(corpus)
    relatives, own = np.zeros_like(rows), uses[:, None] * rows
    np.add.at(relatives, word, own[phrase])
    np.add.at(relatives, phrase, rows[word] * (uses[word, None] > 0))
    for rare, meant, chance in _respellings(corpus, rows, np.flatnonzero(~relatives.any(axis=1))):
        relatives[rare] += chance * own[meant]
    return _leaning(own, relatives)


def offsets_with_relatives(corpus: Corpus, fitted: Embeddings) -> Embeddings:
    """Where a domain mostly uses a word inside phrases, as bedding does "memory", they give its sense."""
    (phrase, word), size, usage = _phrase_words(corpus), len(corpus.words), corpus.usage
    nodes = np.arange(len(corpus.taxonomy))
    leaning = {}
    for node in nodes[1:].tolist():
        inside = np.bincount(word, usage.counts(node, phrase), size)
        words = np.flatnonzero(inside >= _BORROWED_USES)
        leaning[node] = words[inside[words] > usage.counts(node, words)]

    had = np.repeat(nodes, np.diff(fitted.start)) * size + fitted.word
    cells = np.union1d(
        had, np.concatenate([had[:0], *(node * size + words for node, words in leaning.items())])
    )
    offset = np.zeros((len(cells), fitted.offset.shape[1]), fitted.offset.dtype)
    offset[cells.searchsorted(had)] = fitted.offset
    start = cells.searchsorted(np.arange(len(nodes) + 1) * size)
    embeddings = Embeddings(start, (cells % size).astype(np.int32), fitted.root, offset)

    for node, words in leaning.items():  # Parents come first.
        lineage, pairs = corpus.taxonomy.lineages[node], np.isin(word, words)
        own, theirs = embeddings.at(lineage, words), unit_length(embeddings.at(lineage, phrase[pairs]))
        relatives = np.zeros_like(own)
        np.add.at(
            relatives, words.searchsorted(word[pairs]), usage.counts(node, phrase[pairs])[:, None] * theirs
        )
        moved = _leaning(usage.counts(node, words)[:, None] * unit_length(own), relatives)
        offset[embeddings.find(node, words)[1]] += moved * np.linalg.norm(own, axis=1, keepdims=True) - own
    return embeddings


def _leaning(own: Array, relatives: Array) -> Array:
    """`own` has the length of each term's uses."""
    return unit_length(own + _BORROWED_USES * unit_length(relatives))


def _phrase_words(corpus: Corpus) -> tuple[Array, Array]:
    """Every pair of a phrase and one of its words."""
    phrases = Phrases.of(corpus.arrays)
    row, place = np.nonzero(phrases.words >= 0)
    return phrases.term[row], phrases.words[row, place]


def _respellings(corpus: Corpus, rows: Array, terms: Array) -> Iterator[tuple[int, int, float]]:
    """Rare words, each with a commoner one that is spelt almost alike.

    Most such pairs are chance, as "thyme" and "theme" are, so their vectors must agree a little too.
    """
    speller, words, uses = Speller(corpus.words), corpus.words, corpus.counts.tolist()
    for rare in terms.tolist():
        typed = words[rare]
        if 0 < uses[rare] < _RARE_USES and len(typed) >= _LEAST_LETTERS and is_spelt(typed):
            for meant, chance in speller.near(typed).items():
                ratio = chance * uses[meant] / uses[rare]
                is_plain_slip = ratio >= _FAR_COMMONER and differ_in_doubling(typed, words[meant])
                if is_plain_slip or (ratio >= _COMMONER and rows[rare] @ rows[meant] > _AGREEMENT):
                    yield rare, meant, chance
