"""Holds batches on disk until every column and its type is known, as CSV and Parquet need up front.

In JSON, or across several files, the last row can bring a new column.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, BinaryIO

import pyarrow as pa

_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4")


class Spool:
    """`as_text` writes the cells of a column that has no one type, or of every column if not `typed`."""

    def __init__(self, file: BinaryIO, as_text: Callable[[Any], str], *, typed: bool) -> None:
        self._file, self._as_text, self._typed = file, as_text, typed
        self._sizes: list[int] = []
        self._types: dict[str, pa.DataType] = {}
        self._last: list[str] = []

    def add(self, columns: Mapping[str, Sequence[Any]], last: Mapping[str, Sequence[Any]]) -> None:
        """The columns in `last` stay to the right of all others."""
        arrays = {name: self._array(cells) for name, cells in columns.items()}
        batch = pa.record_batch(arrays | {name: pa.array(cells) for name, cells in last.items()})
        self._last = list(last)
        for field in batch.schema:
            self._types[field.name] = _wider(self._types.get(field.name, field.type), field.type)
        start = self._file.tell()
        with pa.ipc.new_stream(self._file, batch.schema, options=_COMPRESSED) as writer:
            writer.write(batch)
        self._sizes.append(self._file.tell() - start)

    @property
    def schema(self) -> pa.Schema:
        names = sorted(self._types, key=lambda name: name in self._last)
        return pa.schema({name: self._types[name] for name in names})

    def batches(self) -> Iterator[pa.RecordBatch]:
        schema = self.schema
        self._file.seek(0)
        for size in self._sizes:
            batch = pa.ipc.open_stream(self._file.read(size)).read_next_batch()
            yield pa.record_batch([self._widened(batch, field) for field in schema], schema=schema)

    def _array(self, cells: Sequence[Any]) -> pa.Array:
        try:
            array = pa.array(cells, None if self._typed else pa.string())
            array.validate(full=True)
        except (pa.ArrowException, UnicodeError, OverflowError):
            return self._text(cells)
        # Objects vary in their keys from row to row, which a struct would blur.
        return self._text(cells) if "struct" in str(array.type) else array

    def _text(self, cells: Sequence[Any]) -> pa.Array:
        return pa.array([None if cell is None else self._as_text(cell) for cell in cells], pa.string())

    def _widened(self, batch: pa.RecordBatch, field: pa.Field) -> pa.Array:
        if field.name not in batch.schema.names:
            return pa.nulls(len(batch), field.type)
        column = batch.column(field.name)
        if field.type == pa.string() != column.type:
            return self._text(column.to_pylist())
        return column.cast(field.type, safe=False)


def _wider(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    schemas = [pa.schema({"column": first}), pa.schema({"column": second})]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()
