"""CSV and TSV. The header and the delimiter are the pair that yields the most known column names."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from connote_trainer.reading.formats.decoding import whole_lines
from connote_trainer.reading.formats.dialect import Dialect
from connote_trainer.reading.formats.quotes import MARK, Mender, Remark
from connote_trainer.reading.grids import (
    HEADER_SEARCH_ROWS,
    Grid,
    Wanted,
    as_mask,
    column_names,
    header_score,
    is_blank,
)

_DELIMITERS = {b"\t": "TSV", b",": "CSV", b";": "CSV with semicolons", b"|": "CSV with bars"}
_ONE_COLUMN = b"\x1f"
_NOT_A_ROW = re.compile(rb"\s*(?:sep=.|```\w*)?\s*$")


def read_delimited(blocks: Iterator[bytes], wanted: Wanted) -> Iterator[Grid]:
    blocks = whole_lines(blocks)
    head = next(blocks, b"")
    if not (found := _find_header(head, wanted)):
        return
    dialect, cells, first, start = found
    names = column_names(cells, wanted.header)
    format = _DELIMITERS.get(dialect.delimiter, "CSV")
    mender = Mender(dialect, names, wanted)
    for block, remarks in mender.mend(chain([head[start:]], blocks)):
        table = _parse(block, dialect, names)
        numbers = np.arange(first, first + len(table))
        first += len(table)
        notes, damaged = [], np.zeros(len(table), bool)
        if remarks:
            marked = np.flatnonzero(as_mask(pc.starts_with(table.column(0), MARK)))
            table = table.set_column(0, names[0], pc.replace_substring(table.column(0), MARK, ""))
            for row, remark in zip(marked.tolist(), remarks, strict=True):
                damaged[row] = remark is Remark.DAMAGED
                notes += [] if damaged[row] else [(remark.value, int(numbers[row]))]
        if not (filled := ~_blank_rows(table)).all():
            table, numbers, damaged = table.filter(filled), numbers[filled], damaged[filled]
        yield Grid(format, names, table, numbers, damaged=damaged, notes=notes)


def _find_header(head: bytes, wanted: Wanted) -> tuple[Dialect, list[str], int, int] | None:
    """Return the dialect, the header's cells, and the row number and offset at which the data starts."""
    best = None
    offset = 0
    for number, line in enumerate(head[:1_000_000].splitlines(keepends=True)[:HEADER_SEARCH_ROWS], 1):
        for delimiter in () if _NOT_A_ROW.match(line) else _DELIMITERS:
            dialect = Dialect(delimiter, b"'" if re.match(rb"'.*'\s*$", line) else b'"')
            raw, end = dialect.first_row(head, offset)
            cells = [cell.decode() for cell in raw]
            if not wanted.header:
                score = (delimiter == b"\t" and len(cells) > 1, 0, len(cells))
            elif (score := header_score(cells, wanted))[1] == 0:
                # With no known name anywhere, the first row that has columns is the one to show the user.
                score = (False, 0, len(cells) if best is None or best[0][2] < 2 or best[1] == number else 0)
            if best is None or score > best[0]:
                if len(cells) == 1:
                    dialect = Dialect(_ONE_COLUMN, dialect.quote)
                data = (number + 1, end) if wanted.header else (number, offset)
                best = score, number, (dialect, cells, *data)
        if best and not wanted.header:
            break
        offset += len(line)
    return best[2] if best else None


def _parse(block: bytes, dialect: Dialect, names: list[str]) -> pa.RecordBatch:
    table = csv.read_csv(
        pa.py_buffer(block),
        csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
        csv.ParseOptions(
            delimiter=dialect.delimiter.decode(),
            quote_char=dialect.quote.decode(),
            newlines_in_values=True,
            ignore_empty_lines=False,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
    )
    return table.combine_chunks().to_batches()[0]


def _blank_rows(table: pa.RecordBatch) -> NDArray[np.bool_]:
    blank = np.ones(len(table), bool)
    for column in table.columns:
        if blank.any():
            blank &= is_blank(column)
    return blank
