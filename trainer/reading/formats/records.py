"""Formats in which each review names its own fields: JSON, JSON Lines and Blitzer's `.review` files."""

import ast
import codecs
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from connote.errors import InputError, LimitExceeded
from trainer.reading.formats.decoding import whole_lines
from trainer.reading.grids import Grid, Wanted, as_text, string_array
from trainer.reading.options import MAX_LINE_BYTES

MAX_DOCUMENT_LENGTH = 512_000_000
_GRID_RECORDS = 4096
_BETWEEN_VALUES = re.compile(r"(?:[\s,]|//[^\n]*+\n|```)*+")
_NOT_A_RECORD = re.compile(rb"\s*(?:$|//|#|```)")
# A run in which every string is simple, then one string that holds a quote or a backslash.
_PYTHON_STRINGS = re.compile(rb"""((?:[^'"]++|'[^'"\\]*+')*+)('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")?""")
_TAGGED_FIELD = re.compile(r"<(\w+)>(.*?)</\1>", re.S)

# Each record with its position. Anything but a dict stands for a damaged record.
Numbered = list[tuple[int, Any]]


def read_json(blocks: Iterator[bytes], start: int, wanted: Wanted) -> Iterator[Grid]:
    """`start` is where the first value begins, after any comments."""
    head = next(blocks)
    if head.startswith(b"{", start) and _one_record_a_line(head[start:], wanted):
        return record_grids(_lines(chain([head], blocks)), "JSON Lines", "line", wanted)
    values = _values(chain([head[start:]], blocks))
    records = chain.from_iterable(_unwrap(value, wanted) for value in values)
    return record_grids(in_parts(records), "JSON", "record", wanted)


def in_parts(records: Iterable[Any]) -> Iterator[Numbered]:
    numbered = enumerate(records, 1)
    return iter(lambda: list(islice(numbered, _GRID_RECORDS)), [])


def read_tagged(blocks: Iterator[bytes], wanted: Wanted) -> Iterator[Grid]:
    """Blitzer's files look like XML but leave `&` and `<` bare, so no XML parser takes them."""

    def parts() -> Iterator[Numbered]:
        rest, count = "", 0
        for block in whole_lines(blocks):
            *reviews, rest = (rest + block.decode()).split("</review>")
            if len(rest) > MAX_LINE_BYTES:
                raise LimitExceeded(f"review {count + len(reviews) + 1} has no closing </review>.")
            fields = (_TAGGED_FIELD.findall(review) for review in reviews)
            yield list(enumerate(({tag: text.strip() for tag, text in each} for each in fields), count + 1))
            count += len(reviews)
        if rest.strip():
            yield [(count + 1, None)]

    return record_grids(parts(), "Blitzer", "review", wanted)


def record_grids(parts: Iterable[Numbered], format: str, unit: str, wanted: Wanted) -> Iterator[Grid]:
    names: dict[str, None] = {}  # Grows, since a field may first appear anywhere.
    for part in filter(None, parts):
        damaged = np.array([type(record) is not dict for _, record in part])
        records = [record if type(record) is dict else {} for _, record in part]
        columns: dict[str, list[Any]] = {}
        for fields in dict.fromkeys(map(tuple, records)):
            names.update((field, None) for field in fields if isinstance(field, str))
        for name in names:
            columns |= _known_columns(name, records, wanted)
        table = pa.RecordBatch.from_pydict({name: string_array(values) for name, values in columns.items()})
        all_names = [as_text(name) for name in names if name in columns or not wanted.known(name)]
        all_names += [name for name in columns if name not in names]
        numbers = np.array([number for number, _ in part])
        yield Grid(format, all_names, table, numbers, unit, damaged, records)


def _known_columns(name: str, records: list[dict[str, Any]], wanted: Wanted) -> dict[str, list[Any]]:
    """The column of this name if it is wanted, or those of an object's fields, as `review.text`."""
    sample = [record[name] for record in records[:50] if isinstance(record.get(name), dict)]
    if not sample:
        return {name: [record.get(name) for record in records]} if wanted.known(name) else {}
    fields = dict.fromkeys(field for value in sample for field in value if wanted.known(f"{name}.{field}"))
    values = [record.get(name) for record in records] if fields else []
    return {
        f"{name}.{field}": [value.get(field) if isinstance(value, dict) else None for value in values]
        for field in fields
    }


def _one_record_a_line(head: bytes, wanted: Wanted) -> bool:
    """Look past the first line too, since it may be the damaged one."""
    lines = [line for line in head.splitlines()[:20] if line.strip()]
    records = [_parse_line(line) for line in lines[:2] if line.startswith(b"{")]
    record = next((record for record in records if isinstance(record, dict)), None)
    return (
        record is not None
        and _unwrap(record, wanted) == [record]
        and (record is records[0] or not lines[0].rstrip().endswith(b"["))
    )


def _lines(blocks: Iterable[bytes]) -> Iterator[Numbered]:
    first = 1
    for block in whole_lines(blocks):
        lines = block.splitlines()
        try:
            yield list(enumerate(map(orjson.loads, lines), first))
        except orjson.JSONDecodeError:
            numbered = enumerate(lines, first)
            yield [(number, _parse_line(line)) for number, line in numbered if not _NOT_A_RECORD.match(line)]
        first += len(lines)


def _parse_line(line: bytes) -> Any:
    line = line.strip().rstrip(b",")
    for parse in (orjson.loads, _requoted, _loose_json, _python_literal):
        try:
            return parse(line)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _loose_json(line: bytes) -> Any:
    """Python writes NaN and half surrogate pairs, which strict JSON forbids."""
    return json.loads(line, strict=False)


def _requoted(line: bytes) -> Any:
    """Amazon's 2014 catalogues are Python literals. Rewriting them as JSON beats Python's own parser."""

    def requote(match: re.Match[bytes]) -> bytes:
        simple, awkward = match.groups()
        return simple.replace(b"'", b'"') + (orjson.dumps(_python_literal(awkward)) if awkward else b"")

    if not line.startswith(b"{'"):
        raise ValueError("not a Python dictionary")
    return orjson.loads(_PYTHON_STRINGS.sub(requote, line))


def _python_literal(line: bytes) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(line.decode())


def _values(blocks: Iterator[bytes]) -> Iterator[Any]:
    """Stream the items of a top-level array, or values that follow one another."""
    decode = json.JSONDecoder(strict=False).raw_decode
    texts = codecs.iterdecode(blocks, "utf-8")
    text, position, line, in_array = "", 0, 1, False
    while True:
        position = _BETWEEN_VALUES.match(text, position).end()  # type: ignore[union-attr]
        if text.startswith("]" if in_array else "[", position):
            position, in_array = position + 1, not in_array
            continue
        try:
            value, position = decode(text, position)
        except RecursionError:
            raise InputError("the JSON is nested too deeply.") from None
        except json.JSONDecodeError as error:
            cut_off = error.msg.startswith("Unterminated") or "\n" not in text[error.pos :]
            # Doubling keeps a value that spans many blocks from being parsed once for each.
            more = "".join(islice(texts, 1 + (len(text) - position) // 4_000_000)) if cut_off else ""
            if not more and position == len(text) and not in_array:
                return
            if not more:
                where = f"line {line + error.lineno - 1}, column {error.colno}"
                raise InputError(f"the JSON is damaged or cut short at {where}: {error.msg}.") from None
            line += text.count("\n", 0, position)
            text, position = text[position:] + more, 0
            if len(text) > MAX_DOCUMENT_LENGTH:
                raise LimitExceeded(
                    f"one JSON value is over {MAX_DOCUMENT_LENGTH:,} characters: save it as JSON Lines."
                ) from None
        else:
            yield value


def _unwrap(value: Any, wanted: Wanted) -> list[Any]:
    """The records in `{"reviews": [...]}` or in the layouts that pandas writes; else the value itself."""
    if not isinstance(value, dict):
        return [value]
    essentials = [cell for name, cell in value.items() if wanted.essential(str(name))]
    if not all(isinstance(cell, list | dict) for cell in essentials):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        rows = (row if isinstance(row, list) else [] for row in value["data"])
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in rows]
    for inner in value.values():
        items = list(inner.values()) if isinstance(inner, dict) else inner
        if isinstance(items, list) and any(_is_record(item, wanted) for item in items[:100]):
            return items
        if isinstance(inner, dict) and (found := _unwrap(inner, wanted)) != [inner]:
            return found
    columns = list(value.values())
    if len(columns) > 1 and all(_is_record(column, wanted) for column in columns):
        return columns
    if not essentials or _is_record(essentials[0], wanted):
        return [value]
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(column, dict) for column in columns):
        return [{name: column.get(index) for name, column in value.items()} for index in essentials[0]]
    return [value]


def _is_record(value: Any, wanted: Wanted) -> bool:
    return isinstance(value, dict) and any(wanted.essential(str(name)) for name in value)
