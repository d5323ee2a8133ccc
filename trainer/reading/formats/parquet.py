"""Parquet, a few megabytes at a time whatever the size of its row groups."""

from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from trainer.reading import chunks
from trainer.reading.chunks import Chunk, Wanted, column_names


def read_parquet(file: IO[bytes], wanted: Wanted) -> Iterator[Chunk]:
    parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    metadata = parquet.metadata
    names = column_names(parquet.schema_arrow.names)
    read = None if wanted.all_columns else [name for name in parquet.schema_arrow.names if wanted.known(name)]
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    # The cap is for dictionary-encoded text, which is far larger once read than the metadata says.
    rows = min(max(1, chunks.BLOCK_BYTES * metadata.num_rows // max(size, 1)), 16_384)
    first = 1
    batch: pa.RecordBatch
    for batch in parquet.iter_batches(rows, columns=read, use_threads=False):
        table = batch.rename_columns(column_names(batch.schema.names))
        yield Chunk("Parquet", names, table, np.arange(first, first + len(batch)))
        first += len(batch)
