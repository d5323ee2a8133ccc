"""Linear algebra on tables with a row for each term. Terms with more evidence have more say in the axes."""

from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.tables import unit_length

_ENOUGH_USES = 200
_MOST_ROWS = 16_000
"""Terms come commonest first, and the later ones would change little."""


class Axes:
    """Each method but `rotated` returns rows of unit length."""

    def __init__(self, counts: Array) -> None:
        weights = np.minimum(counts[:_MOST_ROWS], _ENOUGH_USES)
        self._weights = (weights / weights.sum()).astype(np.float32)

    def centred(self, table: Array, out: Array | None = None) -> Array:
        moved = np.subtract(table, self._mean(table), out=out)
        return unit_length(moved, out=moved)

    def whitened(self, table: Array, strength: float = 1) -> Array:
        table = table - self._mean(table)
        return unit_length(table @ whitening(self._product(table, table), strength))

    def reduced(self, tables: Sequence[Array], width: int) -> Array:
        """The leading principal components of the tables side by side."""
        heads = np.hstack([table[: len(self._weights)] for table in tables])
        mean = self._mean(heads)
        heads -= mean
        axes = np.linalg.eigh(self._product(heads, heads))[1][:, : -width - 1 : -1].astype(np.float32)
        parts = zip(tables, np.split(axes, np.cumsum([table.shape[1] for table in tables[:-1]])), strict=True)
        return unit_length(sum(table @ part for table, part in parts) - mean @ axes)

    def rotated(self, table: Array, onto: Array) -> Array:
        """Turn the rows as near to another table's as they can come, which changes no cosine."""
        left, _, right = np.linalg.svd(self._product(table, onto))
        return table @ (left @ right).astype(np.float32)

    def regression(self, table: Array, onto: Array) -> Array:
        """The matrix that takes the rows nearest to another table's, by least squares."""
        return np.linalg.lstsq(self._product(table, table), self._product(table, onto), rcond=1e-4)[0]

    def _mean(self, table: Array) -> Array:
        return self._weights @ table[: len(self._weights)]

    def _product(self, left: Array, right: Array) -> Array:
        rows = len(self._weights)
        return ((self._weights[:, None] * left[:rows]).T @ right[:rows]).astype(np.float64)


def whitening(covariance: Array, strength: float = 1) -> Array:
    """The symmetric matrix that evens out the variances. The ridge keeps an empty axis finite."""
    variances, axes = np.linalg.eigh(covariance)
    variances = np.maximum(variances, 0) / max(variances.mean(), 1e-12) + 1e-2
    return ((axes * variances ** (-strength / 2)) @ axes.T).astype(np.float32)
