"""Whether a text is in the training reviews' language, whichever that was, and what its typos meant."""

from dataclasses import dataclass, replace

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.text import UNKNOWN, WORD, Lexicon, PlacedUnits, Units
from connote.text.characters import STEPS
from connote.text.lexicon import find_slot
from connote.text.scanner import code_points, mix

NUMBER, FOREIGN, NATIVE, RARE, MISSPELT = 0, 1, 2, 8, 11
"""The kinds of word. Those from `NATIVE` up to `MISSPELT` are three bands of frequency by three of length."""

_BENEFIT_OF_DOUBT = 1.5
_FIRST_LETTER = ord("A")


@dataclass(frozen=True)
class Reading:
    units: Units
    """With typos corrected."""
    readable: Array
    wordless: Array
    """Whether each text has only numbers and marks."""
    coverage: Array
    """The share of each text's words that training saw, as they stand or corrected."""


@dataclass(frozen=True)
class Language(Lexicon):
    """A lexicon from units to their kinds. A typo for `meant[i]` has `MISSPELT + i`."""

    prefix = "language"
    meant: Array
    evidence: Array
    """The log-odds that each kind of word adds for this language. The last entry is for `UNKNOWN`."""

    def reading(self, units: Units) -> Reading:
        keys, kinds = units.keys.copy(), np.zeros((len(units.starts) - 1, len(self.evidence)), np.int64)
        _read(self.keys, self.words, self.meant, keys, units.flags, units.starts, kinds)
        words, native = kinds.sum(axis=1), kinds[:, NATIVE:UNKNOWN].sum(axis=1)
        # Very short words carry a text only where no word is strange: "ok", but not "no funciona".
        anchored = (native > kinds[:, NATIVE:MISSPELT:3].sum(axis=1)) | (native + kinds[:, NUMBER] == words)
        readable = anchored & (native > 0) & ((kinds * self.evidence).sum(axis=1) + _BENEFIT_OF_DOUBT > 0)
        coverage = (words - kinds[:, UNKNOWN]) / np.maximum(words, 1)
        return Reading(Units(units.starts, keys, units.flags), readable, kinds[:, NUMBER] == words, coverage)

    def unstretched(self, units: PlacedUnits) -> PlacedUnits:
        """Read "loooove" as "love" and "goooood" as "good"."""
        keys = units.keys.copy()
        _unstretch(self.keys, self.words, code_points(units.text), STEPS, keys, units.begins, units.ends)
        return replace(units, keys=keys)


@kernel
def _read(
    table_keys: Array,
    table_kinds: Array,
    meant: Array,
    keys: Array,
    flags: Array,
    starts: Array,
    kinds: Array,
) -> None:
    """Correct `keys`, and count each text's words of each kind."""
    for text in range(len(kinds)):
        for at in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            kind = table_kinds[find_slot(table_keys, table_kinds, keys[at])]
            if kind >= MISSPELT:
                keys[at], kind = meant[kind - MISSPELT], MISSPELT
            kinds[text, kind] += flags[at] & WORD


@inline
def _squeezed(codes: Array, steps: Array, begin: int, end: int, most: int) -> np.uint64:
    """The key of a word in which each run of three letters or more is cut to `most`."""
    key, at = np.uint64(0), begin
    while at < end:
        scale, shift, run = steps[codes[at], 0], steps[codes[at], 1], 1
        while at + run < end and steps[codes[at + run], 1] == shift:
            run += 1
        for _ in range(most if run > 2 else run):
            key = key * scale + shift
        at += run
    return mix(key)


@kernel
def _unstretch(
    table_keys: Array, table_kinds: Array, codes: Array, steps: Array, keys: Array, begins: Array, ends: Array
) -> None:
    """Give each stretched word the key of its commonest spelling. Two letters win a tie with one."""
    thrice = (codes[2:] == codes[1:-1]) & (codes[2:] == codes[:-2]) & (codes[2:] >= _FIRST_LETTER)
    for at in np.searchsorted(ends, np.flatnonzero(thrice), "right"):
        if at < len(keys) and ends[at] - begins[at] > 3:
            best = MISSPELT + 1
            for most in (2, 1):
                key = _squeezed(codes, steps, begins[at], ends[at], most)
                kind = min(table_kinds[find_slot(table_keys, table_kinds, key)], MISSPELT)
                if kind >= NATIVE and (kind - NATIVE) // 3 < best:
                    keys[at], best = key, (kind - NATIVE) // 3
