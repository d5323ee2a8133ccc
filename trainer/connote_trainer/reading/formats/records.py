"""Lays out as columns the formats in which each review names its own fields, and reads Blitzer's."""

import marshal
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from connote.errors import LimitExceeded
from connote_trainer.reading import grids
from connote_trainer.reading.formats.decoding import whole_lines
from connote_trainer.reading.grids import Grid, Wanted, as_text, string_array
from connote_trainer.reading.options import MAX_COLUMNS, MAX_LINE_BYTES

_GRID_RECORDS = 4096
_TAGGED_FIELD = re.compile(r"<(\w+)>(.*?)</\1>", re.S)
Part = list[tuple[int, Any]]  # Records, each with its number.


def read_tagged(blocks: Iterator[bytes], wanted: Wanted) -> Iterator[Grid]:
    """Blitzer's files look like XML but leave `&` and `<` bare, so no XML parser takes them."""

    def records() -> Iterator[dict[str, str] | None]:
        rest = ""
        for block in whole_lines(blocks):
            *reviews, rest = (rest + block.decode()).split("</review>")
            if len(rest) > MAX_LINE_BYTES:
                raise LimitExceeded(f"no </review> comes within the limit of {MAX_LINE_BYTES:,} bytes.")
            yield from ({tag: text.strip() for tag, text in _TAGGED_FIELD.findall(each)} for each in reviews)
        if rest.strip():
            yield None

    return record_grids(enumerate(records(), 1), "Blitzer", "review", wanted)


def in_parts(numbered: Iterable[tuple[int, Any]]) -> Iterator[Part]:
    """A few megabytes of records at a time. Marshalling is the quickest way to weigh one."""
    part: Part = []
    size = 0
    for each in numbered:
        part.append(each)
        try:
            size += len(marshal.dumps(each[1], 2))
        except ValueError:
            size += 1000
        if size > grids.BLOCK_BYTES or len(part) == _GRID_RECORDS:
            yield part
            part, size = [], 0
    if part:
        yield part


def record_grids(
    numbered: Iterable[tuple[int, Any]], format: str, unit: str, wanted: Wanted
) -> Iterator[Grid]:
    """Anything but a dict stands for a damaged record."""
    names: dict[str, None] = {}  # Grows, since a field may first appear anywhere.
    for part in in_parts(numbered):
        damaged = np.array([type(record) is not dict for _, record in part])
        records = [record if type(record) is dict else {} for _, record in part]
        columns = {}
        for name, cells in _columns(records, "", wanted):
            if cells is None:
                names.pop(name, None)
            elif cells or len(names) < MAX_COLUMNS:
                names[name], columns[name] = None, cells
        known = {name: columns.get(name) or [None] * len(part) for name in names if wanted.known(name)}
        table = pa.RecordBatch.from_pydict({name: string_array(cells) for name, cells in known.items()})
        numbers = np.array([number for number, _ in part])
        yield Grid(format, list(names), table, numbers, unit, damaged, records)


def _columns(records: list[dict[Any, Any]], prefix: str, wanted: Wanted) -> Iterable[tuple[str, Any]]:
    """Each field's dotted name, with its cells if it is wanted, or with None if it only holds others."""
    nested = {field for record in records for field, cell in record.items() if type(cell) is dict}
    for field in dict.fromkeys(chain.from_iterable(records)):
        name = prefix + as_text(field)
        cells = [record.get(field) for record in records] if field in nested or wanted.known(name) else []
        if field in nested:
            yield name, cells if str in map(type, cells) else None
            yield from _columns([cell if type(cell) is dict else {} for cell in cells], f"{name}.", wanted)
        else:
            yield name, None if wanted.essential(name) and any(map(_lists_objects, cells)) else cells


def _lists_objects(cell: Any) -> bool:
    return type(cell) is list and dict in map(type, cell)
