"""Tells formats apart by their content, and reads each into grids."""

import lzma
import re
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

from connote.errors import InputError
from connote_trainer.reading.formats.decoding import Decoded
from connote_trainer.reading.formats.delimited import is_table, read_delimited
from connote_trainer.reading.formats.frames import read_arrow, read_frame, size_of
from connote_trainer.reading.formats.json_text import read_json
from connote_trainer.reading.formats.parquet import read_parquet
from connote_trainer.reading.formats.plain import read_folder, read_lines
from connote_trainer.reading.formats.records import read_tagged
from connote_trainer.reading.formats.workbook import read_workbook
from connote_trainer.reading.grids import Grid, Wanted
from connote_trainer.reading.report import located
from connote_trainer.reading.sources import File, Folder, Frame, Source

_JSON = re.compile(rb"(?:\s|(?://|#|```)[^\r\n]*+)*+(?=\{\s*[\"'}]|\[\s*[{\]\"])")
_FIELD_A_LINE = re.compile(rb"\s*([\w/]+: ).*\n(?:[\w/]+: .*\n){2,}\s*\1")
_BINARY = {
    (b"PAR1",): read_parquet,
    (b"ARROW1", b"\xff\xff\xff\xff"): read_arrow,
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): read_workbook,
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def read_grids(source: Source, wanted: Wanted) -> Iterator[Grid]:
    """Read one source. Every failure names it."""
    try:
        with located(source.name):
            if isinstance(source, Frame):
                yield from read_frame(source.rows, wanted)
            elif isinstance(source, Folder):
                yield from read_folder(source, wanted)
            else:
                with source.open() as stream:
                    yield from source.checked(_read(stream, source, wanted), lambda grid: size_of(grid.table))
    except RecursionError:
        raise InputError(f"{source.name}: the JSON is nested too deeply.") from None
    except (*_DAMAGE, OSError, NotImplementedError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {source.name}: {error.strerror}.") from error
        raise InputError(f"{source.name} is damaged or cut short: {error}") from error


def _read(stream: BufferedReader, file: File, wanted: Wanted) -> Iterator[Grid]:
    magic = stream.peek(512)
    if read := next((read for starts, read in _BINARY.items() if magic.startswith(starts)), None):
        with _seekable(stream, file) as content:
            yield from read(content, file, wanted)
    elif magic[257:263] in (b"ustar\0", b"ustar "):
        raise InputError("this is a tar archive: unpack it and give the folder.")
    else:
        decoded = Decoded(stream, wanted.encoding)
        for grid in _read_text(file.checked(decoded, len), file, wanted):
            yield replace(grid, encoding=decoded.encoding or "utf-8")


def _read_text(blocks: Iterator[bytes], file: File, wanted: Wanted) -> Iterator[Grid]:
    blocks = chain([head := next(blocks, b"")], blocks)
    if json_start := _JSON.match(head):
        return read_json(blocks, json_start.end(), wanted)
    if re.match(rb"\s*<review>", head):
        return read_tagged(blocks, wanted)
    if _FIELD_A_LINE.match(head):
        raise InputError("each line is one field of a review (`name: value`). Save it as CSV or JSON Lines.")
    labelled = bool(re.match(rb"\s*(.*[ \t])?__label__", head))
    if labelled or (file.may_be_prose and not is_table(head, wanted)):
        return read_lines(blocks, labelled, wanted)
    return read_delimited(blocks, wanted)


@contextmanager
def _seekable(stream: IO[bytes], file: File) -> Iterator[IO[bytes]]:
    """Parquet and workbooks are read from the end, which a pipe or a compressed stream cannot do."""
    if isinstance(stream, BufferedReader) and stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        blocks = file.checked(iter(lambda: stream.read(1 << 20), b""), len)
        copy.writelines(blocks)
        copy.seek(0)
        yield copy
