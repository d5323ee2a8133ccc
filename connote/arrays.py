"""Groups of named arrays: the unit in which a model's numbers are stored and mapped."""

import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class ArrayGroup:
    """A dataclass whose fields are all arrays, stored as `prefix.field`."""

    prefix: ClassVar[str]

    @classmethod
    def read(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(**{field.name: arrays[f"{cls.prefix}.{field.name}"] for field in fields(cls)})

    @classmethod
    def is_in(cls, arrays: Mapping[str, Array]) -> bool:
        return f"{cls.prefix}.{fields(cls)[0].name}" in arrays

    def named(self) -> dict[str, Array]:
        return {f"{self.prefix}.{field.name}": getattr(self, field.name) for field in fields(self)}


@dataclass(frozen=True)
class WordsByNode(ArrayGroup):
    """A sparse (node, word) table. Node `n` owns entries `start[n]:start[n + 1]`, sorted by word."""

    start: Array
    word: Array

    def span(self, node: int) -> slice:
        return slice(int(self.start[node]), int(self.start[node + 1]))

    def find(self, node: int, words: Array) -> tuple[Array, Array]:
        """Return which of `words` the node has, as a mask, and the entries of those."""
        span = self.span(node)
        own = self.word[span]
        if not len(own):
            return np.zeros(len(words), dtype=bool), np.zeros(0, dtype=np.intp)
        # A key of another dtype would make NumPy convert the whole table.
        places = own.searchsorted(words.astype(own.dtype, copy=False))
        found = own.take(places, mode="clip") == words
        return found, places[found] + span.start

    def entry(self, node: int, word: int) -> int | None:
        """`find` for one word. Bisecting a memoryview is several times as fast as a NumPy call."""
        starts, words = self.start.data, self.word.data
        entry = bisect_left(words, word, starts[node], starts[node + 1])
        return entry if entry < starts[node + 1] and words[entry] == word else None

    def lookup(self, column: Array, node: int, words: Array, missing: float = 0) -> Array:
        """Return `column` for each of `words` at the node."""
        found, entries = self.find(node, words)
        values = np.full((len(words), *column.shape[1:]), missing, dtype=column.dtype)
        values[found] = column[entries]
        return values


def mapped_bytes(parts: Iterable[bytes | memoryview], folder: Path | None) -> Array:
    """The parts end to end in a nameless file, whose pages the system can drop when it needs the memory."""
    with tempfile.TemporaryFile(dir=folder) as file:
        file.writelines(parts)  # A full disk fails a write with an error, but a store to a map with a crash.
        file.flush()
        return np.asarray(np.memmap(file, np.uint8, "r")) if file.tell() else np.zeros(0, np.uint8)


def widened(rows: Array) -> Array:
    """Finite numbers in single precision. NumPy converts halves one at a time, four times as slowly."""
    if rows.dtype != np.float16:
        return rows.astype(np.float32, copy=False)
    bits = rows.view(np.int16).astype(np.int32)
    bits <<= 13  # The fraction and the exponent go to their places, under copies of the sign.
    bits &= ~0x7000_0000
    singles = bits.view(np.float32)
    singles *= np.float32(2.0**112)  # The exponents' biases differ by this.
    return singles


def rounded(values: Array) -> Array:
    return values.astype(np.float64).round(4)


def as_column(values: Array | None, length: int) -> list[Any]:
    """As a reply gives them. A figure that the model lacks is None in every row."""
    if values is None:
        return [None] * length
    return (rounded(values) if values.dtype.kind == "f" else values).tolist()
