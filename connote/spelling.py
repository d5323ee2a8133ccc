"""Finds the words that a string could be a slip of the keys for."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from rapidfuzz.distance import OSA

_LONGEST = 30
_LETTERS = 25
"""A slip that brings in a letter has about this many to choose from, so each is that much less likely."""
_TWO_SLIPS, _LEAST_FOR_TWO = 1e-3, 6
_SHORTLISTED = 300


class Speller:
    """Two strings are near when leaving a letter out of each, or of one, makes them the same."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        spelt = [(place, word) for place, word in enumerate(words) if is_spelt(word)]
        keys = np.fromiter((key for _, word in spelt for key in _keys(word)), np.int64)
        owners = np.repeat([place for place, _ in spelt], [len(word) + 1 for _, word in spelt])
        order = keys.argsort()
        self._keys, self._owners = keys[order], owners[order].astype(np.int32)

    def near(self, typed: str) -> dict[int, float]:
        """Each near word, with the relative chance that someone who meant it would type this."""
        keys = np.array(_keys(typed))
        spans = zip(
            *(self._keys.searchsorted(keys, side).tolist() for side in ("left", "right")), strict=True
        )
        found = {word for first, stop in spans if first < stop for word in self._owners[first:stop].tolist()}
        return {word: chance for word in sorted(found) if (chance := _chance(typed, self._words[word]))}


def is_spelt(word: str) -> bool:
    """A number or a model's name is no misspelling of another."""
    return word.isalpha() and 2 < len(word) <= _LONGEST


def differ_in_doubling(one: str, other: str) -> bool:
    """The commonest misspellings are of this kind: "vaccum", "recomend", "dissapoint"."""
    return [letter for letter, _ in groupby(one)] == [letter for letter, _ in groupby(other)]


def _keys(word: str) -> list[int]:
    return [hash(word[:at] + word[at + 1 :]) for at in range(len(word) + 1)]


def _chance(typed: str, meant: str) -> float:
    slips = OSA.distance(typed, meant)
    if slips != 1:
        return _TWO_SLIPS if slips == 2 and len(typed) >= _LEAST_FOR_TWO else 0
    is_dropped = len(typed) < len(meant)
    is_swapped = sorted(typed) == sorted(meant)
    return 1 if is_dropped or is_swapped or differ_in_doubling(typed, meant) else 1 / _LETTERS


class Shortlist:
    """The few hundred words whose letters differ least from a string's, which are worth a real comparison."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self._letters = words, np.fromiter(map(_letter_set, words), np.uint64, len(words))

    def of(self, typed: str) -> Sequence[str]:
        """In the vocabulary's order, commonest first."""
        if len(self._words) <= _SHORTLISTED:
            return self._words
        differences = np.bitwise_count(self._letters ^ np.uint64(_letter_set(typed)))
        most = next(n for n in range(65) if np.count_nonzero(differences <= n) >= _SHORTLISTED)
        return [self._words[word] for word in np.flatnonzero(differences <= most).tolist()]


def _letter_set(word: str) -> int:
    """A bit for each of 32 classes of letter, and a second one where the class comes again."""
    bits = 0
    for letter in word:
        bit = 1 << ord(letter) % 32
        bits |= bit << 32 if bits & bit else bit
    return bits
