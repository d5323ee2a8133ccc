"""One FAISS index per domain, over the words that the domain really uses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.tables import Tables, Usage, unit_length
from connote.vectors import Vectors

_MIN_USES = 5
_MIN_WORDS = 100


def used_words(usage: Usage, node: int) -> Array:
    """The words that occur five times in a domain, or all of its words if those are few."""
    span = usage.span(node)
    words, often = usage.word[span], usage.count[span] >= _MIN_USES
    return words[often] if often.sum() >= _MIN_WORDS else words


@dataclass(frozen=True)
class DomainIndex:
    words: Array
    """The word in each row of the index."""
    index: Any

    def search(self, queries: Array, k: int) -> tuple[Array, Array]:
        """Return the cosines and rows of the `k` nearest words to each unit-length query."""
        k = min(k, len(self.words))
        if not k:
            return np.zeros((len(queries), 0), np.float32), np.zeros((len(queries), 0), np.int64)
        return self.index.search(queries, k)


def build_indexes(tables: Tables, folder: Path) -> None:
    import faiss

    vectors, usage = Vectors(tables), Usage.read(tables.arrays)
    for node in range(len(tables.taxonomy)):
        rows = unit_length(vectors.at(node, used_words(usage, node)))
        # Half precision halves the bytes that a search reads, and needs no training.
        index = faiss.IndexScalarQuantizer(
            rows.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )
        index.add(rows)
        faiss.write_index(index, str(folder / f"{node}.faiss"))


def open_index(folder: Path, usage: Usage, node: int) -> DomainIndex:
    """Map an index, so that all processes share its pages."""
    import faiss

    index = faiss.read_index(str(folder / f"{node}.faiss"), faiss.IO_FLAG_MMAP_IFC)
    return DomainIndex(used_words(usage, node), index)
