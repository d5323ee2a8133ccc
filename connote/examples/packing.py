"""Compressed tables that can be read a small block at a time."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
import zstandard

from connote.arrays import Array, ArrayGroup

_FIRST_BLOCK_BYTES, _BLOCK_BYTES, _BLOCK_NUMBERS = 1 << 20, 1 << 15, 1 << 13
_LEVEL = 9


@dataclass(frozen=True)
class _Blocks(ArrayGroup):
    data: Array
    bounds: Array

    @staticmethod
    def _joined(blocks: list[bytes]) -> tuple[Array, Array]:
        return np.frombuffer(b"".join(blocks), np.uint8), np.array([0, *accumulate(map(len, blocks))])

    def _block(self, block: int) -> bytes:
        return self.data[self.bounds[block] : self.bounds[block + 1]].tobytes()


@dataclass(frozen=True)
class Records(_Blocks):
    """Numbered lines. The first block is large and is the others' dictionary, so that they pack well."""

    prefix = "records"
    first: Array
    """The number of each block's first line."""

    @classmethod
    def pack(cls, lines: Iterable[bytes]) -> Self:
        packer, blocks, first = zstandard.ZstdCompressor(_LEVEL), list[bytes](), [0]
        for own in _in_blocks(lines):
            blocks.append(packer.compress(plain := b"\n".join(own)))
            first.append(first[-1] + len(own))
            if len(blocks) == 1:
                packer = zstandard.ZstdCompressor(_LEVEL, _as_dictionary(plain))
        return cls(*cls._joined(blocks), np.array(first[:-1]))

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


def _in_blocks(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    waiting, room = list[bytes](), _FIRST_BLOCK_BYTES
    for line in lines:
        if room < 0:
            yield waiting
            waiting, room = [], _BLOCK_BYTES
        waiting.append(line)
        room -= len(line)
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
    def pack(cls, runs: Iterable[Array]) -> Self:
        """Each run holds `number << 8 | flags`. It is sorted alone and in place, which bounds the memory."""
        blocks, limits = [], []
        for run in runs:
            run.sort()
            for first in range(0, len(run), _BLOCK_NUMBERS):
                own, flags = np.divmod(run[first : first + _BLOCK_NUMBERS], 256)
                rows = (np.diff(own, prepend=own[0]) << 8 | flags).astype("<i8")
                # Gaps do not repeat as text does. All the gain is in a Huffman code for each plane.
                packer = zlib.compressobj(strategy=zlib.Z_RLE)
                planes = rows.view(np.uint8).reshape(-1, 8).T
                packed = [packer.compress(plane.tobytes()) + packer.flush(zlib.Z_BLOCK) for plane in planes]
                blocks.append(b"".join(packed) + packer.flush())
                limits.append((own[0], own[-1]))
        return cls(*cls._joined(blocks), np.array(limits, np.int64).reshape(-1, 2))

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
