"""Writes batches of rows as CSV or Parquet."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from connote.export.files import Location, format_of, new_file

Writer = Callable[[BinaryIO, pa.Schema, Iterable[pa.RecordBatch]], None]

_FORMULA = r"^(?:[\t\r\n]|[\s\p{Z}\p{Cc}\p{Cf}]*[=+\-@＝＋－＠])"
_NUMBER = r"^ *[+-]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?%? *$"


def write_csv(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    names = _defused(pa.array(schema.names, pa.string())).to_pylist()
    schema = pa.schema(zip(names, schema.types, strict=True))
    with pyarrow.csv.CSVWriter(file, schema) as writer:
        for batch in batches:
            writer.write(pa.record_batch(list(map(_defused, batch.columns)), schema=schema))


def write_csv_file(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    file.write(codecs.BOM_UTF8)  # Without it, Excel reads a local encoding.
    write_csv(file, schema, batches)


def write_parquet(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write(batch)


WRITERS: dict[str, Writer] = {".csv": write_csv_file, ".parquet": write_parquet}


def _defused(column: pa.Array) -> pa.Array:
    if not pa.types.is_string(column.type):
        return column
    risky = pc.match_substring_regex(column, _FORMULA)
    if not risky.true_count:
        return column
    risky = pc.and_not(risky, pc.match_substring_regex(column, _NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", column, ""), column)


def write_sheet(path: Location, schema: pa.Schema, batches: Iterable[pa.RecordBatch], overwrite: bool) -> int:
    """Write the format that the name ends in, and return the number of rows."""
    write, rows = format_of(path, WRITERS), 0

    def counted() -> Iterator[pa.RecordBatch]:
        nonlocal rows
        for batch in batches:
            rows += len(batch)
            yield batch

    with new_file(path, overwrite=overwrite) as file:
        write(file, schema, counted())
    return rows
