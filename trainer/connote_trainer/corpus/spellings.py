"""Counts every distinct spelling: in each piece of text by itself, and then in all of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.text import GLUED, WORD, PlacedUnits, scan
from connote.text.characters import SPACELESS, kind_of, spelling
from connote.text.lexicon import LONGEST_RUN, find_slot
from connote.text.scanner import chain
from connote_trainer.corpus.arrays import FLAG_BITS

_LONGEST_WORD = 40
_SEGMENTED_CHARACTERS = 20_000_000
"""Enough unspaced text to meet its words. The rest is matched against those."""

_TABLE_KEY, _KEY, _COUNT = range(3)
Table = tuple[Array, Array, Array]
"""A hash table's keys and ids, and for each id an entry with the three columns above."""


@dataclass(frozen=True)
class PieceSpellings:
    """One piece's, with ids of its own, so that pieces can be counted side by side."""

    units: Array
    """In the form of `Corpus.units`."""
    entries: Array
    text: str
    spans: Array
    """Where each spelling first stands in `text`."""
    unspaced: Array
    """The span of each review that has a script without spaces."""

    @classmethod
    def of(cls, units: PlacedUnits) -> Self:
        most = 3 * len(units.keys) // 2  # A hyphenated run has at least two units.
        table, spans = _empty_table(most), np.empty((most, 2), np.int32)
        stream = np.empty(len(units.keys), np.int32)
        size = _count(table, (units.keys, units.flags, units.begins, units.ends), stream, spans)
        glued = np.flatnonzero(units.flags & GLUED)
        unspaced = glued[units.begins[glued] == units.ends[glued - 1]]
        reviews = np.unique(units.starts.searchsorted(unspaced, "right") - 1)
        bounds = units.text_starts[reviews[:, None] + [0, 1]]
        return cls(stream, table[2][:size].copy(), units.text, spans[:size].copy(), bounds)


class Spellings:
    """Each unit and each hyphenated run has an id. "Doesn't" and "doesnt" have two ids and one key."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        """Empty for what cannot be a word: marks and overlong strings."""
        self._table = _empty_table(0)
        self._unspaced: Counter[str] = Counter()
        self._segmented = 0

    @property
    def keys(self) -> Array:
        return self._entries[:, _KEY].copy()

    @property
    def _entries(self) -> Array:
        return self._table[2][: len(self.texts)]

    def add(self, piece: PieceSpellings) -> Array:
        """Count the piece, and return its units with the ids that hold for the whole corpus."""
        known = len(self.texts)
        if known + len(piece.entries) > len(self._table[2]):
            self._grow(2 * (known + len(piece.entries)))
        ids = _add_entries(self._table, known, piece.entries)
        self.texts += [spelling(piece.text[begin:end]) for begin, end in piece.spans[ids >= known].tolist()]
        if self._segmented <= _SEGMENTED_CHARACTERS:
            for begin, end in piece.unspaced.tolist():
                self._count_unspaced(piece.text[begin:end])
        return _renumbered(piece.units, ids)

    def candidates(self) -> tuple[list[str], Array, Array]:
        """Return the text, key and count of all that might become a word."""
        compounds = [word for word, count in self._unspaced.items() if len(word) > 1]
        units = scan(compounds)
        keys, whole = _run_keys(units.starts, units.keys, units.flags)
        counts = np.array([self._unspaced[word] for word in compounds], np.int64)
        return (
            self.texts + [spelling(word) if ok else "" for word, ok in zip(compounds, whole, strict=True)],
            np.concatenate([self.keys, keys]),
            np.concatenate([self._entries[:, _COUNT].astype(np.int64), counts]),
        )

    def _count_unspaced(self, text: str) -> None:
        """Learn the words of unspaced scripts from ICU's dictionaries."""
        from icu4py.breakers import WordBreaker

        words: Sequence[str] = list(WordBreaker(text, "und"))
        self._unspaced.update(word for word in words if kind_of(word[0]) == SPACELESS)
        self._segmented += len(text)

    def _grow(self, capacity: int) -> None:
        used, self._table = self._entries, _empty_table(capacity)
        _add_entries(self._table, 0, used)


def _empty_table(capacity: int) -> Table:
    slots = 1 << (4 * capacity // 3).bit_length()
    return np.empty(slots, np.uint64), np.full(slots, -1, np.int32), np.empty((capacity, 3), np.uint64)


@inline
def _tally(table: Table, size: int, table_key: np.uint64, key: np.uint64, count: int) -> int:
    """Count a spelling and return its id, which is `size` if it is new."""
    table_keys, table_ids, entries = table
    slot = find_slot(table_keys, table_ids, table_key)
    if table_ids[slot] < 0:
        table_keys[slot], table_ids[slot] = table_key, size
        entries[size, _TABLE_KEY], entries[size, _KEY], entries[size, _COUNT] = table_key, key, 0
    entries[table_ids[slot], _COUNT] += np.uint64(count)
    return table_ids[slot]


@kernel
def _count(table: Table, units: tuple[Array, Array, Array, Array], stream: Array, spans: Array) -> int:
    """Fill an empty table, `stream` and `spans`. Return the number of spellings."""
    keys, flags, begins, ends = units
    size = 0
    for at in range(len(keys)):
        length = ends[at] - begins[at]
        found = _tally(table, size, keys[at] + np.uint64(length), keys[at], 1)
        stream[at] = found << FLAG_BITS | flags[at]
        if found == size:
            is_word = flags[at] & WORD and length <= _LONGEST_WORD
            spans[size, 0], spans[size, 1] = begins[at], ends[at] if is_word else begins[at]
            size += 1
        if not flags[at] & GLUED:
            key, last = keys[at], at
            while last + 1 < len(keys) and flags[last + 1] & GLUED and begins[last + 1] > ends[last]:
                last += 1
                key = chain(key, keys[last])
            length = ends[last] - begins[at]
            is_compound = at < last < at + LONGEST_RUN and length <= _LONGEST_WORD
            if is_compound and _tally(table, size, key + np.uint64(length), key, 1) == size:
                spans[size, 0], spans[size, 1] = begins[at], ends[last]
                size += 1
    return size


@kernel
def _add_entries(table: Table, size: int, entries: Array) -> Array:
    """Add another table's entries, and return their ids in this one."""
    ids = np.empty(len(entries), np.int32)
    for row in range(len(entries)):
        ids[row] = _tally(table, size, entries[row, _TABLE_KEY], entries[row, _KEY], entries[row, _COUNT])
        size += ids[row] == size
    return ids


@kernel
def _renumbered(units: Array, ids: Array) -> Array:
    renumbered = np.empty_like(units)
    for at, unit in enumerate(units):
        renumbered[at] = ids[unit >> FLAG_BITS] << FLAG_BITS | unit & (1 << FLAG_BITS) - 1
    return renumbered


def _run_keys(starts: Array, keys: Array, flags: Array) -> tuple[Array, Array]:
    """The key of each text's units, and whether they are one glued run that the lexicon can match."""
    run_keys, whole = np.zeros(len(starts) - 1, np.uint64), np.zeros(len(starts) - 1, bool)
    for text in range(len(run_keys)):
        first, stop = starts[text], starts[text + 1]
        whole[text] = 1 < stop - first <= LONGEST_RUN and (flags[first + 1 : stop] & GLUED).all()
        run_keys[text] = keys[first]
        for key in keys[first + 1 : stop]:
            run_keys[text] = chain(run_keys[text], key)
    return run_keys, whole
