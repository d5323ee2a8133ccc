"""The words that a scorer knows without any label: what they do to a clause, and what they say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from connote.arrays import Array
from connote.text import Lexicon, scan
from connote.text.scanner import phrase_keys

(
    NEGATES,
    FALSE_NEGATOR,
    LIMIT,
    DEGREE,
    WISH,
    JOINS,
    TURNS,
    CONCEDES,
    PAUSES,
    STOPS,
    GRAMMAR,
    OPINION,
    COMPARES,
) = (1 << bit for bit in range(13))
"""Roles, as bits. `connote.languages.Profile` explains them. Stored models hold these numbers."""
LENGTH_SHIFT, LONGEST_PHRASE, VALENCE_SHIFT = 14, 4, 16
VALENCE_STEP = 1 / 32
NEXT, PREVIOUS, EITHER = range(3)

PUNCTUATION = {PAUSES: ",;:()—–、", STOPS: ".!?…。"}
"""In every language. The scanner reads full-width marks as these."""


@dataclass(frozen=True)
class Cues(Lexicon):
    """A lexicon from words and phrases to entries.

    From its lowest bit, an entry holds the roles, the length of the longest phrase that starts with this
    word, and a signed byte of valence.
    """

    prefix = "cues"
    scope: Array
    """How many words a negator governs, not counting those of grammar, and on which side."""

    @classmethod
    def of(cls, roles: Mapping[str, int], valences: Mapping[str, float], reach: int, side: int) -> Self:
        phrases = sorted({*roles, *valences})
        units, entries = scan(phrases), _punctuation()
        keys, lengths = phrase_keys(units).tolist(), np.diff(units.starts).tolist()
        longest: dict[int, int] = {}
        for phrase, key, length, start in zip(phrases, keys, lengths, units.starts.tolist(), strict=False):
            if 1 <= length <= LONGEST_PHRASE:
                steps = round(valences.get(phrase, 0) / VALENCE_STEP)
                entries[key] = entries.get(key, 0) & 0xFFFF | roles.get(phrase, 0)
                entries[key] |= (max(-127, min(steps, 127)) & 0xFF) << VALENCE_SHIFT
                first = int(units.keys[start])
                longest[first] = max(longest.get(first, 0), length - 1)
        for first, more in longest.items():
            if more:
                entries[first] = entries.get(first, 0) | more << LENGTH_SHIFT
        return cls._from_entries(entries, reach, side)

    @classmethod
    def from_format_1(cls, arrays: Mapping[str, Array]) -> Self:
        """It listed negators with their reach, and with a reach of 0, the words that end a clause."""
        keys, reaches = arrays["negation.keys"].tolist(), arrays["negation.scopes"].tolist()
        entries = {key: NEGATES if reach else JOINS for key, reach in zip(keys, reaches, strict=True) if key}
        return cls._from_entries(_punctuation() | entries, max(reaches), NEXT)

    def valences(self, keys: Array) -> tuple[Array, Array]:
        """Which of these words or phrases it has, and their valences."""
        entries = self.find(keys)
        return entries >= 0, (entries >> VALENCE_SHIFT).astype(np.int8) * VALENCE_STEP

    @classmethod
    def _from_entries(cls, entries: Mapping[int, int], reach: int, side: int) -> Self:
        table = Lexicon.build(np.array(list(entries), np.uint64), np.array(list(entries.values()), np.int32))
        return cls(table.keys, table.words, np.array([reach, side]))


def _punctuation() -> dict[int, int]:
    return {key: role for role, marks in PUNCTUATION.items() for key in scan([marks]).keys.tolist()}
