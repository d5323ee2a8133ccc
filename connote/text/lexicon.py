"""A model's table from units, and runs of glued units, to its words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import frozen, inline, kernel
from connote.text.scanner import GLUED, WORD, Units, chain, scan

UNKNOWN = -1
"""A mark, or a word outside the vocabulary."""
CONTINUED = -2
"""A later unit of a word that spans several, as the "c" of "usb-c"."""

LONGEST_RUN = 8


@dataclass(frozen=True)
class Lexicon(ArrayGroup):
    """An open-addressed hash table. Stems and stop words are settled here, so queries need no stemmer."""

    prefix = "lexicon"
    keys: Array
    words: Array

    @classmethod
    def build(cls, keys: Array, words: Array) -> Self:
        size = 1 << (3 * len(keys)).bit_length()
        table_keys, table_words = np.zeros(size, np.uint64), np.full(size, UNKNOWN, np.int32)
        insert_all(table_keys, table_words, keys, words)
        return cls(frozen(table_keys), frozen(table_words))

    def words_of(self, units: Units) -> Array:
        """For each unit, the id of the longest word that starts there, `UNKNOWN` or `CONTINUED`."""
        return _match(self.keys, self.words, units.keys, units.flags)

    def find(self, keys: Array) -> Array:
        """What the table has for each key by itself, or `UNKNOWN`."""
        return _find(self.keys, self.words, keys)

    def word(self, text: str) -> int | None:
        """The id of the one word that `text` spells."""
        units = scan([text])
        words = self.words_of(units)
        if len(words) and words[0] >= 0 and (words[1:] == CONTINUED).all():
            return int(words[0])
        return None


@inline
def find_slot(table_keys: Array, values: Array, key: np.uint64) -> np.uint64:
    """The slot that holds `key`, or the free one where it belongs. Free slots have a negative value."""
    mask = np.uint64(len(table_keys) - 1)
    slot = key & mask
    while table_keys[slot] != key and values[slot] >= 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def insert_all(table_keys: Array, table_values: Array, keys: Array, values: Array) -> None:
    for i in range(len(keys)):
        slot = find_slot(table_keys, table_values, keys[i])
        table_keys[slot], table_values[slot] = keys[i], values[i]


@kernel
def _find(table_keys: Array, table_values: Array, keys: Array) -> Array:
    """The first slot settles most keys. Trying it with no branch lets the processor fetch many at once."""
    values, unsettled, count = np.empty(len(keys), np.int32), np.empty(len(keys) + 1, np.uint32), np.uint64(0)
    mask = np.uint64(len(table_keys) - 1)
    for at in range(np.uint64(len(keys))):
        slot = keys[at] & mask
        values[at], unsettled[count] = table_values[slot], at
        count += np.uint64((table_keys[slot] != keys[at]) & (table_values[slot] >= 0))
    for at in unsettled[:count]:
        values[at] = table_values[find_slot(table_keys, table_values, keys[at])]
    return values


@kernel
def _match(table_keys: Array, table_words: Array, keys: Array, flags: Array) -> Array:
    words = np.empty(len(keys), np.int32)
    at = 0
    while at < len(keys):
        key, end = keys[at], at + 1
        word = table_words[find_slot(table_keys, table_words, key)] if flags[at] & WORD else UNKNOWN
        for last in range(at + 1, min(at + LONGEST_RUN, len(keys))):
            if not flags[last] & GLUED:
                break
            key = chain(key, keys[last])
            longer = table_words[find_slot(table_keys, table_words, key)]
            if longer >= 0:
                word, end = longer, last + 1
        words[at] = word
        for inside in range(at + 1, end):
            words[inside] = CONTINUED
        at = end
    return words
