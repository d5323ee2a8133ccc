"""Counts every distinct spelling in a stream of scanned text."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.text import GLUED, WORD, PlacedUnits, scan
from connote.text.characters import SPACELESS, kind_of, spelling
from connote.text.lexicon import LONGEST_RUN, find_slot, insert_all
from connote.text.scanner import chain
from connote_trainer.corpus.arrays import FLAG_BITS

_LONGEST_WORD = 40
_SEGMENTED_CHARACTERS = 20_000_000
"""Enough unspaced text to meet its words. The rest is matched against those."""

_TABLE_KEY, _KEY, _COUNT = range(3)


class Spellings:
    """Each unit and each hyphenated run has an id. "Doesn't" and "doesnt" have two ids and one key."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        """Empty for what cannot be a word: marks and overlong strings."""
        self._entries = np.zeros((0, 3), np.uint64)
        self._unspaced: Counter[str] = Counter()
        self._segmented = 0
        self._grow(1 << 16)

    @property
    def keys(self) -> Array:
        return self._entries[: len(self.texts), _KEY].copy()

    def add(self, units: PlacedUnits) -> Array:
        """Count the units, and return them in the form of `Corpus.units`."""
        stream = np.empty(len(units.keys), np.int32)
        at = 0
        while at < len(stream):
            if len(self.texts) + 2 > len(self._entries):
                self._grow(2 * len(self._entries))
            spans = np.empty((len(self._entries) - len(self.texts), 2), np.int32)
            table = (self._table_keys, self._table_ids, self._entries)
            at, new = _count(
                table, len(self.texts), (units.keys, units.flags, units.begins, units.ends), at, stream, spans
            )
            self.texts += [spelling(units.text[begin:end]) for begin, end in spans[:new].tolist()]
        self._segment(units)
        return stream

    def candidates(self) -> tuple[list[str], Array, Array]:
        """Return the text, key and count of all that might become a word."""
        compounds = [word for word, count in self._unspaced.items() if len(word) > 1]
        units = scan(compounds)
        keys, whole = _run_keys(units.starts, units.keys, units.flags)
        counts = np.array([self._unspaced[word] for word in compounds], np.int64)
        return (
            self.texts + [spelling(word) if ok else "" for word, ok in zip(compounds, whole, strict=True)],
            np.concatenate([self.keys, keys]),
            np.concatenate([self._entries[: len(self.texts), _COUNT].astype(np.int64), counts]),
        )

    def _segment(self, units: PlacedUnits) -> None:
        """Learn the words of unspaced scripts from ICU's dictionaries."""
        if units.text.isascii() or self._segmented > _SEGMENTED_CHARACTERS:
            return
        glued = np.flatnonzero(units.flags & GLUED)
        unspaced = glued[units.begins[glued] == units.ends[glued - 1]]
        for text in np.unique(units.starts.searchsorted(unspaced, "right") - 1).tolist():
            self._count_unspaced(units.text[units.text_starts[text] : units.text_starts[text + 1]])

    def _count_unspaced(self, text: str) -> None:
        from icu4py.breakers import WordBreaker

        words: Sequence[str] = list(WordBreaker(text, "und"))
        self._unspaced.update(word for word in words if kind_of(word[0]) == SPACELESS)
        self._segmented += len(text)

    def _grow(self, capacity: int) -> None:
        used = self._entries[: len(self.texts)]
        self._entries = np.zeros((capacity, 3), np.uint64)
        self._entries[: len(used)] = used
        self._table_keys, self._table_ids = (
            np.zeros(2 * capacity, np.uint64),
            np.full(2 * capacity, -1, np.int32),
        )
        insert_all(
            self._table_keys,
            self._table_ids,
            used[:, _TABLE_KEY].copy(),
            np.arange(len(used), dtype=np.int32),
        )


@inline
def _tally(table: tuple[Array, Array, Array], size: int, key: np.uint64, length: int) -> int:
    """Count one occurrence and return its id, which is `size` if it is new."""
    table_keys, table_ids, entries = table
    table_key = key + np.uint64(length)
    slot = find_slot(table_keys, table_ids, table_key)
    if table_ids[slot] < 0:
        table_keys[slot], table_ids[slot] = table_key, size
        entries[size, _TABLE_KEY], entries[size, _KEY] = table_key, key
    entries[table_ids[slot], _COUNT] += np.uint64(1)
    return table_ids[slot]


@kernel
def _count(
    table: tuple[Array, Array, Array],
    known: int,
    units: tuple[Array, Array, Array, Array],
    at: int,
    stream: Array,
    spans: Array,
) -> tuple[int, int]:
    """Count units from `at` until they end or the table fills. Return that place and how many were new."""
    keys, flags, begins, ends = units
    new = 0
    while at < len(keys) and new + 2 <= len(spans):
        length = ends[at] - begins[at]
        found = _tally(table, known + new, keys[at], length)
        stream[at] = found << FLAG_BITS | flags[at]
        if found == known + new:
            is_word = flags[at] & WORD and length <= _LONGEST_WORD
            spans[new, 0], spans[new, 1] = begins[at], ends[at] if is_word else begins[at]
            new += 1
        if not flags[at] & GLUED:
            key, last = keys[at], at
            while last + 1 < len(keys) and flags[last + 1] & GLUED and begins[last + 1] > ends[last]:
                last += 1
                key = chain(key, keys[last])
            length = ends[last] - begins[at]
            is_compound = at < last < at + LONGEST_RUN and length <= _LONGEST_WORD
            if is_compound and _tally(table, known + new, key, length) == known + new:
                spans[new, 0], spans[new, 1] = begins[at], ends[last]
                new += 1
        at += 1
    return at, new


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
