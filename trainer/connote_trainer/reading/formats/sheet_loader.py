"""A program that reads a workbook on standard input, and writes its rows to standard output as pickles.

Calamine builds each sheet whole, with room for every cell up to the furthest and a copy of a shared
text in each cell that shows it. It aborts when memory runs out, so it gets a process of its own.
"""

import pickle
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum


def main(memory: int) -> None:
    """Write `(sheet, whether it is hidden, some numbered rows)` over and over, or one error's text."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower limit is in force already.
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    out = sys.stdout.buffer
    try:
        workbook = CalamineWorkbook.from_filelike(sys.stdin.buffer)
        for about in workbook.sheets_metadata:
            rows = _rows(workbook, about.name)
            while part := list(islice(rows, 100)):
                pickle.dump((about.name, about.visible != SheetVisibleEnum.Visible, part), out)
    except CalamineError as error:
        pickle.dump(str(error), out)


def _rows(workbook: Any, name: str) -> Iterator[tuple[int, list[Any]]]:
    """A category merged over several rows is stored only in the first, but belongs to them all."""
    starts: dict[int, list[tuple[int, int]]] = {}
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if sheet.height else ():
            starts.setdefault(top, []).append((left - sheet.start[1], bottom))
    except MergedCellsNotSupported:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    running: dict[int, tuple[int, Any]] = {}
    for index, row in enumerate(sheet.iter_rows() if sheet.height else ()):
        for column, bottom in starts.get(index, ()):
            if 0 <= column < len(row):
                running[column] = bottom, row[column]
        for column, (bottom, value) in running.items():
            if index <= bottom:
                row[column] = value
        if row.count("") < len(row) and any(str(cell).strip() for cell in row):
            yield index + 1, row


if __name__ == "__main__":
    main(int(sys.argv[1]))
