"""Parquet, a few megabytes at a time whatever the size of its row groups."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from connote_trainer.reading import grids
from connote_trainer.reading.formats.frames import arrow_grids, nests_columns
from connote_trainer.reading.grids import Grid, Wanted
from connote_trainer.reading.options import MAX_REVIEW_BYTES
from connote_trainer.reading.sources import File


def read_parquet(content: IO[bytes], file: File, wanted: Wanted) -> Iterator[Grid]:
    parquet = pq.ParquetFile(content, buffer_size=1 << 20, pre_buffer=False)
    metadata, schema = parquet.metadata, parquet.schema_arrow
    all_columns = wanted.all_columns or nests_columns(schema, wanted)
    read = [name for name in schema.names if all_columns or wanted.known(name)]
    starts = tuple(f"{name}." for name in read)

    def batches() -> Iterator[pa.RecordBatch]:
        for group in range(metadata.num_row_groups):
            about, size = metadata.row_group(group), 0
            for column in map(about.column, range(about.num_columns)):
                if f"{column.path_in_schema}.".startswith(starts):
                    file.check_unpacked(column.total_uncompressed_size + column.num_values)
                    longest = _longest_repeat(content, metadata, group, column)
                    # The second term is a worst case that real text stays far below.
                    size += column.total_uncompressed_size + column.num_values * (8 + longest // 8)
            rows = min(max(1, grids.BLOCK_BYTES * about.num_rows // max(size, 1)), 16_384)
            for batch in parquet.iter_batches(rows, [group], read, use_threads=False):
                whole = (
                    each.dictionary_decode() if pa.types.is_dictionary(each.type) else each
                    for each in batch.columns
                )
                yield pa.record_batch(list(whole), batch.schema.names) if read else batch

    return arrow_grids(batches(), schema, "Parquet", wanted)


def _longest_repeat(
    content: IO[bytes], metadata: pq.FileMetaData, group: int, column: pq.ColumnChunkMetaData
) -> int:
    """The longest value that the file may store once for many rows, and so leave out of its sizes."""
    if column.physical_type != "BYTE_ARRAY" or column.total_uncompressed_size < 4096:
        return min(column.total_uncompressed_size, 4096) if "BYTE_ARRAY" in column.physical_type else 0
    if "DELTA_BYTE_ARRAY" in column.encodings:
        return min(column.total_uncompressed_size, MAX_REVIEW_BYTES)
    if not any("DICTIONARY" in encoding for encoding in column.encodings):
        return 0
    name = column.path_in_schema
    probe = pq.ParquetFile(
        content, metadata=metadata, read_dictionary=[name], buffer_size=1 << 20, pre_buffer=False
    )
    cells = next(probe.iter_batches(1, [group], [name], use_threads=False)).column(0)
    while pa.types.is_nested(cells.type):
        cells = cells.field(0) if pa.types.is_struct(cells.type) else cells.values
    if not pa.types.is_dictionary(cells.type) or not len(cells.dictionary):  # The first row is empty.
        return min(column.total_uncompressed_size, MAX_REVIEW_BYTES)
    return pc.max(pc.binary_length(cells.dictionary)).as_py()
