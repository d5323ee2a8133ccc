"""The one shape in which every format hands over its rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote.errors import LimitExceeded
from connote_trainer.reading.names import Place
from connote_trainer.reading.options import MAX_COLUMNS

BLOCK_BYTES = 4 << 20
HEADER_SEARCH_ROWS = 100
PARENT = "parent."  # Starts the name of a field that a record takes from an object around it.


@dataclass(frozen=True)
class Wanted:
    """What a format needs to know about the columns that the caller is after."""

    known: Callable[[str], bool]  # It may be read.
    heading: Callable[[str], bool]  # It marks a header, since no review would read so.
    essential: Callable[[str], bool]  # The text, or a catalogue's key.
    is_rating: Callable[[str], bool] = lambda name: False
    suffice: Callable[[Sequence[str]], bool] = lambda names: True  # Whether a sheet of these is of use.
    sheet: str | None = None
    header: bool = True
    encoding: str | None = None
    whole_names: bool = False
    all_columns: bool = False


@dataclass(frozen=True)
class Grid:
    """Consecutive rows of one table. Rows with nothing in them are not rows."""

    format: str
    names: Sequence[str]  # Every column of the table.
    table: pa.RecordBatch  # The known columns at least.
    numbers: NDArray[np.int64]  # Where each row is, counted from 1 in `unit`s.
    unit: str = "row"
    damaged: NDArray[np.bool_] | None = None  # Rows that could not be split into the columns.
    records: list[dict[str, Any]] | None = None  # The rows as parsed, where `table` is only a view.
    sheet: str | None = None  # Set where a workbook has several tables.
    encoding: str | None = None
    notes: Sequence[tuple[str, int]] = ()  # Each with its row number, or 0 if it is about the file.
    place: Place = field(default_factory=Place)  # What the sheet's name says.
    value_names: Mapping[str, list[str]] = field(default_factory=dict)  # Where numbers stand for words.

    def strings(self, name: str) -> pa.Array:
        """A column of any type as text, with empty strings for missing values."""
        column = _as_strings(self.table.column(name))
        if names := self.value_names.get(name):
            numbers = string_array(list(range(len(names))))
            return string_array(names).take(pc.index_in(column, numbers)).fill_null("")
        return column

    def sample(self, name: str) -> pa.Array:
        """The first cells of any column, as text. None of a Parquet column that was not read."""
        if name in self.table.schema.names:
            return _as_strings(self.table.column(name)[:200])
        return string_array([record.get(name, "") for record in (self.records or [])[:200]]).fill_null("")

    def distinct(self, names: Sequence[str]) -> tuple[list[tuple[str, ...]], NDArray[np.intp]]:
        """The distinct combinations of some columns, and which one each row has."""
        codes = np.zeros(len(self.numbers), np.intp)
        values: list[tuple[str, ...]] = [()]
        for name in names:
            encoded = self.strings(name).dictionary_encode()
            cells = encoded.dictionary.to_pylist()
            pairs, codes = np.unique(codes * len(cells) + encoded.indices.to_numpy(), return_inverse=True)
            values = [(*values[pair // len(cells)], cells[pair % len(cells)]) for pair in pairs.tolist()]
        return values, codes


def _as_strings(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = _as_strings(column.dictionary).take(column.indices)
    try:
        column = column.cast(pa.large_string())
        column.validate(full=True)
    except pa.ArrowException:  # Lists, or bytes that are not UTF-8.
        raw = column if pa.types.is_nested(column.type) else column.cast(pa.large_binary())
        column = string_array(raw.to_pylist())
    return column.fill_null("") if column.null_count else column


def string_array(values: list[Any]) -> pa.Array:
    try:
        array = pa.array(values, pa.large_string())
        array.validate(full=True)
    except (pa.ArrowException, UnicodeError):
        array = pa.array([as_text(value) for value in values], pa.large_string())
    return array


def as_text(value: Any) -> str:
    """Write a cell as a person sees it: the id 123 is not `123.0`, and a list is JSON."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half a surrogate pair.
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, np.ndarray | np.generic):
        return as_text(value.tolist()) if value.dtype.kind != "M" else str(value)
    if value is None or (value == value) is not True:  # NaN, and pandas' NA and NaT.
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | tuple | dict):
        try:
            return orjson.dumps(value, default=str).decode()
        except orjson.JSONEncodeError:
            return ascii(value)
    return str(value)


def as_mask(column: pa.Array) -> NDArray[np.bool_]:
    return column.to_numpy(zero_copy_only=False)


def matches(column: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return as_mask(pc.match_substring_regex(column, pattern))


def is_blank(column: pa.Array) -> NDArray[np.bool_]:
    return as_mask(pc.or_(pc.utf8_is_space(column), pc.equal(column, "")))


def header_score(cells: Sequence[str], wanted: Wanted) -> tuple[bool, int, int]:
    """How much a row looks like the header: it is the one that holds the column names."""
    known = [cell for cell in cells if len(cell) < 200 and wanted.heading(cell)]
    filled = sum(bool(cell.strip()) for cell in cells)
    # A review may be titled "Review", but a header has no rating beside that.
    rated = len(known) == 1 and any(len(cell) == 1 and cell.isdigit() and cell not in known for cell in cells)
    return any(map(wanted.essential, known)) and not rated, len(known), filled


def column_names(cells: Iterable[str], header: bool = True) -> list[str]:
    """Give every column a name of its own. Without a header, columns go by number."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(cells, 1):
        if number > MAX_COLUMNS:
            raise LimitExceeded(f"there are more columns than the limit of {MAX_COLUMNS:,}.")
        name = (cell.strip() or f"[{number}]") if header else str(number)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} [{number}]")
    return names
