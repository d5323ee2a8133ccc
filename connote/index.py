"""One FAISS index per domain, over the words that the domain really uses.

An index is a half-precision scan, which all processes map and share. A large domain also has a sketch of
4 bits a number, which shortlists the few words that the scan then scores.
"""

from bisect import bisect_left
from pathlib import Path
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.tables import Tables, Usage, unit_length
from connote.vectors import Vectors

_MIN_USES = 5
_MIN_WORDS = 100

_SKETCH_BYTES = 16 << 20
"""FAISS cannot map a sketch, so each process has its own copy. The largest domains share this budget."""
_SKETCH_MIN_WORDS = 2_000
_SKETCH_RECALL = 0.995
_SKETCH_K = range(11, 61)
"""A search for fewer words gets the shortlist of the first, and one for more scans everything."""
_SHORTLIST_FACTOR = 4


def used_words(usage: Usage, node: int) -> Array:
    """The words that occur five times in a domain, or all of its words if those are few."""
    span = usage.span(node)
    words, often = usage.word[span], usage.count[span] >= _MIN_USES
    return words[often] if often.sum() >= _MIN_WORDS else words


class DomainIndex:
    def __init__(self, folder: Path, usage: Usage, node: int) -> None:
        import faiss

        self.words = used_words(usage, node)
        """The word in each row of the index, in ascending order."""
        self._ids = self.words.data  # Bisecting a memoryview is several times as fast as a NumPy call.
        self._scan: Any = faiss.read_index(str(folder / f"{node}.faiss"), faiss.IO_FLAG_MMAP_IFC)
        sketch = folder / f"{node}.sketch"
        self._shortcut = _refined(faiss.read_index(str(sketch)), self._scan) if sketch.exists() else None

    def direction(self, word: int) -> Array | None:
        """The word's unit-length vector, if the index has it."""
        row = bisect_left(self._ids, word)
        return self._scan.reconstruct(row) if row < len(self._ids) and self._ids[row] == word else None

    def search(self, queries: Array, k: int) -> tuple[list[list[float]], list[list[int]]]:
        """Return the cosines and rows of `k` or more nearest words to each unit-length query."""
        k = min(k, len(self.words))
        if not k or not len(queries):
            return [[] for _ in queries], [[] for _ in queries]
        if self._shortcut is not None and k < _SKETCH_K.stop:
            cosines, rows = self._shortcut.search(queries, max(k, _SKETCH_K.start))
        else:
            cosines, rows = self._scan.search(queries, k)
        return cosines.tolist(), rows.tolist()


def build_indexes(tables: Tables, folder: Path) -> None:
    import faiss

    vectors, usage, budget = Vectors(tables), Usage.read(tables.arrays), _SKETCH_BYTES
    words = {node: used_words(usage, node) for node in range(len(tables.taxonomy))}
    for node in sorted(words, key=lambda node: -len(words[node])):
        rows = unit_length(vectors.at(node, words[node]))
        scan = faiss.IndexScalarQuantizer(
            rows.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )
        scan.add(rows)
        # Python writes the files, so that a full disk is an OSError.
        (folder / f"{node}.faiss").write_bytes(faiss.serialize_index(scan).data)
        if len(rows) >= _SKETCH_MIN_WORDS and rows.size // 2 <= budget and (sketch := _sketch(rows, scan)):
            budget -= (folder / f"{node}.sketch").write_bytes(faiss.serialize_index(sketch).data)


def _sketch(rows: Array, scan: Any) -> Any | None:
    """None if 4 bits cannot tell these words apart, as when they crowd into one direction."""
    import faiss

    if not hasattr(faiss, "IndexSQFastScan"):  # It came in 1.16, which has no wheel for macOS 14.
        return None
    sketch = faiss.IndexSQFastScan(rows.shape[1], faiss.ScalarQuantizer.QT_4bit, faiss.METRIC_INNER_PRODUCT)
    sketch.train(rows)
    sketch.add(rows)
    trials = rows[:: len(rows) // 200]
    exact, found = (index.search(trials, _SKETCH_K.start)[1] for index in (scan, _refined(sketch, scan)))
    recall = np.mean((exact[:, :, None] == found[:, None, :]).any(axis=2))
    return sketch if recall >= _SKETCH_RECALL else None


def _refined(sketch: Any, scan: Any) -> Any:
    import faiss

    index = faiss.IndexRefine(sketch, scan)
    index.k_factor = _SHORTLIST_FACTOR
    return index
