"""Sums by key, which take no room for what never occurs."""

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.text.lexicon import find_slot, insert_all
from connote.text.scanner import mix
from connote_trainer.corpus.arrays import Corpus
from connote_trainer.topics.pieces import with_ancestors

_FIRST_SLOTS = 1 << 10


class Sums:
    """A hash table from keys to the sums of their rows."""

    def __init__(self, columns: int, dtype: type = np.int32) -> None:
        self._keys, self._size = np.zeros(0, np.int64), 0
        self._sums: Array = np.zeros((0, columns), dtype)
        self._grow(_FIRST_SLOTS)

    def add(self, keys: Array, rows: Array) -> None:
        keys, rows = keys.astype(np.int64, copy=False), np.ascontiguousarray(rows, self._sums.dtype)
        while True:
            done, self._size = _add(*self._slots, self._keys, self._sums, self._size, keys, rows)
            if done == len(keys):
                return
            keys, rows = keys[done:], rows[done:]
            self._grow(2 * len(self._slots[0]))

    def in_order(self) -> tuple[Array, Array]:
        """The distinct keys, and the sum of each."""
        order = self._keys[: self._size].argsort()
        return self._keys[order], self._sums.take(order, axis=0)

    def _grow(self, slots: int) -> None:
        self._slots = np.zeros(slots, np.uint64), np.full(slots, -1, np.int32)
        insert_all(*self._slots, _mixed(self._keys), np.arange(self._size, dtype=np.int32))
        room = 3 * slots // 4 - self._size
        self._keys, self._sums = np.pad(self._keys, (0, room)), np.pad(self._sums, ((0, room), (0, 0)))


def summed(keys: Array, rows: Array) -> tuple[Array, Array]:
    """The distinct keys in order, and the sum of each one's rows."""
    sums = Sums(rows.shape[1], np.result_type(rows, np.int32).type)
    sums.add(keys, rows)
    return sums.in_order()


class Tally(Sums):
    """Rows of counts for pairs of a node and an item under `items`."""

    def __init__(self, corpus: Corpus, items: int, columns: int, dtype: type = np.int32) -> None:
        super().__init__(columns, dtype)
        self._lineages, self._items = corpus.taxonomy.lineage_table, items

    def keys(self, nodes: Array, items: Array) -> Array:
        return nodes.astype(np.int64) * self._items + items

    def by_subtree(self) -> tuple[Array, Array]:
        """The keys in order, and their sums with each node's descendants added to it."""
        keys, rows = self.in_order()
        nodes, items = np.divmod(keys, self._items)
        own, above = with_ancestors(self._lineages, nodes)
        return summed(self.keys(above, items[own]), rows[own])


@kernel
def _mixed(keys: Array) -> Array:
    mixed = np.empty(len(keys), np.uint64)
    for at in range(len(keys)):
        mixed[at] = mix(np.uint64(keys[at]))
    return mixed


@kernel
def _add(
    slot_keys: Array, slot_rows: Array, distinct: Array, sums: Array, size: int, keys: Array, rows: Array
) -> tuple[int, int]:
    """Stop when the table is full. Return how many rows were added, and the number of distinct keys."""
    for at in range(len(keys)):
        key = mix(np.uint64(keys[at]))  # No two keys mix to the same.
        slot = find_slot(slot_keys, slot_rows, key)
        if slot_rows[slot] < 0:
            if size == len(distinct):
                return at, size
            slot_keys[slot], slot_rows[slot], distinct[size] = key, size, keys[at]
            size += 1
        for column in range(rows.shape[1]):
            sums[slot_rows[slot], column] += rows[at, column]
    return len(keys), size
