"""Spreadsheets. Every sheet that has the columns is read; a sheet of notes is not."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa

from connote.errors import InputError
from trainer.reading.grids import (
    HEADER_SEARCH_ROWS,
    Grid,
    Wanted,
    as_text,
    column_names,
    header_score,
    string_array,
)

_GRID_ROWS = 8192


def read_workbook(file: IO[bytes], wanted: Wanted) -> Iterator[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(file)
        sheets = {name: _load(workbook, name) for name in workbook.sheet_names}
    except CalamineError as error:
        raise InputError(f"damaged, cut short or locked with a password ({error}).") from error

    headers = {name: _find_header(sheet, wanted) for name, (sheet, _) in sheets.items() if sheet.height}
    if not headers:
        return
    best = max(headers, key=lambda name: headers[name][0])
    enough = (True, min(headers[best][0][1], 2))
    chosen = [name for name, (score, _) in headers.items() if name == best or score[:2] >= enough]
    notes = [(f"sheet {name!r} has no reviews and was not read", 0) for name in headers if name not in chosen]
    for name in chosen:
        index = headers[name][1]
        header = next(islice(sheets[name][0].iter_rows(), index, None))
        names = column_names(map(as_text, header), wanted.header)
        rows = islice(enumerate(_unmerged(*sheets[name]), 1), index + wanted.header, None)
        filled = ((number, row) for number, row in rows if any(str(cell).strip() for cell in row))
        while part := list(islice(filled, _GRID_ROWS)):
            columns = [string_array([row[column] for _, row in part]) for column in range(len(names))]
            numbers = np.array([number for number, _ in part])
            sheet = name if len(chosen) > 1 else None
            yield Grid("workbook", names, pa.record_batch(columns, names), numbers, sheet=sheet, notes=notes)
            notes = []


def _load(workbook: Any, name: str) -> tuple[Any, list[Any]]:
    """A sheet, and the first and last (row, column) of each of its merged ranges."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _unmerged(sheet: Any, merged: list[Any]) -> Iterator[list[Any]]:
    """A category merged over several rows is stored only in the first, but belongs to them all."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        starts.setdefault(top, []).append((left - sheet.start[1], bottom))
    running: dict[int, tuple[int, Any]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        for column, bottom in starts.get(index, ()):
            if 0 <= column < len(row):
                running[column] = bottom, row[column]
        for column, (bottom, value) in running.items():
            if index <= bottom:
                row[column] = value
        yield row


def _find_header(sheet: Any, wanted: Wanted) -> tuple[tuple[bool, int, int], int]:
    if not wanted.header:
        return (True, 0, 0), 0
    rows = islice(sheet.iter_rows(), HEADER_SEARCH_ROWS)
    scores = [header_score([as_text(cell) for cell in row], wanted) for row in rows]
    return max(scores), scores.index(max(scores))
