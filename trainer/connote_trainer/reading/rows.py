"""Gives each grid its meaning: which columns count, and each row's text and categories."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote.errors import ConnoteError
from connote_trainer.reading.catalog import Catalog
from connote_trainer.reading.categories import CategoryPath, Placing, parse_placing, placings_of
from connote_trainer.reading.columns import Columns, choose_columns, wanted_in_reviews
from connote_trainer.reading.formats import read_grids
from connote_trainer.reading.grids import Grid, as_mask
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.sources import Source

# Amazon makes these headlines from the rating, and exports often join them to the text.
_STAR_HEADLINE = (
    r"^\s*(?:(?:One Star|(?:Two|Three|Four|Five) Stars|[1-5][.,]0 out of 5 stars)\b[\s.:|-]*"
    r"|(?i:(?:one|two|three|four|five) stars?)[ \t]*(?:[.:|\r\n-]\s+|\n|\.?$))+"
)


@dataclass(frozen=True)
class Rows:
    origin: str  # The file, and the sheet where it has several.
    grid: Grid
    columns: Columns
    key: str | None
    text: pa.Array
    had_headline: NDArray[np.bool_]
    placings: list[Placing]
    placing_of_row: NDArray[np.intp]
    matched: NDArray[np.bool_] | None  # With a catalogue, the rows found in it.

    def position(self, row: int) -> str:
        return Origin(self.origin, self.grid.unit).at(self.grid.numbers[row])


class Origin(NamedTuple):
    """A file, sheet or table, and what its rows are counted in: "row", "line", "record" or "review"."""

    name: str
    unit: str

    def at(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


@contextmanager
def located(where: str) -> Iterator[None]:
    """Say in which file, or at which row, a failure arose."""
    try:
        yield
    except ConnoteError as error:
        raise type(error)(f"{where}: {error.message}", candidates=error.candidates) from error


def read_rows(
    source: Source,
    options: ReadOptions,
    catalog: Catalog | None,
    file_domain: CategoryPath | None,
    all_columns: bool = False,
) -> Iterator[Rows]:
    """`file_domain` is the category of a table that names none; None leaves such a table at the root."""
    choose = lru_cache(maxsize=1)(choose_columns)
    for grid in read_grids(source, wanted_in_reviews(options, all_columns)):
        origin = f"{source.name}, sheet {grid.sheet}" if grid.sheet else source.name
        key = matched = None
        with located(origin):
            columns = choose(tuple(grid.names), options)
            if catalog:
                keys = catalog.choose_keys(grid.names)
                key = keys[0]
                placings, codes, matched = catalog.look_up(grid, keys)
            elif columns.domain:
                placings, codes = placings_of(grid, columns.domain, columns.fallback_domain, options)
            else:
                names = () if file_domain is None else (*file_domain, grid.sheet or "")
                placings, codes = [parse_placing(names, options)], np.zeros(len(grid.numbers), np.intp)
        text = grid.strings(columns.text)
        had_headline = as_mask(pc.match_substring_regex(text, _STAR_HEADLINE))
        if had_headline.any():
            trimmed = pc.replace_substring_regex(
                text.filter(had_headline), _STAR_HEADLINE, "", max_replacements=1
            )
            text = pc.replace_with_mask(text, pa.array(had_headline), trimmed)
        yield Rows(origin, grid, columns, key, text, had_headline, placings, codes, matched)
