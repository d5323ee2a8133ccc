"""Gives each row its rating or label, on the scale of its file or category."""

from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from connote.errors import ConnoteError, InputError
from connote_trainer.reading.categories import Placing
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.ratings import Kind, Ratings
from connote_trainer.reading.rows import Mask, Rows, located
from connote_trainer.reading.scales import refuse_lower_half


class Marks:
    def __init__(self, options: ReadOptions, several_sources: bool) -> None:
        self.ratings = Ratings(options)
        self._several_sources = several_sources
        self._owners = [name for name in self.ratings.scales if name]
        self._unused_owners = set(self._owners)
        # The ratings that fell under the scale for all, where that is long enough to hide a shorter one.
        self._wide = "" in self.ratings.scales and self.ratings.scales[""].high >= 10
        self._by_file: dict[str, Counter[float]] = defaultdict(Counter)
        self._by_category: dict[str, Counter[float]] = defaultdict(Counter)

    def read(self, rows: Rows, keep: Mask) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """The kind and value of each row's mark."""
        column = rows.columns.rating or rows.columns.label
        kinds, values = np.zeros(len(keep), np.int8), np.full(len(keep), np.nan, np.float32)
        cells, codes = (
            rows.grid.distinct([column]) if column else ([(rows.label or "",)], np.zeros_like(keep, int))
        )
        others = [cells[code][0] for code in np.unique(codes[keep])]
        # The category matters only if it may have a scale of its own.
        placings = rows.placing_of_row * bool(self._wide or self._owners)
        pairs, index, counts = np.unique(
            (placings * len(cells) + codes)[keep], return_inverse=True, return_counts=True
        )
        marks = []
        for number, (pair, count) in enumerate(zip(pairs.tolist(), counts.tolist(), strict=True)):
            categories = _with_ancestors(rows.placings[pair // len(cells)])
            owner = self._owner(rows.origin, categories)
            whose = owner or (rows.origin if self._several_sources or rows.grid.sheet else "")
            try:
                mark = self.ratings.read(
                    cells[pair % len(cells)][0], column or "", bool(rows.columns.label), whose, others
                )
            except ConnoteError:
                with located(rows.position(int(np.flatnonzero(keep)[(index == number).argmax()]))):
                    raise
            marks.append(mark)
            if self._wide and mark.kind == Kind.RATING and not owner and not rows.label:
                for group in (self._by_file[rows.origin], *(self._by_category[name] for name in categories)):
                    group[round(mark.value, 2)] += count
        kinds[keep] = np.array([mark.kind for mark in marks])[index]
        values[keep] = np.array([mark.value for mark in marks])[index]
        return kinds, values

    def finish(self) -> None:
        if self._unused_owners:
            raise InputError(
                f"--scale names {min(self._unused_owners)!r}, which is no file or category with ratings."
            )
        if self._wide:
            refuse_lower_half(self.ratings.scales[""], self._by_file, are_files=True)
            refuse_lower_half(self.ratings.scales[""], self._by_category, are_files=False)

    def _owner(self, origin: str, categories: list[str]) -> str:
        """The name in `--scale NAME=1-5` that a row falls under: a category, or a file's name or pattern."""
        folded = [name.casefold() for name in categories]
        path, _, sheet = origin.partition(", sheet ")
        file = PurePath(path)
        for name in self._owners:
            if (
                name in (origin, sheet)
                or name.casefold() in folded
                or any(each.match(name) for each in (file, *file.parents))
            ):
                self._unused_owners.discard(name)
                return name
        return ""


def _with_ancestors(placing: Placing) -> list[str]:
    return list(dict.fromkeys(name for path in placing for name in accumulate(path, "{} > {}".format)))
