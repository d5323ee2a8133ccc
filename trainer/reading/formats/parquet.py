"""Parquet, a few megabytes at a time whatever the size of its row groups."""

from collections.abc import Iterator
from typing import IO

import pyarrow.parquet as pq

from trainer.reading import grids
from trainer.reading.formats.frames import arrow_grids
from trainer.reading.grids import Grid, Wanted


def read_parquet(file: IO[bytes], wanted: Wanted) -> Iterator[Grid]:
    parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    metadata = parquet.metadata
    read = None if wanted.all_columns else [name for name in parquet.schema_arrow.names if wanted.known(name)]
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    # The cap is for dictionary-encoded text, which is far larger once read than the metadata says.
    rows = min(max(1, grids.BLOCK_BYTES * metadata.num_rows // max(size, 1)), 16_384)
    return arrow_grids(
        parquet.iter_batches(rows, columns=read, use_threads=False), parquet.schema_arrow, "Parquet"
    )
