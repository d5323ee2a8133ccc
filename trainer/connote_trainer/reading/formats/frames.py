"""Arrow's tables, and those in memory: pandas, Polars, a dict of columns, or dicts one by one."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from typing import IO, Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from connote.errors import InputError
from connote_trainer.reading import grids
from connote_trainer.reading.formats.nesting import names_reviews, nested_grids
from connote_trainer.reading.formats.records import record_grids
from connote_trainer.reading.grids import Grid, Wanted, column_names, string_array
from connote_trainer.reading.sources import File

_MOST_ROWS = 16_384


def read_frame(frame: Any, wanted: Wanted) -> Iterator[Grid]:
    if hasattr(frame, "with_format"):  # Only as Arrow does a Hugging Face data set say what its labels mean.
        frame = frame.with_format("arrow")[:]
    # pandas has the stream protocol too, but it fails on a column of mixed types, even an unread one.
    if hasattr(frame, "items"):
        frame = _from_columns(list(frame.items()))
    if not hasattr(frame, "__arrow_c_stream__"):
        records = (dict(each) if isinstance(each, Mapping) else None for each in frame)
        return record_grids(enumerate(records, 1), "dictionaries", "row", wanted)
    try:
        batches = pa.RecordBatchReader.from_stream(frame)
    except pa.ArrowException as error:
        raise InputError(f"this is not a table of named columns ({error}).") from error
    return arrow_grids(batches, batches.schema, "table", wanted)


def read_arrow(content: IO[bytes], file: File, wanted: Wanted) -> Iterator[Grid]:
    """Feather is an Arrow file, and Hugging Face saves an Arrow stream."""
    is_file = content.read(6) == b"ARROW1"
    content.seek(0)
    reader = pa.ipc.open_file(content) if is_file else pa.ipc.open_stream(content)
    batches = map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader
    return arrow_grids(file.checked(batches, size_of), reader.schema, "Arrow", wanted)


def nests_columns(fields: Iterable[pa.Field], wanted: Wanted, prefix: str = "") -> bool:
    """Whether something to be read is inside a struct, a list of them, or a list of reviews."""
    for field in fields:
        inner, name = getattr(field.type, "value_type", field.type), prefix + field.name
        if pa.types.is_struct(inner):
            if wanted.essential(name) or nests_columns(inner, wanted, f"{name}."):
                return True
        elif (pa.types.is_nested(field.type) and names_reviews(name)) or (
            prefix and (wanted.known(name) or wanted.essential(field.name))
        ):
            return True
    return False


def arrow_grids(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, format: str, wanted: Wanted
) -> Iterator[Grid]:
    """`schema` has every column of the table, and `batches` at least the known ones."""
    # Hugging Face stores a label as a number, with -1 for none, and says here what the numbers mean.
    about = orjson.loads((schema.metadata or {}).get(b"huggingface", b"{}"))
    features = about.get("info", {}).get("features", {})
    labels = {
        name: each["names"]
        for name, each in features.items()
        if isinstance(each, dict) and each.get("_type") == "ClassLabel"
    }
    if nests_columns(schema, wanted):
        records = (record for batch in _evened(batches) for record in batch.to_pylist())
        for grid in nested_grids(enumerate(records, 1), format, "row", wanted):
            yield replace(grid, value_names=labels)
        return
    names, first = column_names(schema.names), 1
    for batch in _evened(batches):
        table = batch.rename_columns(column_names(batch.schema.names))
        yield Grid(format, names, table, np.arange(first, first + len(batch)), value_names=labels)
        first += len(batch)


def _evened(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Cut large batches, which would be copied whole, and join small ones, which are slow to check."""
    held: list[pa.RecordBatch] = []
    share = 0.0  # Of a grid.
    for batch in filter(len, batches):
        share_of_row = max(size_of(batch) / len(batch) / grids.BLOCK_BYTES, 1 / _MOST_ROWS)
        step = int(1 / share_of_row) + 1
        for start in range(0, len(batch), step):
            held.append(batch.slice(start, step))
            share += len(held[-1]) * share_of_row
            if share > 0.5:
                yield pa.concat_batches(held) if held[1:] else held[0]
                held, share = [], 0.0
    if held:
        yield pa.concat_batches(held) if held[1:] else held[0]


def size_of(cells: pa.RecordBatch | pa.Array) -> int:
    """The bytes that it takes once a value that is stored once stands in each of its rows."""
    if isinstance(cells, pa.RecordBatch | pa.StructArray):
        return sum(map(size_of, cells.columns if isinstance(cells, pa.RecordBatch) else cells.flatten()))
    if isinstance(cells, pa.ListArray | pa.LargeListArray):
        return 8 * len(cells) + size_of(cells.values[cells.offsets[0].as_py() : cells.offsets[-1].as_py()])
    if isinstance(cells, pa.DictionaryArray):
        return 8 * len(cells) + (pc.sum(_lengths(cells.dictionary).take(cells.indices)).as_py() or 0)
    if isinstance(cells, pa.StringViewArray | pa.BinaryViewArray):
        return 16 * len(cells) + (pc.sum(_lengths(cells)).as_py() or 0)
    return size_of(cells.flatten()) if isinstance(cells, pa.FixedSizeListArray) else cells.nbytes


def _lengths(values: pa.Array) -> pa.Array:
    if isinstance(values, pa.StringViewArray | pa.BinaryViewArray):  # Each view starts with its length.
        views = np.frombuffer(values.buffers()[1] or b"", np.uint32, 4 * len(values), 16 * values.offset)
        return pa.array(views[::4])
    try:
        return pc.binary_length(values)
    except pa.ArrowNotImplementedError:
        return pa.repeat(size_of(values) // max(len(values), 1), len(values))


def _from_columns(columns: list[tuple[Any, Any]]) -> pa.Table:
    names, arrays = column_names(str(name) for name, _ in columns), []
    for name, (_, cells) in zip(names, columns, strict=True):
        if isinstance(cells, str | bytes | Mapping) or not isinstance(cells, Iterable):
            raise InputError(f"column {name!r} is not a list. For one review, pass a list of one dictionary.")
        cells = cells if isinstance(cells, Sized) else list(cells)
        try:
            arrays.append(pa.array(cells, from_pandas=True))
        except (pa.ArrowException, TypeError, ValueError, OverflowError):
            arrays.append(string_array(list(cells)))
        if len(cells) != len(arrays[0]):
            raise InputError(f"column {name!r} has {len(cells):,} rows, and {names[0]!r} {len(arrays[0]):,}.")
    return pa.table(arrays, names)
