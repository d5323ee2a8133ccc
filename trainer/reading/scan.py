"""Streams a file's own rows, in order and complete, for commands that answer row by row."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trainer.reading.catalog import Catalog
from trainer.reading.categories import CategoryPath
from trainer.reading.columns import Columns
from trainer.reading.options import ReadOptions
from trainer.reading.sources import find_sources
from trainer.reading.tables import read_rows


@dataclass(frozen=True)
class ScannedRows:
    """A few thousand consecutive rows. The lists run in parallel."""

    origin: str
    names: list[str]  # The columns in the file's order. In JSON, later rows may add to them.
    columns: Columns
    rows: list[dict[str, Any]]  # Text from CSV and workbooks; the stored types from JSON and Parquet.
    numbers: list[int]  # Each row's place in the file.
    texts: list[str]  # Empty where the row has no text, or is damaged.
    paths: list[CategoryPath]  # The first of a row's categories; `()` where it has none.
    damaged: list[bool]  # A damaged CSV row has its whole line in the first column.


def scan_file(path: str | Path, options: ReadOptions) -> Iterator[ScannedRows]:
    """Only blank lines are left out. Ratings are not checked, and a file's name is not a category."""
    catalog = Catalog(options) if options.catalog else None
    for source in find_sources([path])[0]:
        for rows in read_rows(source, options, catalog, file_domain=None, all_columns=True):
            chunk = rows.chunk
            damaged = [False] * len(chunk.numbers) if chunk.damaged is None else chunk.damaged.tolist()
            yield ScannedRows(
                rows.origin,
                list(chunk.names),
                rows.columns,
                rows=chunk.table.to_pylist() if chunk.records is None else chunk.records,
                numbers=chunk.numbers.tolist(),
                texts=["" if bad else text for text, bad in zip(rows.text.to_pylist(), damaged, strict=True)],
                paths=[rows.placings[code][0] for code in rows.placing_of_row],
                damaged=damaged,
            )
