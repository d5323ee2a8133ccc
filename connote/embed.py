"""Vectors for whole texts."""

from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.methods import vectors_of
from connote.tables import Tables, unit_length
from connote.text import Lexicon, scan

_HALF_WEIGHT_SHARE = 1e-3
"""A word that makes up this share of the corpus counts half as much as a rare one."""


def embed_texts(tables: Tables, texts: Sequence[str], node: int) -> tuple[Array, Array]:
    """Average each text's word vectors in a domain, with smooth inverse frequency weights."""
    units = scan(texts)
    words = Lexicon.read(tables.arrays).words_of(units)
    known = words >= 0
    starts = np.concatenate([[0], np.cumsum(known)])[units.starts]
    distinct, rows = np.unique(words[known], return_inverse=True)
    weights = _HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + tables.counts[distinct] / tables.counts.sum())
    vectors = unit_length(vectors_of(tables).at(node, distinct)) * weights[:, None].astype(np.float32)
    return unit_length(sum_rows(vectors, rows, starts)), np.diff(starts)


@kernel
def sum_rows(table: Array, rows: Array, starts: Array) -> Array:
    """For each span of `rows`, the sum of those rows of the table."""
    sums = np.zeros((len(starts) - 1, table.shape[1]), np.float32)
    for span in range(len(sums)):
        for row in rows[starts[span] : starts[span + 1]]:
            for column in range(table.shape[1]):
                sums[span, column] += table[row, column]
    return sums
