"""Parses JSON a line or a few megabytes at a time, however long the document."""

import ast
import codecs
import json
import pickle
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

import orjson

from connote.errors import InputError, LimitExceeded
from connote_trainer.reading import grids
from connote_trainer.reading.formats.decoding import lines_of
from connote_trainer.reading.formats.nesting import Long, nested_grids
from connote_trainer.reading.grids import Grid, Wanted
from connote_trainer.reading.options import MAX_LINE_BYTES

_BETWEEN_VALUES = re.compile(r"(?:[\s,:]|//[^\n]*+\n|```)*+")
_NOT_A_RECORD = re.compile(rb"\s*(?:$|//|#|```)")
# A run in which every string is simple, then one string that holds a quote or a backslash.
_PYTHON_STRINGS = re.compile(rb"""((?:[^'"]++|'[^'"\\]*+')*+)('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")?""")
_LONGEST_LITERAL = 500_000  # Python's parser takes hundreds of bytes for each character.
_DECODER = json.JSONDecoder(strict=False)


def read_json(blocks: Iterator[bytes], start: int, wanted: Wanted) -> Iterator[Grid]:
    """`start` is where the first value begins, after any comments."""
    head = next(blocks)
    with tempfile.TemporaryDirectory(prefix="connote-") as folder:
        if _one_value_a_line(head[start:]):
            format, unit, values = "JSON Lines", "line", _lines(chain([head], blocks))
        else:
            document = _Document(chain([head[start:]], blocks), Path(folder))
            format, unit, values = "JSON", "record", enumerate(document.values(), 1)
        yield from nested_grids(values, format, unit, wanted)


def _one_value_a_line(head: bytes) -> bool:
    """Look past the first line too, since it may be the damaged one."""
    lines = re.findall(rb"\S[^\r\n]*", head[:1_000_000])[:2]
    whole = [line.startswith(b"{") and isinstance(_parse_line(line), dict) for line in lines]
    return whole[0] or (any(whole) and head.startswith(b"{") and lines[0].rstrip()[-1] not in b"[,:")


def _lines(blocks: Iterable[bytes]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines_of(blocks), 1):
        try:
            yield number, orjson.loads(line)
        except orjson.JSONDecodeError:
            if not _NOT_A_RECORD.match(line):
                yield number, _parse_line(line)


def _parse_line(line: bytes) -> Any:
    line = line.strip().rstrip(b",")
    # Python's own JSON allows NaN and half surrogate pairs, and writes them.
    for parse in (_requoted, lambda line: _DECODER.decode(line.decode()), python_literal):
        try:
            return parse(line)
        except (ValueError, RecursionError):
            continue
    return None


def _requoted(line: bytes) -> Any:
    """Amazon's 2014 catalogues are Python literals. Rewriting them as JSON beats Python's own parser."""

    def requote(match: re.Match[bytes]) -> bytes:
        simple, awkward = match.groups()
        return simple.replace(b"'", b'"') + (json.dumps(python_literal(awkward)).encode() if awkward else b"")

    return orjson.loads(_PYTHON_STRINGS.sub(requote, line) if line.startswith(b"{'") else line)


def python_literal(text: bytes) -> Any:
    """Every failure is a ValueError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.decode() if len(text) <= _LONGEST_LITERAL else "")
    except (SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError(error) from error


class _Document:
    """A window on JSON text. A list or object that does not fit in it goes to disk, member by member."""

    def __init__(self, blocks: Iterable[bytes], folder: Path) -> None:
        self._texts = filter(None, codecs.iterdecode(blocks, "utf-8"))
        self._paths = (folder / str(number) for number in count())
        self._text, self._at, self._line = "", 0, 1

    def values(self) -> Iterator[Any]:
        """The items of a top-level array, or values that follow one another."""
        while start := self._peek():
            items = (item for _, item in self._members()) if start == "[" else [self._value()]
            yield from ({"text": item} if isinstance(item, str) else item for item in items)

    def _value(self) -> Any:
        while True:
            start = self._peek()
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or "\n" not in self._text[error.pos :]
                if cut_off and start in ("[", "{") and len(self._text) - self._at > grids.BLOCK_BYTES:
                    return self._spill(is_object=start == "{")
                where = f"line {self._line + error.lineno - 1}, column {error.colno}"
                if not cut_off or not self._extend():
                    raise InputError(f"the JSON is damaged or cut short at {where}: {error.msg}.") from None
            else:
                # A number at the window's edge may go on.
                if end + 2 < len(self._text) or not self._extend():
                    self._at = end
                    return value

    def _members(self) -> Iterator[tuple[Any, Any]]:
        closing = "]" if self._peek() == "[" else "}"
        self._at += 1
        for index in count():
            if self._peek() == closing:
                self._at += 1
                return
            yield index if closing == "]" else str(self._value()), self._value()

    def _spill(self, is_object: bool) -> Any:
        long = Long(next(self._paths), is_object)
        with long.path.open("wb") as file:
            for member in self._members():
                pickle.dump(member, file)
            small = file.tell() < grids.BLOCK_BYTES
        return dict(long.items()) if small and is_object else long

    def _peek(self) -> str:
        """Move to the next value or bracket, and return its first character; nothing at the end."""
        while True:
            self._at = _BETWEEN_VALUES.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._extend():
                return self._text[self._at : self._at + 1]

    def _extend(self) -> bool:
        if len(self._text) - self._at > MAX_LINE_BYTES:
            raise LimitExceeded(f"a JSON string is longer than the limit of {MAX_LINE_BYTES:,} characters.")
        if more := next(self._texts, ""):
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
