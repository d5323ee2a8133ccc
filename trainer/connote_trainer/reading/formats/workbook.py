"""Spreadsheets. Every visible sheet that has the columns is read; a sheet of notes is not."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from connote.errors import InputError, LimitExceeded
from connote_trainer.reading.formats.records import in_parts
from connote_trainer.reading.grids import Grid, Wanted, as_text, column_names, header_score, string_array
from connote_trainer.reading.sources import File

Row = tuple[int, list[Any]]  # Its number, and its cells.


def read_workbook(content: IO[bytes], file: File, wanted: Wanted) -> Iterator[Grid]:
    with tempfile.TemporaryFile() as loaded:
        _load(content, loaded, memory=2 * file.allowance)
        heads: dict[str, list[Row]] = {}
        for sheet, _, rows in _parts(loaded):
            heads.setdefault(sheet, rows)
        headers = {sheet: _find_header(rows, wanted) for sheet, rows in heads.items()}
        if not headers:
            return
        best = max(headers, key=lambda name: headers[name][0])
        enough = (True, min(headers[best][0][1], 2))
        chosen = [name for name, (score, _) in headers.items() if name == best or score[:2] >= enough]
        notes = [
            (f"sheet {name!r} has no reviews and was not read", 0) for name in headers if name not in chosen
        ]
        for name in chosen:
            at, header = headers[name][1]
            names = column_names(map(as_text, header), wanted.header)
            read = {
                index: each for index, each in enumerate(names) if wanted.all_columns or wanted.known(each)
            }
            of_sheet = (row for sheet, _, rows in _parts(loaded) if sheet == name for row in rows)
            for part in in_parts(row for row in of_sheet if row[0] >= at + wanted.header):
                table = pa.record_batch(
                    {each: string_array([row[index] for _, row in part]) for index, each in read.items()}
                )
                numbers = np.array([number for number, _ in part])
                yield Grid("workbook", names, table, numbers, sheet=name if chosen[1:] else None, notes=notes)
                notes = []


def _load(content: IO[bytes], loaded: IO[bytes], memory: int) -> None:
    os.lseek(content.fileno(), 0, os.SEEK_SET)
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_loader.py")), str(memory)]
    run = subprocess.run(command, stdin=content, stdout=loaded, stderr=subprocess.PIPE, check=False)
    if run.returncode < 0 or b"MemoryError" in run.stderr:
        raise LimitExceeded(
            f"opening it takes more memory than the limit of {memory:,} bytes for a workbook of its size. "
            "The usual cause is a stray cell far from the table: Ctrl+End finds it. Delete it, or copy the "
            "table to a new workbook."
        )
    if run.returncode:
        raise InputError(f"damaged or cut short ({run.stderr.decode(errors='replace').splitlines()[-1]}).")


def _parts(loaded: IO[bytes]) -> Iterator[tuple[str, bool, list[Row]]]:
    end = loaded.seek(0, os.SEEK_END)
    loaded.seek(0)
    while loaded.tell() < end:
        if isinstance(part := pickle.load(loaded), str):
            raise InputError(f"damaged, cut short or locked with a password ({part}).")
        yield part


def _find_header(rows: list[Row], wanted: Wanted) -> tuple[tuple[bool, int, int], Row]:
    if not wanted.header:
        return (True, 0, 0), rows[0]
    scores = [header_score([as_text(cell) for cell in cells], wanted) for _, cells in rows]
    return max(scores), rows[scores.index(max(scores))]
