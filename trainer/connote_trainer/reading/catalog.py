"""Looks up each review's categories in a product catalogue."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, takewhile

import numpy as np
from numpy.typing import NDArray

from connote.errors import InputError
from connote_trainer.reading.categories import ROOT, Placing, deepest, paths_in, placings_of
from connote_trainer.reading.columns import (
    KEYS,
    SELLING_POINTS,
    choose_domain,
    listing,
    named,
    plain_name,
    wanted_in_catalog,
    wanted_in_reviews,
)
from connote_trainer.reading.finding import find_files
from connote_trainer.reading.fingerprints import clean_ids, hash_ids
from connote_trainer.reading.formats import read_grids
from connote_trainer.reading.grids import Grid
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.report import located
from connote_trainer.reading.sources import File, Source

_LONGEST_NAME = 100


@dataclass(frozen=True)
class _Index:
    """Twelve bytes a product: the sorted hashes of the keys, and the number of each one's placing."""

    keys: NDArray[np.uint64]
    numbers: NDArray[np.int32]
    placings: list[Placing]


class Catalog:
    def __init__(self, options: ReadOptions) -> None:
        assert options.catalog
        self._options = options
        self._wanted = wanted_in_catalog(options)
        self.sources, _ = find_files([options.catalog])
        self._indexes: dict[str, _Index] = {}
        self.domain: tuple[str, ...] = ()
        self.example_key = ""
        self.damaged = 0
        grids = (grid for source in self.sources for grid in read_grids(source, self._wanted))
        if not (first := next(grids, None)):
            raise InputError(f"The catalogue {options.catalog} has no rows.")
        sheets = [grid.names for grid in takewhile(lambda grid: grid.sheet, grids)] if first.sheet else []
        self._names = list(dict.fromkeys(chain(first.names, *sheets)))

    def is_all_of(self, source: Source) -> bool:
        """A folder of reviews often holds its catalogue too, but a workbook may have a sheet of each."""
        own = ((each.path.resolve(), each.member) for each in self.sources)
        if not isinstance(source, File) or (source.path.resolve(), source.member) not in own:
            return False
        wanted = wanted_in_reviews(self._options)
        with suppress(InputError):
            for grid in islice(read_grids(source, wanted), 1):
                return set(grid.names) <= set(self._names) or not any(map(wanted.essential, grid.names))
        return True

    def choose_keys(self, names: Sequence[str]) -> tuple[str, str]:
        """The column of the reviews and the column of the catalogue that hold the same product ids."""
        if key := self._options.key:
            ours, _, theirs = key.partition("=")
            return named(names, ours, "--key"), named(self._names, theirs or ours, "The catalogue's --key")
        in_reviews = {plain_name(name): name for name in names}
        in_catalog = {plain_name(name): name for name in self._names}
        # A review's own `id` is not a product's.
        ours_usual = [key for key in KEYS if key in in_reviews and key != "id"]
        theirs_usual = [key for key in KEYS if key in in_catalog]
        if shared := [key for key in ours_usual if key in theirs_usual]:
            return in_reviews[shared[0]], in_catalog[shared[0]]
        if len(ours_usual) == len(theirs_usual) == 1:
            return in_reviews[ours_usual[0]], in_catalog[theirs_usual[0]]
        raise InputError(
            f"cannot tell which column joins the reviews ({listing(names)}) to the catalogue "
            f"({listing(self._names)}). Name it with --key COLUMN or --key REVIEWS_COLUMN=CATALOGUE_COLUMN."
        )

    def look_up(
        self, grid: Grid, keys: tuple[str, str]
    ) -> tuple[list[Placing], NDArray[np.intp], NDArray[np.bool_]]:
        """The distinct placings of a grid, which one each row has, and which rows are in the catalogue."""
        if keys[1] not in self._indexes:
            self._indexes[keys[1]] = self._load(keys[1])
        index = self._indexes[keys[1]]
        hashes = _hashes(grid, keys[0])
        at = np.searchsorted(index.keys, hashes).clip(max=len(index.keys) - 1)
        matched = index.keys[at] == hashes
        numbers, codes = np.unique(np.where(matched, index.numbers[at], 0), return_inverse=True)
        return [index.placings[number] for number in numbers], codes, matched

    def _load(self, key: str) -> _Index:
        numbering: dict[Placing, int] = {ROOT: 0}
        hashes, numbers = [np.empty(0, np.uint64)], [np.empty(0, np.int32)]
        for source in self.sources:
            for grid in read_grids(source, self._wanted):
                if grid.sheet and plain_name(key) not in map(plain_name, grid.names):
                    continue
                with located(f"in the catalogue {source.name}"):
                    column = named(grid.names, key, "--key")
                    placings, codes = self._placings(grid)
                found = [numbering.setdefault(each, len(numbering)) for each in placings]
                usable = (ids := _hashes(grid, column)) != 0
                if grid.damaged is not None:
                    usable &= ~grid.damaged
                    self.damaged += int(grid.damaged.sum())
                hashes.append(ids[usable])
                numbers.append(np.array(found, np.int32)[codes[usable]])
                if usable.any():
                    self.example_key = grid.strings(column)[int(usable.argmax())].as_py()
        if not self.example_key:
            raise InputError(f"the catalogue has no products with a value in {key!r}.")
        return _merge_repeats(np.concatenate(hashes), np.concatenate(numbers), numbering)

    def _placings(self, grid: Grid) -> tuple[list[Placing], NDArray[np.intp]]:
        self.domain, fallback = choose_domain(grid.names, self._options)
        if not self.domain:
            raise InputError(f"no categories among {listing(grid.names)}. Name them with --domain.")
        placings, codes = placings_of(grid, self.domain, fallback, self._options)
        if SELLING_POINTS not in grid.names:
            return [_without_points(placing, "") for placing in placings], codes
        rows = zip(codes, grid.strings(SELLING_POINTS).to_pylist(), strict=True)
        return [_without_points(placings[code], points) for code, points in rows], np.arange(len(codes))


def _merge_repeats(
    keys: NDArray[np.uint64], numbers: NDArray[np.int32], numbering: dict[Placing, int]
) -> _Index:
    """A product with several rows is in the categories of them all."""
    order = np.argsort(keys)
    keys, numbers = keys[order], numbers[order]
    placings = list(numbering)
    differing = (keys[1:] == keys[:-1]) & (numbers[1:] != numbers[:-1])
    for key in np.unique(keys[1:][differing]):
        rows = slice(np.searchsorted(keys, key), np.searchsorted(keys, key, "right"))
        merged = deepest(path for number in numbers[rows] for path in placings[number])
        numbers[rows] = numbering.setdefault(merged, len(numbering))
    return _Index(keys, numbers, list(numbering))


def _without_points(placing: Placing, cell: str) -> Placing:
    """Amazon's paths run on into selling points, of which the long ones are not always listed as such."""
    points = {point for path in paths_in(cell, ">") for point in path} - {path[0] for path in placing if path}
    return deepest(
        tuple(takewhile(lambda name: len(name) <= _LONGEST_NAME and name not in points, path))
        for path in placing
    )


def _hashes(grid: Grid, column: str) -> NDArray[np.uint64]:
    return hash_ids(clean_ids(grid.strings(column)))
