"""Reads the vectors of some terms from a word2vec, GloVe or fastText text file, or word2vec's binary one.

Such files hold millions of rows, so they are streamed, and only the wanted rows are parsed.
"""

import codecs
import io
import lzma
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from connote.arrays import Array
from connote.errors import InputError
from connote.tables import unit_length
from connote_trainer.reading.sources import File

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_LONGEST_LINE, _MOST_DIM = 1 << 18, 8_192
_TRIED_ROWS = 20

Rows = Iterator[tuple[bytes, bytes]]
"""Each word, and its numbers as they are written."""
Parser = Callable[[bytes], Array]


def is_fasttext(path: Path) -> bool:
    with _opened(path) as stream:
        return stream.read(len(_FASTTEXT_MAGIC)) == _FASTTEXT_MAGIC


class VectorFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        with _opened(path) as stream:
            self._dim, rows, parse = _layout(stream)
            if not [parse(numbers) for _, numbers in islice(rows, _TRIED_ROWS)]:
                raise ValueError("it has no rows")

    def rows(self, terms: Sequence[str]) -> Array:
        """A phrase that the file lacks gets the mean of its words. Any other missing term gets zeros."""
        names = list(map(_plain, terms))
        found = self._read({*names, *(word for name in names for word in name.split())})
        table = np.zeros((len(terms), self._dim), np.float32)
        for row, name in zip(table, names, strict=True):
            parts = [name] if name in found else name.split()
            if parts and all(part in found for part in parts):
                row[:] = np.mean([unit_length(found[part]) for part in parts], axis=0)
        return table

    def _read(self, wanted: Collection[str]) -> dict[str, Array]:
        """A lower-case row prevails. Otherwise the first does, since files list the commonest first."""
        lower: dict[str, Array] = {}
        other: dict[str, Array] = {}
        with _opened(self._path) as stream:
            _, rows, parse = _layout(stream)
            for written, numbers in rows:
                word = written.decode(errors="replace")
                found = lower if word == word.lower() else other
                if (name := _plain(word)) in wanted and name not in found:
                    found[name] = parse(numbers)
        return other | lower


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with File(path).open() as stream:
            yield stream
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        cause = str(error)[:200]
        message = f"--pretrained: cannot read {path} as word2vec, GloVe or fastText vectors: {cause}."
        raise InputError(message, param="pretrained") from None


def _plain(word: str) -> str:
    return word.lower().replace("_", " ").replace("-", " ").replace("’", "'")


def _layout(stream: io.BufferedReader) -> tuple[int, Rows, Parser]:
    """The first line is "rows dim", except in GloVe's files."""
    line = stream.readline(_LONGEST_LINE).removeprefix(codecs.BOM_UTF8)
    if line.startswith(b"PK\3\4"):
        raise ValueError("it is a zip archive. Unpack it, and name one of its files")
    first = line.split()
    has_header = len(first) == 2 and all(field.isdigit() for field in first)
    dim = int(first[1]) if has_header else len(first) - 1
    if not 2 <= dim <= _MOST_DIM:
        raise ValueError(f"its first line is not a word and from 2 to {_MOST_DIM:,} numbers")
    start = stream.tell() if has_header else 0
    is_binary = has_header and not _is_text(stream.readline(_LONGEST_LINE))
    stream.seek(start)

    def parse(numbers: bytes) -> Array:
        row = np.frombuffer(numbers, "<f4") if is_binary else np.array(numbers.split(), np.float32)
        if len(row) != dim or not np.isfinite(row).all():
            raise ValueError(f"a row does not have {dim} finite numbers")
        return row

    return dim, _binary_rows(stream, int(first[0]), dim) if is_binary else _text_rows(stream, dim), parse


def _is_text(line: bytes) -> bool:
    numbers = line.split()[1:]
    return len(numbers) > 1 and not b"".join(numbers).translate(None, b"0123456789+-.eEnaif")


def _text_rows(stream: io.BufferedReader, dim: int) -> Rows:
    while line := stream.readline(_LONGEST_LINE):
        fields = line.removeprefix(codecs.BOM_UTF8).split(None, 1)
        # A few of GloVe's words have spaces in them, and so seem to have a number too many.
        if len(fields) == 2 and (fields[1].rstrip().count(b" ") < dim or len(fields[1].split()) == dim):
            yield fields[0], fields[1]


def _binary_rows(stream: io.BufferedReader, count: int, dim: int) -> Rows:
    block, at = b"", 0
    for _ in range(count):
        if len(block) - at < _LONGEST_LINE:
            block, at = block[at:] + stream.read(4 * _LONGEST_LINE), 0
        space = block.find(b" ", at)
        if space < 0 or (end := space + 1 + 4 * dim) > len(block):
            raise ValueError("it ends before its last row")
        yield block[at:space].lstrip(b"\n"), block[space + 1 : end]
        at = end
