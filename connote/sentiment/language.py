"""Whether a text is in the training reviews' language, whichever that was, and what its typos meant."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.text import UNKNOWN, WORD, Lexicon, Units
from connote.text.lexicon import find_slot

NUMBER, FOREIGN, NATIVE, MISSPELT = 0, 1, 2, 11
"""The kinds of word. Those from `NATIVE` up to `MISSPELT` are three bands of frequency by three of length."""

_BENEFIT_OF_DOUBT = 1.5


@dataclass(frozen=True)
class Reading:
    units: Units
    """With typos corrected."""
    readable: Array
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
        return Reading(Units(units.starts, keys, units.flags), readable, coverage)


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
