"""Gives each row its rating or label, on the scale of its file or category."""

from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from connote.errors import InputError
from connote_trainer.reading.categories import Placing
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.ratings import Kind, Ratings
from connote_trainer.reading.report import Tally, located
from connote_trainer.reading.rows import Mask, Rows
from connote_trainer.reading.scales import refuse_lower_half


class Marks:
    def __init__(self, options: ReadOptions, several_sources: bool) -> None:
        self.ratings = Ratings(options)
        self._several_sources = several_sources
        self._owners = [name for name in self.ratings.scales if name]
        self._unused_owners = set(self._owners)
        # The ratings that fell under the scale for all, where that is long enough to hide a shorter one.
        self._wide = "" in self.ratings.scales and self.ratings.scales[""].high >= 4
        self._by_file: dict[str, Counter[float]] = defaultdict(Counter)
        self._by_category: dict[str, Counter[float]] = defaultdict(Counter)
        self._kinds: Counter[Kind] = Counter()  # Of the current table.
        self._unreadable = ""

    def read(self, rows: Rows, keep: Mask, notes: Tally) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """The kind and value of each kept row's mark."""
        column = rows.columns.rating or rows.columns.label
        distinct, codes = rows.grid.distinct([column] if column else [])
        cells = [cell[0] if column else rows.label or "" for cell in distinct]
        others, kept = [cells[code] for code in np.unique(codes[keep])], np.flatnonzero(keep)
        # The category matters only if it may have a scale of its own.
        pairs = (rows.placing_of_row * bool(self._wide or self._owners) * len(cells) + codes)[keep]
        _, firsts, index, counts = np.unique_all(pairs)
        marks = []
        for row, count in zip(kept[firsts].tolist(), counts.tolist(), strict=True):
            cell, categories = cells[codes[row]], _with_ancestors(rows.placings[rows.placing_of_row[row]])
            owner = self._owner(rows.origin, categories)
            whose = owner or (rows.origin if self._several_sources or rows.grid.sheet else "")
            with located(rows.position(row)):
                marks.append(mark := self.ratings.read(cell, column, bool(rows.columns.label), whose, others))
            self._kinds[mark.kind] += count
            if mark.kind == Kind.UNREADABLE and self._kinds[mark.kind] == count:
                self._unreadable = f"{rows.position(row)}: {cell[:60]!r} in column {column!r}"
            if self._wide and mark.kind == Kind.RATING and not owner and not rows.label:
                for group in (self._by_file[rows.origin], *(self._by_category[name] for name in categories)):
                    group[round(mark.value, 2)] += count
        kinds = np.array([mark.kind for mark in marks], np.int8)[index]
        rows.count(notes, "unreadable rating, so kept as unlabeled", kept[kinds == Kind.UNREADABLE])
        return kinds, np.array([mark.value for mark in marks], np.float32)[index]

    def end_table(self) -> None:
        self.ratings.end_table()
        kinds, self._kinds = self._kinds, Counter()
        # Of "Poor", "Good" and "Excellent" only some are label words, and the rest must not go unlabelled.
        if (5 if kinds[Kind.WORD] else 2) * kinds[Kind.UNREADABLE] > kinds.total() - kinds[Kind.NONE]:
            raise InputError(
                f"{self._unreadable} is not a rating on a scale or a label such as 'positive', nor is "
                "much of the column. List its words, worst first, as in --scale Poor,Fair,Good; name another "
                "column with --rating or --label; or pass --no-labels."
            )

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
        file, _, sheet = origin.partition(", sheet ")
        paths = (PurePath(file), *PurePath(file).parents) if self._owners else ()
        for name in self._owners:
            is_category = name.casefold() in map(str.casefold, categories)
            if is_category or name in (origin, sheet) or any(path.match(name) for path in paths):
                self._unused_owners.discard(name)
                return name
        return ""


def _with_ancestors(placing: Placing) -> list[str]:
    return list(dict.fromkeys(name for path in placing for name in accumulate(path, "{} > {}".format)))
