"""Gives each grid its meaning: which columns count, and each row's text and categories."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote_trainer.reading.catalog import Catalog
from connote_trainer.reading.categories import Placing, parse_placing, placings_of
from connote_trainer.reading.columns import Columns, choose_columns, wanted_in_reviews
from connote_trainer.reading.formats import read_grids
from connote_trainer.reading.grids import Grid, as_mask, matches
from connote_trainer.reading.names import Place
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.ratings import MISSING, Kind, captioned_mark
from connote_trainer.reading.report import Tally, located
from connote_trainer.reading.scales import parse_scales
from connote_trainer.reading.sources import Source

_COUNTED = r"reviews?|ratings?|responses?|rows?|records?|entries|items?|comments?|bewertungen|отзыв\pL*|件|条"
_COUNT = rf"(?i)[\s:：]*(\d[\d.,]*\s*({_COUNTED})?)?\s*$"  # Nothing, a number, or "10 reviews".
_TOTAL = rf"(?i)^\s*((grand |sub)?totals?|summe|gesamt|totaal|totale|итого|合计|合計){_COUNT}"
_SUMMARY = rf"{_TOTAL}|^\s*(sum|count|average|mean){_COUNT}"
_ONE_CATEGORY = "numbered name taken for a part of one set; --whole-names makes each a category"
_NUMERIC = re.compile(r"\d([\d\W]|[ap]m|utc|[tz])*")
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Rows:
    origin: str  # The file, and the sheet where it has several.
    grid: Grid
    columns: Columns
    key: str | None
    texts: list[pa.Array]
    not_reviews: dict[str, Mask]  # By the reason.
    label: str | None  # From the name of the file, folder or sheet.
    placings: list[Placing]
    placing_of_row: NDArray[np.intp]
    matched: NDArray[np.bool_] | None  # With a catalogue, the rows found in it.

    def position(self, row: int) -> str:
        return Origin(self.origin, self.grid.unit).at(self.grid.numbers[row])

    def count(self, tally: Tally, what: str, which: Mask | NDArray[np.intp]) -> None:
        found = np.arange(len(self.grid.numbers))[which]
        tally.add(what, len(found), map(self.position, found))


class Origin(NamedTuple):
    """A file, sheet or table, and what its rows are counted in: "row", "line", "record" or "review"."""

    name: str
    unit: str

    def at(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


def read_rows(
    source: Source, options: ReadOptions, catalog: Catalog | None, place: Place | None
) -> Iterator[Rows]:
    """`place` stands in for the columns that a table lacks. Without one, all columns are read verbatim."""
    choose, origin = lru_cache(maxsize=1)(lambda names: choose_columns(names, options)), None
    for grid in read_grids(source, wanted_in_reviews(options, all_columns=place is None)):
        previous, origin = origin, f"{source.name}, sheet {grid.sheet}" if grid.sheet else source.name
        key = matched = None
        with located(origin):
            columns = choose(tuple(grid.names))
            if catalog:
                keys = catalog.choose_keys(grid.names)
                key = keys[0]
                placings, codes, matched = catalog.look_up(grid, keys)
            elif columns.domain:
                placings, codes = placings_of(grid, columns.domain, columns.fallback_domain, options)
            else:
                names = (*place.categories, *grid.place.categories) if place else ()
                placings, codes = [parse_placing(names, options)], np.zeros(len(grid.numbers), np.intp)
                if place and (place.lost_number or grid.place.lost_number) and origin != previous:
                    grid = replace(grid, notes=[*grid.notes, (_ONE_CATEGORY, 0)])
        label = (grid.place.label or place.label) if place and options.labels else None
        texts = list(map(grid.strings, columns.text))
        at_top = origin != previous and options.header and grid.format.startswith(("CSV", "TSV", "workbook"))
        further = _further_headers(grid, columns.rating or columns.label, options) if at_top else 0
        not_reviews = _not_reviews(grid, columns, texts[0], further)
        yield Rows(origin, grid, columns, key, texts, not_reviews, label, placings, codes, matched)


def joined(texts: Sequence[pa.Array]) -> pa.Array:
    """Make one review of several columns, such as a title and a body, and end each one's last sentence."""
    if len(texts) == 1:
        return texts[0]
    ended = [pc.replace_substring_regex(text, r"([\pL\pN])\s*$", r"\1.") for text in texts[:-1]]
    space = pa.scalar(" ", pa.large_string())
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(*ended, texts[-1], space))


def _not_reviews(grid: Grid, columns: Columns, text: pa.Array, further: int) -> dict[str, Mask]:
    name, other = columns.text[0], columns.rating or columns.label or columns.text[0]
    if (repeated := as_mask(pc.equal(text, name))).any():
        repeated &= as_mask(pc.equal(grid.strings(other), other))
    if (summed := matches(text, f"^{_COUNT}")).any():
        summed &= matches(grid.strings(grid.table.schema.names[0]), _SUMMARY)
    return {
        "damaged row": np.zeros(len(text), bool) if grid.damaged is None else grid.damaged,
        "repeated header": repeated,
        "further header row": np.arange(len(text)) < further,
        "totals row": matches(text, _TOTAL) | summed,
    }


def _further_headers(grid: Grid, rating: str | None, options: ReadOptions) -> int:
    """Surveys put questions and codes under the header: there, the columns of values hold none."""
    words = {word for scale in parse_scales(options.scale).values() for word in scale.words}
    top = grid.table.slice(0, 50).to_pydict()

    def is_value(name: str, cell: str) -> bool:
        rated = name == rating and (cell in words or captioned_mark(cell).kind != Kind.UNREADABLE)
        return rated or bool(_NUMERIC.fullmatch(cell))

    def filled(cells: list[str]) -> list[str]:
        return [cell for each in cells if (cell := " ".join(each.casefold().split())) not in MISSING]

    later = {name: filled(cells[2:]) for name, cells in top.items()}
    typed = [name for name, cells in later.items() if cells and all(is_value(name, cell) for cell in cells)]

    def is_header(row: int) -> bool:
        cells = [(name, cell) for name in typed for cell in filled([top[name][row]])]
        # One short cell may only be an odd answer, unless a header is above it.
        wordy = len(cells) > 1 - row or any(len(cell.split()) > 2 for _, cell in cells)
        return (wordy or (len(typed) > 2 and not top[grid.names[0]][row])) and not any(
            starmap(is_value, cells)
        )

    if all(cells[1:] and cells[1].startswith('{"') for cells in top.values()):
        return 2
    return is_header(0) + (is_header(0) and is_header(1))
