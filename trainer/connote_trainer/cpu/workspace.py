"""One thread's view of the weights, with private copies of the most used rows.

Passing a row from one core's cache to another's costs more than computing with it. So a thread changes
its own copies for a chunk, and then adds its changes to the shared tables.
"""

from typing import Any

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote_trainer.cpu.rows import as_rows, load, store
from connote_trainer.fit.state import Weights, aligned_rows


class Workspace:
    def __init__(self, weights: Weights, hot_words: int) -> None:
        self.width = weights.vectors.shape[1]
        self.p_common, self.posteriors = weights.p_common, np.zeros_like(weights.posteriors)
        self._copies = [_copied(table, min(hot_words, len(table))) for table in weights[:3]]
        self.tables = tuple((shared, own) for shared, own, _ in self._copies)
        """The vectors, contexts and direction, as `connote_trainer.cpu.rows` takes them."""

    def merge(self, word_shares: Array, direction_share: Array) -> None:
        """Add that share of each private row's change to the shared row, and take up the others' changes."""
        for copies, shares in zip(self._copies, (word_shares, word_shares, direction_share), strict=True):
            _merge(*copies, shares)


def shares_of_change(pulls: Array, threads: int) -> Array:
    """How much of its change to a row each thread should add.

    A pull `x` takes a row `1 - exp(-x)` of the way to its optimum. Threads that each go most of the
    way must average their changes, or they overshoot. Threads that each take a small step can add them.
    """
    pulls = np.maximum(pulls, 1e-6)
    return (np.expm1(-threads * pulls) / (threads * np.expm1(-pulls))).astype(np.float32)


def _copied(table: Array, count: int) -> tuple[Array, Array, Array]:
    own, start = aligned_rows(count, table.shape[1]), aligned_rows(count, table.shape[1])
    own[:] = start[:] = table[:count]
    return as_rows(table), as_rows(own), as_rows(start)


@kernel
def _merge(shared: Array, own: Array, start: Array, shares: Any) -> None:
    for row in range(len(own)):
        merged = load(shared, row) + shares[row] * (load(own, row) - load(start, row))
        store(shared, row, merged)
        store(own, row, merged)
        store(start, row, merged)
