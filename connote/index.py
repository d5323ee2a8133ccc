"""One FAISS index per domain, over the words that the domain really uses.

A row is a word's direction and then its handicaps, so that one inner product gives the score that ranks it.
An index is a flat table in half precision, which all processes map and share. A large domain also has a
sketch of 4 bits a number, which shortlists the few words that the table then scores.
"""

import math
import threading
from bisect import bisect_left
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from connote.arrays import Array
from connote.methods import vectors_of
from connote.ranking import HANDICAPS, Ranking
from connote.tables import Embeddings, Known, Tables, Usage, known_uses, unit_length

MIN_USES = 5
_MIN_WORDS = 100

_SKETCH_BYTES = 16 << 20
"""FAISS cannot map a sketch, so each process has its own copy. The largest domains share this budget."""
_SKETCH_MIN_WORDS = 2_000
_SKETCH_RECALL = 0.995
_SKETCH_K = range(11, 61)
"""A search for fewer words gets the shortlist of the first, and one for more compares with every word."""
_SHORTLIST_BASE = 30
"""The more words, the more near ties: the shortlist is 2.5 times `k` for 5,000, and 3.1 times for 40,000."""
_SWITCHES = np.tri(HANDICAPS + 1, HANDICAPS, -1, np.float32)
"""Row `n` ends a query that applies the first `n` handicaps."""
_SWITCH_ROWS = [row.data for row in _SWITCHES]


def used_words(tables: Tables, node: int) -> Array:
    """The words that occur five times in a domain, or all of its words if those are few.

    A model that started from another adds those that it knows from there.
    """
    usage = Usage.read(tables.arrays)
    span = usage.span(node)
    words, often = usage.word[span], usage.count[span] >= MIN_USES
    words = words[often] if often.sum() >= _MIN_WORDS else words
    if not Known.is_in(tables.arrays):
        return words
    rows = Embeddings.read(tables.arrays)
    known = rows.word[rows.span(node)] if node else np.flatnonzero(known_uses(tables) >= MIN_USES)
    return np.union1d(words, known).astype(words.dtype)


class _Scratch(threading.local):
    """A thread's own query, scores and rows: as FAISS writes them, and as Python reads them."""

    def __init__(self, width: int) -> None:
        import faiss

        query, scores = np.zeros(width, np.float32), np.zeros(_SKETCH_K.stop, np.float32)
        rows = np.zeros(_SKETCH_K.stop, np.int64)
        self.pointers = [faiss.swig_ptr(each) for each in (query, scores, rows)]
        self.direction, self.switches = query[:-HANDICAPS], query[-HANDICAPS:].data
        self.scores: Any = scores.data
        self.rows = rows.data


class DomainIndex:
    def __init__(self, words: Array, flat: Any, sketch: Any = None) -> None:
        self.words = words
        """The word in each row of the index, in ascending order."""
        self._ids = words.data  # Bisecting a memoryview is several times as fast as a NumPy call.
        self._flat, self._shortcut = flat, None if sketch is None else _refined(sketch, flat)
        self._scratch = _Scratch(flat.d)

    @classmethod
    def read(cls, tables: Tables, node: int, folder: Path) -> Self:
        """What `build_indexes` wrote."""
        import faiss

        flat, sketch = (
            faiss.read_index(str(folder / f"{node}.faiss"), faiss.IO_FLAG_MMAP_IFC),
            folder / f"{node}.sketch",
        )
        words = used_words(tables, node)
        return cls(words, flat, faiss.read_index(str(sketch)) if sketch.exists() else None)

    @classmethod
    def of_all_words(cls, tables: Tables, node: int) -> Self:
        """Without a sketch, which takes longer to make than a few hundred searches would save."""
        words = np.arange(len(tables.words), dtype=np.int32)
        return cls(words, _flat(_rows(tables, node, words, tables.counts)))

    @classmethod
    def build(cls, tables: Tables, node: int) -> Self:
        words = used_words(tables, node)
        rows = _rows(tables, node, words)
        flat = _flat(rows)
        return cls(words, flat, _sketch(rows, flat))

    def direction(self, word: int) -> Array | None:
        """The word's unit-length vector, if the index has it."""
        row = self._row(word)
        return None if row is None else self._flat.reconstruct(row)[:-HANDICAPS]

    def search_word(
        self, word: int, vector_of: Callable[[int], Array], applied: int, k: int
    ) -> tuple[list[float], list[int]] | None:
        """`search` for one word, or None for a large `k`. Making arrays would take as long as the search."""
        if k >= min(_SKETCH_K.stop, len(self._ids)):
            return None
        scratch, row = self._scratch, self._row(word)
        query, scores, rows = scratch.pointers
        if row is None:
            scratch.direction[:] = vector = vector_of(word)
            scratch.direction /= max(math.sqrt(vector @ vector), 1e-12)
        else:
            self._flat.reconstruct_c(row, query)
        scratch.switches[:] = _SWITCH_ROWS[applied]
        (self._shortcut or self._flat).search_c(1, query, max(k, _SKETCH_K.start), scores, rows)
        return scratch.scores[:k].tolist(), scratch.rows[:k].tolist()

    def _row(self, word: int) -> int | None:
        row = bisect_left(self._ids, word)
        return row if row < len(self._ids) and self._ids[row] == word else None

    def search(
        self, directions: Array, applied: Sequence[int], k: int
    ) -> tuple[list[list[float]], list[list[int]]]:
        """Return the scores and rows of the `k` or more best words for each unit-length query.

        A score is the cosine, less as many of the word's handicaps as are `applied` for that query.
        """
        k = min(k, len(self.words))
        if not k or not len(directions):
            return [[] for _ in directions], [[] for _ in directions]
        queries = np.concatenate([directions, _SWITCHES.take(applied, axis=0)], axis=1, dtype=np.float32)
        if self._shortcut is not None and k < _SKETCH_K.stop:
            scores, rows = self._shortcut.search(queries, max(k, _SKETCH_K.start))
        else:
            scores, rows = self._flat.search(queries, k)
        return scores.tolist(), rows.tolist()


def build_indexes(tables: Tables, folder: Path) -> None:
    import faiss

    budget = _SKETCH_BYTES
    words = {node: used_words(tables, node) for node in range(len(tables.taxonomy))}
    for node in sorted(words, key=lambda node: -len(words[node])):
        rows = _rows(tables, node, words[node])
        flat = _flat(rows)
        # Python writes the files, so that a full disk is an OSError.
        (folder / f"{node}.faiss").write_bytes(faiss.serialize_index(flat).data)
        if rows.size // 2 <= budget and (sketch := _sketch(rows, flat)):
            budget -= (folder / f"{node}.sketch").write_bytes(faiss.serialize_index(sketch).data)


def _rows(tables: Tables, node: int, words: Array, uses: Array | None = None) -> Array:
    uses = Usage.read(tables.arrays).counts(node, words) if uses is None else uses
    handicaps = Ranking(tables).handicaps(words, uses)
    return np.hstack([unit_length(vectors_of(tables).at(node, words)), -handicaps])


def _flat(rows: Array) -> Any:
    import faiss

    flat = faiss.IndexScalarQuantizer(
        rows.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
    )
    flat.add(rows)
    return flat


def _sketch(rows: Array, flat: Any) -> Any | None:
    """None for few words, or if 4 bits cannot tell them apart, as when they crowd into one direction."""
    import faiss

    # IndexSQFastScan came in FAISS 1.16, which has no wheel for macOS 14.
    if len(rows) < _SKETCH_MIN_WORDS or not hasattr(faiss, "IndexSQFastScan"):
        return None
    sketch = faiss.IndexSQFastScan(rows.shape[1], faiss.ScalarQuantizer.QT_4bit, faiss.METRIC_INNER_PRODUCT)
    sketch.train(rows)
    sketch.add(rows)
    trials = rows[:: len(rows) // 200].copy()
    trials[:, -HANDICAPS:] = 1
    exact, found = (index.search(trials, _SKETCH_K.start)[1] for index in (flat, _refined(sketch, flat)))
    recall = np.mean((exact[:, :, None] == found[:, None, :]).any(axis=2))
    return sketch if recall >= _SKETCH_RECALL else None


def _refined(sketch: Any, flat: Any) -> Any:
    import faiss

    index = faiss.IndexRefine(sketch, flat)
    index.k_factor = math.log(flat.ntotal, _SHORTLIST_BASE)
    return index
