"""Compressed tables that can be read a small block at a time."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import zstandard

from connote.arrays import Array, ArrayGroup, mapped_bytes

Batch = TypeVar("Batch")

_FIRST_BLOCK_BYTES, _BLOCK_BYTES, _BLOCK_NUMBERS = 1 << 20, 1 << 15, 1 << 13
_LEVEL = 6


@dataclass(frozen=True)
class _Blocks(ArrayGroup):
    data: Array
    bounds: Array

    @staticmethod
    def _joined(blocks: Iterable[tuple[bytes, Any]], folder: Path | None) -> tuple[Array, Array, Array]:
        """The data, the bounds, and what is noted beside each block."""
        bounds, notes = [0], []

        def noted() -> Iterator[bytes]:
            for block, note in blocks:
                bounds.append(bounds[-1] + len(block))
                notes.append(note)
                yield block

        return mapped_bytes(noted(), folder), np.array(bounds), np.array(notes, np.int64)

    def _block(self, block: int) -> bytes:
        return self.data[self.bounds[block] : self.bounds[block + 1]].tobytes()


@dataclass(frozen=True)
class Records(_Blocks):
    """Numbered lines. The first block is large and is the others' dictionary, so that they pack well."""

    prefix = "records"
    first: Array
    """The number of each block's first line."""

    @classmethod
    def pack(
        cls,
        batches: Iterable[Batch],
        lines_of: Callable[[Batch], Iterable[bytes]],
        spread: Callable[..., Iterable[Any]] = map,
        folder: Path | None = None,
    ) -> Self:
        """`spread` is a `map`, which may make and pack the lines of several batches side by side."""
        batches, early = iter(batches), list[bytes]()
        for batch in batches:
            early += lines_of(batch)
            if sum(map(len, early)) > _FIRST_BLOCK_BYTES:
                break
        opening = next(_in_blocks(early, _FIRST_BLOCK_BYTES), [])
        dictionary = _as_dictionary(plain := b"\n".join(opening))
        dictionary.precompute_compress(_LEVEL)

        def packed(lines: Iterable[bytes]) -> list[tuple[bytes, int]]:
            packer = zstandard.ZstdCompressor(dict_data=dictionary)
            return [(packer.compress(b"\n".join(own)), len(own)) for own in _in_blocks(lines, _BLOCK_BYTES)]

        first = [(zstandard.compress(plain, _LEVEL), len(opening)), *packed(early[len(opening) :])]
        later = chain.from_iterable(spread(lambda batch: packed(lines_of(batch)), batches))
        data, bounds, sizes = cls._joined(chain(first, later), folder)
        return cls(data, bounds, sizes.cumsum() - sizes)

    @cached_property
    def _opening(self) -> tuple[list[bytes], zstandard.ZstdCompressionDict]:
        plain = zstandard.decompress(self._block(0))
        return plain.split(b"\n"), _as_dictionary(plain)

    def lines(self, numbers: Array) -> list[bytes]:
        opening, dictionary = self._opening
        unpacker, blocks = (
            zstandard.ZstdDecompressor(dictionary),
            self.first.searchsorted(numbers, "right") - 1,
        )
        opened = {
            block: unpacker.decompress(self._block(block)).split(b"\n") if block else opening
            for block in set(blocks.tolist())
        }
        places = numbers - self.first[blocks]
        return [opened[block][place] for block, place in zip(blocks.tolist(), places.tolist(), strict=True)]


def _in_blocks(lines: Iterable[bytes], size: int) -> Iterator[list[bytes]]:
    waiting, room = list[bytes](), size
    for line in lines:
        waiting.append(line)
        if (room := room - len(line)) < 0:
            yield waiting
            waiting, room = [], size
    if waiting:
        yield waiting


def _as_dictionary(plain: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(plain, zstandard.DICT_TYPE_RAWCONTENT)


@dataclass(frozen=True)
class Postings(_Blocks):
    """Numbers with a byte of flags each. A block holds them as gaps: all first bytes, then all second."""

    prefix = "postings"
    limits: Array
    """Each block's least and greatest number."""

    @classmethod
    def pack(cls, runs: Iterable[Array], folder: Path | None = None) -> Self:
        """Each run holds `number << 8 | flags`. It is sorted alone and in place, which bounds the memory."""

        def blocks() -> Iterator[tuple[bytes, tuple[int, int]]]:
            for run in runs:
                run.sort()
                for first in range(0, len(run), _BLOCK_NUMBERS):
                    own = run[first : first + _BLOCK_NUMBERS]
                    yield _packed_gaps(own >> 8, own & 0xFF), (own[0] >> 8, own[-1] >> 8)

        data, bounds, limits = cls._joined(blocks(), folder)
        return cls(data, bounds, limits.reshape(-1, 2))

    def between(self, least: int, stop: int) -> tuple[Array, Array]:
        """The numbers in a range, in the order in which they were packed, and their flags."""
        found = [np.zeros((2, 0), np.int64)]
        for block in np.flatnonzero((self.limits[:, 0] < stop) & (self.limits[:, 1] >= least)).tolist():
            planes = np.frombuffer(zlib.decompress(self._block(block)), np.uint8).reshape(8, -1)
            rows = planes.T.copy().view("<i8").ravel()
            numbers = (rows >> 8).cumsum() + self.limits[block, 0]
            inside = slice(*numbers.searchsorted([least, stop]))
            found.append(np.array([numbers[inside], rows[inside] & 0xFF]))
        numbers, flags = np.hstack(found)
        return numbers, flags


def _packed_gaps(numbers: Array, flags: Array) -> bytes:
    rows = (np.diff(numbers, prepend=numbers[0]) << 8 | flags).astype("<i8")
    # Gaps do not repeat as text does. All the gain is in a Huffman code for each plane.
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    planes = rows.view(np.uint8).reshape(-1, 8).T
    packed = [packer.compress(plane.tobytes()) + packer.flush(zlib.Z_BLOCK) for plane in planes]
    return b"".join(packed) + packer.flush()
