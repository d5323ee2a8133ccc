"""Streams the input's own rows, in order and complete, for commands that answer row by row."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow.compute as pc

from connote_trainer.reading.catalog import Catalog
from connote_trainer.reading.categories import CategoryPath
from connote_trainer.reading.columns import Columns
from connote_trainer.reading.finding import find_sources
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.rows import joined, read_rows


@dataclass(frozen=True)
class VerbatimRows:
    """A few thousand consecutive rows. The lists run in parallel."""

    origin: str
    names: list[str]  # The columns in the file's order. In JSON, the fields that these rows have.
    columns: Columns
    rows: list[dict[str, Any]]  # Text from CSV and workbooks; the stored types from JSON and Parquet.
    numbers: list[int]  # Each row's place in the file.
    texts: list[str]  # Empty where the row has no text, or is no review.
    paths: list[CategoryPath]  # The first of a row's categories; `()` where it has none.
    damaged: list[bool]  # A damaged CSV row has its whole line in the first column.


def read_verbatim(given: Any, options: ReadOptions) -> Iterator[VerbatimRows]:
    """Take what `read_reviews` takes, and leave out only blank lines.

    The text is as it was written, ratings are not checked, and a file's name is not a category.
    """
    catalog = Catalog(options) if options.catalog else None
    for source in find_sources(given)[0]:
        for rows in read_rows(source, options, catalog, place=None):
            grid = rows.grid
            no_review = np.any(list(rows.not_reviews.values()), axis=0)
            yield VerbatimRows(
                rows.origin,
                list(grid.names if grid.records is None else dict.fromkeys(chain(*grid.records))),
                rows.columns,
                rows=grid.table.to_pylist() if grid.records is None else grid.records,
                numbers=grid.numbers.tolist(),
                texts=pc.if_else(no_review, "", joined(rows.texts)).to_pylist(),
                paths=[rows.placings[code][0] for code in rows.placing_of_row],
                damaged=rows.not_reviews["damaged row"].tolist(),
            )
