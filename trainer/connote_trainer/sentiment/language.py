"""Learns what the corpus's language looks like, from its own word counts."""

from collections.abc import Iterable, Iterator

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment.language import FOREIGN, MISSPELT, NATIVE, NUMBER, RARE, Language
from connote.text import UNKNOWN, WORD, Lexicon, scan
from connote_trainer.corpus.arrays import FLAG_BITS, Corpus, ranges
from connote_trainer.corpus.people import People

_MOST_UNITS, _UNITS_AT_ONCE = 1 << 25, 1 << 22
_BAND_SHARES = 0.6, 0.9
"""The commonest words make up the first share of the text, and with the common ones, the second."""
_BAND_LETTERS = 3, 5

_SHARES_ABROAD = [
    *(1.0, 0.1),  # Numbers, which say nothing, and the words of the corpus's own foreign reviews.
    *(0.06, 0.015, 0.005),  # The commonest words, from short to long.
    *(0.04, 0.04, 0.03),
    *(0.12, 0.09, 0.05),  # Rare words.
    *(0.02, 0.8),  # Typos, and unknown words.
]
"""Roughly how much of a text in a related language is of each kind: short words belong to many."""
_LEAST_SHARE, _FOREIGN_SHARE, _TYPO_SHARE, _UNKNOWN_SHARES = 0.025, 0.002, 0.05, (0.12, 0.4)
_MISSPELT_WORDS, _MISSPELT_LETTERS = 4_000, range(5, 20)


def learn_language(corpus: Corpus, first: int, listed: Iterable[str], base: Language | None) -> Language:
    """Use the reviews from `first` on. They are shuffled, so a huge corpus's start stands for all of it.

    The `listed` words belong to the language even if no review has them, as do those that `base` knows.
    """
    counts, _ = _tally(corpus, first, np.zeros(len(corpus.unit_keys), np.bool_))
    total, descending = max(int(counts.sum()), 1), np.sort(counts)[::-1]
    edges = descending[np.cumsum(descending).searchsorted(np.multiply(_BAND_SHARES, counts.sum()))]
    bands = (counts < edges[:, None]).sum(axis=0)
    letters = _letters(corpus)
    kinds = NATIVE + 3 * bands + np.digitize(letters, _BAND_LETTERS)
    # The words of the odd review in another language keep company with few common ones.
    kinds[_tally(corpus, first, bands < 2)[1] < 0.6 * _BAND_SHARES[1] * counts] = FOREIGN
    kinds[letters == 0] = NUMBER
    known = (counts > 0) & (_people(corpus, first) >= corpus.least_people)

    shares = np.maximum(np.bincount(kinds, counts, len(_SHARES_ABROAD)) / total, _LEAST_SHARE)
    shares[[NUMBER, FOREIGN, MISSPELT]] = 1, _FOREIGN_SHARE, _TYPO_SHARE
    # A small vocabulary does not know its own language well, so it holds less against a new word.
    shares[UNKNOWN] = np.clip(12 / np.sqrt(known.sum() + 1), *_UNKNOWN_SHARES)

    typos, places, meant = _typos(corpus.words)
    spelt = [word for word in listed if word.isalnum()]
    units = scan(spelt)
    # They speak for the language as its commonest words do, but for short ones that others have too.
    lengths = np.digitize([len(word.encode()) for word in spelt], _BAND_LETTERS)
    is_sure = (lengths == len(_BAND_LETTERS)) | np.isin(spelt, list(corpus.language.grammar))
    listed_kinds = np.where(is_sure, NATIVE, RARE) + lengths
    listed_kinds[[word.isdigit() for word in spelt]] = NUMBER
    # A later entry replaces an earlier one, so no word is taken for a typo.
    table = Lexicon.build(
        np.concatenate([typos, units.keys[units.starts[:-1]], corpus.unit_keys[known]]),
        np.concatenate([MISSPELT + places, listed_kinds, kinds[known]]).astype(np.int32),
    )
    own = Language(table.keys, table.words, meant, np.log(shares / _SHARES_ABROAD))
    return own if base is None else _joined(*sorted([base, own], key=lambda one: _words(one).sum()))


def _words(language: Language) -> Array:
    return (language.words >= 0) & (language.words < MISSPELT)


def _joined(smaller: Language, larger: Language) -> Language:
    """The one that knows more words decides, but takes no word of the other for a typo or a stray."""
    typos, is_native = larger.words >= MISSPELT, larger.words >= NATIVE
    parts = [(larger, typos | _words(larger)), (smaller, _words(smaller)), (larger, is_native & ~typos)]
    table = Lexicon.build(
        np.concatenate([language.keys[kept] for language, kept in parts]),
        np.concatenate([language.words[kept] for language, kept in parts]),
    )
    return Language(table.keys, table.words, larger.meant, larger.evidence)


def _letters(corpus: Corpus) -> Array:
    """Each unit's length in UTF-8, where a Chinese character weighs three letters, or 0 for a number.

    Only the vocabulary is spelled out. The other units count as middling.
    """
    units = scan(corpus.words)
    texts = (
        units.text[begin:end] for begin, end in zip(units.begins.tolist(), units.ends.tolist(), strict=True)
    )
    lengths = np.array([0 if text[0].isdigit() else len(text.encode()) for text in texts])
    keys, places = np.unique(units.keys, return_index=True)
    found = np.minimum(keys.searchsorted(corpus.unit_keys), len(keys) - 1)
    return np.where(keys[found] == corpus.unit_keys, lengths[places][found], _BAND_LETTERS[0])


def _typos(words: list[str]) -> tuple[Array, Array, Array]:
    """Drop, double or swap an inner letter of the common words, commonest last.

    Return the typos' keys, each one's place among the words, and the words' keys.
    """
    words = [
        word for word in words[:_MISSPELT_WORDS][::-1] if word.isalpha() and len(word) in _MISSPELT_LETTERS
    ]
    words = [word for word, units in zip(words, np.diff(scan(words).starts), strict=True) if units == 1]
    typos = [
        word[:at] + slip + word[at + 2 :]
        for word in words
        for at in range(1, len(word) - 1)
        for slip in (word[at + 1], word[at] + word[at : at + 2], word[at + 1] + word[at])
    ]
    units = scan(typos)
    places = np.repeat(np.arange(len(words)), np.array([3 * (len(word) - 2) for word in words], np.intp))
    return units.keys[units.starts[:-1]], places, scan(words).keys


def _pieces(corpus: Corpus, first: int) -> Iterator[tuple[int, int]]:
    starts = corpus.unit_starts
    stop = min(len(corpus), int(starts.searchsorted(starts[first] + _MOST_UNITS)))
    return ranges(starts, _UNITS_AT_ONCE, first, stop)


def _people(corpus: Corpus, first: int) -> Array:
    people = People(len(corpus.unit_keys))
    for begin, end in _pieces(corpus, first):
        starts = corpus.unit_starts[begin : end + 1]
        units = corpus.units[starts[0] : starts[-1]] >> FLAG_BITS
        people.add(units, starts - starts[0], corpus.authors[begin:end])
    return people.counts


def _tally(corpus: Corpus, first: int, marked: Array) -> tuple[Array, Array]:
    """Return each word's count, and the sum over its uses of the share of the review that is marked."""
    starts, counts, company = corpus.unit_starts, np.zeros(len(marked), np.int64), np.zeros(len(marked))
    for begin, end in _pieces(corpus, first):
        _add_uses(corpus.units, starts[begin : end + 1], marked, counts, company)
    return counts, company


@kernel
def _add_uses(units: Array, starts: Array, marked: Array, counts: Array, company: Array) -> None:
    for review in range(len(starts) - 1):
        words = marked_words = 3  # A review of a word or two is too short to be called foreign.
        for at in range(starts[review], starts[review + 1]):
            words += units[at] & WORD
            marked_words += units[at] & WORD & marked[units[at] >> FLAG_BITS]
        share = marked_words / words
        for at in range(starts[review], starts[review + 1]):
            counts[units[at] >> FLAG_BITS] += units[at] & WORD
            company[units[at] >> FLAG_BITS] += (units[at] & WORD) * share
