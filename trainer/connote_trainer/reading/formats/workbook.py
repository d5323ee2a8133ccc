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
from connote_trainer.reading.columns import listing, named
from connote_trainer.reading.formats.records import in_parts
from connote_trainer.reading.grids import Grid, Wanted, as_text, column_names, header_score, string_array
from connote_trainer.reading.names import places
from connote_trainer.reading.sources import File

Row = tuple[int, list[Any]]  # Its number, and its cells.


def read_workbook(content: IO[bytes], file: File, wanted: Wanted) -> Iterator[Grid]:
    with tempfile.TemporaryFile() as loaded:
        _load(content, loaded, memory=2 * file.allowance)
        headers, notes = _choose_sheets(loaded, wanted)
        several, named_places = len(headers) > 1, places([[name] for name in headers], wanted.whole_names)
        for (name, (at, names)), place in zip(headers.items(), named_places, strict=True):
            place = place if several else place._replace(categories=())
            of_sheet = (row for sheet, _, rows in _parts(loaded) if sheet == name for row in rows)
            for part in in_parts(row for row in of_sheet if row[0] >= at + wanted.header):
                numbers, rows = zip(*part, strict=True)
                table = pa.record_batch(
                    [string_array(list(cells)) for cells in zip(*rows, strict=True)], names
                )
                sheet = name if several else None
                yield Grid("workbook", names, table, np.array(numbers), sheet=sheet, notes=notes, place=place)
                notes = []


def _choose_sheets(
    loaded: IO[bytes], wanted: Wanted
) -> tuple[dict[str, tuple[int, list[str]]], list[tuple[str, int]]]:
    """The sheets to read, each with its header's row and names; and a note on each of the others."""
    scores, headers, hidden = {}, {}, set()
    for sheet, is_hidden, rows in _parts(loaded):
        if sheet not in scores:
            found = [header_score(list(map(as_text, cells)), wanted) for _, cells in rows]
            at, cells = rows[found.index(max(found)) if wanted.header else 0]
            headers[sheet] = at, column_names(map(as_text, cells), wanted.header)
            scores[sheet] = max(found) if wanted.header else (True, 0, 0)
            hidden |= {sheet} if is_hidden else set()
    if wanted.sheet:
        sheet = named(list(headers), wanted.sheet, "--sheet", "sheets")
        return {sheet: headers[sheet]}, []
    visible = [sheet for sheet in headers if sheet not in hidden]
    useful = [sheet for sheet in visible if wanted.suffice(headers[sheet][1])] or visible
    best = max(useful, key=scores.__getitem__, default=None)
    chosen = [
        each
        for each in useful
        if best and (each == best or scores[each][:2] >= (True, min(scores[best][1], 2)))
    ]
    if hidden and not visible:
        raise InputError(
            f"only hidden sheets hold anything: {listing(sorted(hidden))}. Name one with --sheet."
        )
    notes = [
        (f"sheet {sheet!r} {'is hidden' if sheet in hidden else 'has no reviews'} and was not read", 0)
        for sheet in headers
        if sheet not in chosen
    ]
    return {sheet: headers[sheet] for sheet in chosen}, notes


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
