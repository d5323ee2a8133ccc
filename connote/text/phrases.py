"""A model's table from runs of words to its phrases. Both are terms, with ids from one list."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import frozen, kernel
from connote.text.lexicon import CONTINUED, UNKNOWN, Lexicon, find_slot, insert_all
from connote.text.scanner import Units, chain

LONGEST_PHRASE = 4
"""In words."""

_OPEN = np.iinfo(np.int32).max
"""In the table, a run that is only the start of a phrase."""


@dataclass(frozen=True)
class Phrases(ArrayGroup):
    prefix = "phrases"
    term: Array
    """Each phrase's id."""
    words: Array
    """A row of word ids for each phrase, padded with -1."""
    slot_keys: Array
    slot_rows: Array
    """With `slot_keys`, a hash table from runs of two words or more to their rows above."""

    @classmethod
    def build(cls, term: Array, words: Array) -> Self:
        term, words = term.astype(np.int32), words.astype(np.int32).reshape(-1, LONGEST_PHRASE)
        keys, rows = _run_keys(words), np.arange(len(term), dtype=np.int32)
        starts = keys[:, 1:-1][words[:, 2:] >= 0]
        size = 1 << (3 * (len(term) + len(starts))).bit_length()
        slots = np.zeros(size, np.uint64), np.full(size, UNKNOWN, np.int32)
        insert_all(*slots, starts, np.full(len(starts), _OPEN, np.int32))
        insert_all(*slots, keys[rows, (words >= 0).sum(axis=1) - 1], rows)
        return cls(*map(frozen, (term, words, *slots)))

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> Self:
        """A model of format 1 has no phrases."""
        return cls.read(arrays) if cls.is_in(arrays) else cls.build(np.zeros(0), np.zeros(0))

    def renumbered(self, ids: Array) -> Self:
        """`ids` gives each term's new id, or -1 to drop it. A phrase that stays must keep its words."""
        kept = ids[self.term] >= 0
        return self.build(ids[self.term[kept]], np.where(self.words >= 0, ids[self.words], -1)[kept])

    def joined(self, words: Array, starts: Array) -> Array:
        """`Lexicon.words_of`, with a phrase's id at its first unit and `CONTINUED` at its others.

        The longest phrase wins, and of two that overlap, the one that is listed first.
        """
        if not len(self.term):
            return words
        return _join(self.term, words, *_longest_phrases(self.slot_keys, self.slot_rows, words, starts))


def terms_of(arrays: Mapping[str, Array], units: Units) -> Array:
    """For each unit, the id of the word or phrase that starts there, `UNKNOWN` or `CONTINUED`."""
    return Phrases.of(arrays).joined(Lexicon.read(arrays).words_of(units), units.starts)


@kernel
def _run_keys(words: Array) -> Array:
    """The key of each row's first word, of its first two words, and so on."""
    keys = words.astype(np.uint64)
    for row in range(len(words)):
        for place in range(1, words.shape[1]):
            keys[row, place] = chain(keys[row, place - 1], keys[row, place])
    return keys


@kernel
def _longest_phrases(
    slot_keys: Array, slot_rows: Array, words: Array, starts: Array
) -> tuple[Array, Array, Array]:
    """The first unit, the end and the row of the longest phrase at each place that has one."""
    found, n = np.empty((3, len(words)), np.int32), 0
    for text in range(len(starts) - 1):
        for first in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            key, row = np.uint64(words[first]), -1
            for at in range(
                first + np.uint64(1), np.uint64(starts[text + 1]) if words[first] >= 0 else first
            ):
                if words[at] != CONTINUED:
                    key = chain(key, np.uint64(words[at]))
                    row = slot_rows[find_slot(slot_keys, slot_rows, key)]
                if 0 <= row < _OPEN:
                    n += n == 0 or found[0, n - 1] != first
                    found[0, n - 1], found[1, n - 1], found[2, n - 1] = first, at + np.uint64(1), row
                elif row < 0 and words[at] != CONTINUED:
                    break
    return found[0, :n], found[1, :n], found[2, :n]


@kernel
def _join(term: Array, words: Array, firsts: Array, ends: Array, rows: Array) -> Array:
    terms, done = words.copy(), 0
    for n in range(len(rows)):
        wins, rival = firsts[n] >= done, n + 1
        while rival < len(rows) and firsts[rival] < ends[n]:
            wins &= ends[rival] <= ends[n] or rows[n] <= rows[rival]
            rival += 1
        if wins:
            terms[firsts[n]], terms[firsts[n] + 1 : ends[n]], done = term[rows[n]], CONTINUED, ends[n]
    return terms
