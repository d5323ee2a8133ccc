"""Tells formats apart by their content, and reads each into grids."""

import lzma
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BufferedReader
from itertools import chain
from typing import IO

import pyarrow as pa

from connote.errors import ConnoteError, InputError
from trainer.reading.formats.decoding import Decoded
from trainer.reading.formats.delimited import read_delimited
from trainer.reading.formats.frames import read_frame
from trainer.reading.formats.parquet import read_parquet
from trainer.reading.formats.records import read_json, read_tagged
from trainer.reading.formats.workbook import read_workbook
from trainer.reading.grids import Grid, Wanted
from trainer.reading.sources import Frame, Source

_JSON = re.compile(rb"(?:\s|(?://|#|```)[^\r\n]*+)*+(?=\{\s*[\"'}]|\[\s*[{\]])")
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def read_grids(source: Source, wanted: Wanted) -> Iterator[Grid]:
    """Read one source. Every failure names it."""
    try:
        if isinstance(source, Frame):
            yield from read_frame(source.rows, wanted)
        else:
            with source.open() as stream:
                yield from _read(stream, wanted)
    except ConnoteError as error:
        raise type(error)(f"{source.name}: {error.message}", candidates=error.candidates) from error
    except (*_DAMAGE, OSError, NotImplementedError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {source.name}: {error.strerror}.") from error
        raise InputError(f"{source.name} is damaged or cut short: {error}") from error


def _read(stream: BufferedReader, wanted: Wanted) -> Iterator[Grid]:
    magic = stream.peek(512)
    if magic.startswith(b"PAR1"):
        with _seekable(stream) as file:
            yield from read_parquet(file, wanted)
    elif magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        with _seekable(stream) as file:
            yield from read_workbook(file, wanted)
    elif magic[257:263] in (b"ustar\0", b"ustar "):
        raise InputError("this is a tar archive: unpack it and give the folder.")
    else:
        decoded = Decoded(stream, wanted.encoding)
        for grid in _read_text(iter(decoded), wanted):
            yield replace(grid, encoding=decoded.encoding or "utf-8")


def _read_text(blocks: Iterator[bytes], wanted: Wanted) -> Iterator[Grid]:
    head = next(blocks, b"")
    if json_start := _JSON.match(head):
        return read_json(chain([head], blocks), json_start.end(), wanted)
    if re.match(rb"\s*<review>", head):
        return read_tagged(chain([head], blocks), wanted)
    return read_delimited(chain([head], blocks), wanted)


@contextmanager
def _seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Parquet and workbooks are read from the end, which a pipe or a compressed stream cannot do."""
    if isinstance(stream, BufferedReader) and stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy
