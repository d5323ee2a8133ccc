"""Whether a text is in the language of the training reviews, whichever that was."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.text import UNKNOWN, WORD, Lexicon, Units
from connote.text.lexicon import find_slot

NUMBER, FOREIGN, RARE_SHORT, RARE, COMMON_SHORTEST, COMMON_SHORT, COMMON = range(7)
"""The kinds of known word. A short word may belong to any language, so it says less."""

_BENEFIT_OF_DOUBT = 1.0


@dataclass(frozen=True)
class Language(Lexicon):
    """A lexicon from each unit that training saw to its kind."""

    prefix = "language"
    evidence: Array
    """The log-odds that each kind of word adds for this language. The last entry is for `UNKNOWN`."""

    def judge(self, units: Units) -> tuple[Array, Array]:
        """Return whether each text can be read, and the share of its words that are known."""
        kinds = np.zeros((len(units.starts) - 1, len(self.evidence)), np.int64)
        _count_kinds(self.keys, self.words, units.keys, units.flags, units.starts, kinds)
        has_word = kinds[:, RARE_SHORT:UNKNOWN].any(axis=1)
        readable = has_word & ((kinds * self.evidence).sum(axis=1) + _BENEFIT_OF_DOUBT > 0)
        words = kinds.sum(axis=1)
        return readable, (words - kinds[:, UNKNOWN]) / np.maximum(words, 1)


@kernel
def _count_kinds(
    table_keys: Array, table_kinds: Array, keys: Array, flags: Array, starts: Array, kinds: Array
) -> None:
    for text in range(len(kinds)):
        for at in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            kinds[text, table_kinds[find_slot(table_keys, table_kinds, keys[at])]] += flags[at] & WORD
