"""Whether a text is in the training reviews' language, whichever that was, and what its typos meant."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.text import UNKNOWN, WORD, Lexicon, PlacedUnits, Units
from connote.text.characters import STEPS
from connote.text.lexicon import find_slot
from connote.text.scanner import mix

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
        found = self.find(keys)
        if isinstance(units, PlacedUnits):  # The trainer's units have no spellings.
            _unstretch((self.keys, self.words), STEPS, (units.codes, units.begins, units.ends), keys, found)
        _read(found, self.meant, keys, units.flags, units.starts, kinds)
        words, native = kinds.sum(axis=1), kinds[:, NATIVE:UNKNOWN].sum(axis=1)
        # Very short words carry a text only where no word is strange: "ok", but not "no funciona".
        anchored = (native > kinds[:, NATIVE:MISSPELT:3].sum(axis=1)) | (native + kinds[:, NUMBER] == words)
        readable = anchored & (native > 0) & ((kinds * self.evidence).sum(axis=1) + _BENEFIT_OF_DOUBT > 0)
        coverage = (words - kinds[:, UNKNOWN]) / np.maximum(words, 1)
        return Reading(Units(units.starts, keys, units.flags), readable, kinds[:, NUMBER] == words, coverage)


@kernel
def _read(found: Array, meant: Array, keys: Array, flags: Array, starts: Array, kinds: Array) -> None:
    """Correct `keys`, and count each text's words of each kind."""
    for text in range(len(kinds)):
        for at in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            kind = found[at]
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
    table: tuple[Array, Array], steps: Array, text: tuple[Array, Array, Array], keys: Array, found: Array
) -> None:
    """Read "loooove" as "love" and "goooood" as "good": whichever spelling is commoner."""
    (table_keys, table_kinds), (codes, begins, ends) = table, text
    strange = np.empty(len(keys) + 1, np.uint32)
    count = np.uint64(0)
    for at in range(np.uint64(len(keys))):
        strange[count] = at
        count += np.uint64(((found[at] < NATIVE) | (found[at] >= RARE)) & (ends[at] - begins[at] > 3))
    for at in strange[:count]:
        is_stretched = False
        for place in range(begins[at], ends[at] - 2):
            code = codes[place]
            is_stretched |= (code == codes[place + 1]) & (code == codes[place + 2]) & (code >= _FIRST_LETTER)
        best = MISSPELT
        for most in range(2, 0 if is_stretched else 2, -1):
            key = _squeezed(codes, steps, begins[at], ends[at], most)
            kind = table_kinds[find_slot(table_keys, table_kinds, key)]
            band = (min(kind, MISSPELT) - NATIVE) // 3
            if 0 <= band < best:
                keys[at], found[at], best = key, kind, band
