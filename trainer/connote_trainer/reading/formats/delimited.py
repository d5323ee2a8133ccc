"""CSV and TSV. The header and the delimiter are the pair that yields the most known column names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from statistics import median_low, mode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from connote_trainer.reading.formats.decoding import whole_lines
from connote_trainer.reading.formats.dialect import Dialect
from connote_trainer.reading.formats.quotes import LINE, MARK, Mender, Remark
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
_CODE = re.compile(r" ?[!-~]*|[\d\W]+")
_dialect = cache(Dialect)


class _Line(NamedTuple):
    dialect: Dialect
    cells: list[str]
    number: int
    start: int
    end: int

    @property
    def has_columns(self) -> bool:
        """In prose a space follows every comma, and words follow the space."""
        tabs = self.dialect.delimiter == b"\t"
        return any(tabs or not cell.startswith(" ") or cell.strip().isdigit() for cell in self.cells[1:])

    @property
    def could_be_names(self) -> bool:
        """A review may say "the plot, content, and pace"."""
        short = len(self.cells) > 1 and all(len(cell.split()) < 4 for cell in self.cells)
        return short or self.has_columns or self.dialect.delimiter == _ONE_COLUMN


def read_delimited(blocks: Iterator[bytes], wanted: Wanted) -> Iterator[Grid]:
    blocks = whole_lines(blocks)
    head = next(blocks, b"")
    if not (found := _find_header(head, wanted)):
        return
    dialect, names = found.dialect, column_names(found.cells, wanted.header)
    first, start = (found.number + 1, found.end) if wanted.header else (found.number, found.start)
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


def is_table(head: bytes, wanted: Wanted) -> bool:
    """Whether text has columns or a header, and is not just lines of prose."""
    header = _named_header(head, wanted) if wanted.header else None
    return bool(_regular_delimiter(head, wanted) or (header and (header.has_columns or header.number == 1)))


def _find_header(head: bytes, wanted: Wanted) -> _Line | None:
    """With no known name anywhere, the first row that fills its columns is the one to show the user."""
    if wanted.header and (header := _named_header(head, wanted)):
        return header
    lines = list(_lines(head, _regular_delimiter(head, wanted) or _ONE_COLUMN))
    filled = [sum(map(bool, line.cells)) for line in lines]
    enough = median_low(filled) if wanted.header and lines else 0
    return next((line for line, count in zip(lines, filled, strict=True) if count >= enough), None)


def _named_header(head: bytes, wanted: Wanted) -> _Line | None:
    # A first line with two known names needs no search.
    for rows, enough in (1, 2), (HEADER_SEARCH_ROWS, 1):
        lines = (line for each in (*_DELIMITERS, _ONE_COLUMN) for line in _lines(head, each, rows))
        names = (line for line in lines if line.could_be_names)
        best = max(names, key=lambda line: (header_score(line.cells, wanted), -line.number), default=None)
        if best and header_score(best.cells, wanted)[:2] >= (True, enough):
            return best
    return None


def _regular_delimiter(head: bytes, wanted: Wanted) -> bytes | None:
    """The delimiter that splits most rows into one number of cells."""
    shares = {}
    for delimiter in _DELIMITERS:
        lines = list(_lines(head, delimiter))
        rows = [line.cells for line in lines if line.has_columns]
        if 3 * len(rows) > 2 * len(lines):
            width = mode(map(len, rows))
            rows = [row for row in rows if len(row) == width]
            asked = any(wanted.known(str(number)) for number in range(2, width + 1))
            if asked or delimiter == b"\t" or any(map(_holds_values, zip(*rows, strict=True))):
                shares[delimiter] = len(rows) / len(lines)
    return max(shares, key=shares.__getitem__, default=None)


def _holds_values(cells: Sequence[str]) -> bool:
    """Numbers, codes and names that recur. Prose that is cut at its commas has no such column."""
    return 2 * len(set(cells)) <= len(cells) or 2 * sum(map(bool, map(_CODE.fullmatch, cells))) > len(cells)


def _lines(head: bytes, delimiter: bytes, rows: int = HEADER_SEARCH_ROWS) -> Iterator[_Line]:
    """The first rows. A title may open a quote that it never closes, so each line is tried as a start."""
    for number, line in enumerate(islice(LINE.finditer(head), rows), 1):
        if not _NOT_A_ROW.match(line[1]):
            dialect = _dialect(delimiter, b"'" if re.match(rb"'.*'\s*$", line[1]) else b'"')
            cells, end = dialect.first_row(head, line.start())
            yield _Line(dialect, [cell.decode() for cell in cells], number, line.start(), end)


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
