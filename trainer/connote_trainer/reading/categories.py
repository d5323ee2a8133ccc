"""Turns category cells into paths, and numbers the paths that occur."""

import html
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, product
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from connote.errors import InputError, LimitExceeded
from connote.text.garbled import repaired
from connote_trainer.reading.formats.json_text import python_literal
from connote_trainer.reading.grids import Grid, as_text
from connote_trainer.reading.options import MAX_DEPTH, MAX_DOMAINS, MAX_LISTINGS, MAX_NAME_LENGTH, ReadOptions
from connote_trainer.reading.ratings import MISSING

CategoryPath = tuple[str, ...]
Placing = tuple[CategoryPath, ...]  # Every category in which one review is listed.
ROOT: Placing = ((),)

# Only with its semicolon: `R&D` and `Bath&reg` are names.
_ENTITY = re.compile(r"&(?:amp;)*#?\w+;")
_BETWEEN_TAGS = r'"?[,;|]"?| / | (?=#\D)|^\{"?|"?\}$'  # PostgreSQL writes `{Pizza,"Wine bars"}`.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


def placings_of(
    grid: Grid, columns: Sequence[str], fallback: str | None, options: ReadOptions
) -> tuple[list[Placing], NDArray[np.intp]]:
    """The distinct placings in a grid, and which one each row has."""
    values, codes = grid.distinct([*columns, fallback] if fallback else columns)
    placings = []
    for cells in values:
        placing = parse_placing(cells[: len(columns)], options)
        placings.append(parse_placing(cells[len(columns) :], options) if placing == ROOT else placing)
    if len(columns) == 1 and not options.tags:
        _refuse_tags([cells[0] for cells in values if ">" not in cells[0]], options.separator)
    return placings, codes


def _refuse_tags(cells: Sequence[str], separator: str) -> None:
    """In a tree, the name that one path starts with is seldom below a name that is below it in another."""
    lists = {cell: names[:20] for cell in cells if len(names := _tags_in(cell, separator)) > 1}
    starts = {
        (first, later): cell for cell, (first, *rest) in lists.items() for later in rest if later != first
    }
    swapped = [
        (cell, starts[each, names[0]])
        for cell, names in lists.items()
        for each in names[1:]
        if (each, names[0]) in starts
    ]
    # Names with commas between them are no path, so there any other order tells.
    alike = {frozenset(names): cell for cell, names in lists.items() if _as_list(cell) is None}
    others = {cell: alike.get(frozenset(names), cell) for cell, names in lists.items()}
    swapped += [(cell, other) for cell, other in others.items() if lists[cell] != lists[other]]
    if 5 * len(dict(swapped)) > len(lists):
        one, other = swapped[0]
        raise InputError(
            f"the categories {one[:100]!r} and {other[:100]!r} have names in different orders, so they are "
            "no paths. Pass --tags to list a review under each name."
        )


def _tags_in(cell: str, separator: str) -> list[str]:
    if (items := _as_list(cell.strip())) is None:
        items = re.split(_BETWEEN_TAGS if separator == ">" else re.escape(separator), cell)
    return [" > ".join(path) for item in items if (path := _split(_name_of(item), ">"))]


def _name_of(item: Any) -> str:
    """An API lists categories as objects, such as `{"alias": "pizza", "title": "Pizza"}`."""
    keys = ("name", "title", "label", "description") if isinstance(item, dict) else ()
    return as_text(next((item[key] for key in keys if key in item), item))


def parse_placing(cells: Sequence[str], options: ReadOptions) -> Placing:
    """Read one cell per level, each a name, a path, a list of names or a list of paths."""
    levels = [paths_in(cell, options.separator) for cell in cells]
    if options.tags and cells:
        levels[-1] = [_split(tag, ">") for tag in _tags_in(cells[-1], options.separator)] or [()]
    if math.prod(map(len, levels)) > MAX_LISTINGS:
        raise LimitExceeded(f"a review is in more categories than the limit of {MAX_LISTINGS}.")
    return deepest(tuple(chain(*parts))[: options.depth] for parts in product(*levels))


def deepest(paths: Iterable[CategoryPath]) -> Placing:
    """Drop a path that another one goes through: its reviews count there already."""
    distinct = set(paths)
    if len(distinct) > 1:
        distinct -= {path[:length] for path in distinct for length in range(min(len(path), MAX_DEPTH))}
    return tuple(sorted(distinct)) or ROOT


def paths_in(cell: str, separator: str) -> list[CategoryPath]:
    items = _as_list(cell.strip())
    if items is None:
        return [_split(cell, separator)]
    parts = [
        tuple(chain(*(_split(_name_of(name), separator) for name in item)))
        if isinstance(item, list)
        else _split(_name_of(item), separator)
        for item in items
    ]
    several = any(isinstance(item, list) for item in items) or all(len(part) > 1 for part in parts)
    return parts if several and parts else [tuple(chain(*parts))]


def _as_list(cell: str) -> list[Any] | None:
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        try:
            # NumPy prints a list without commas, which Python would read as one long name.
            return list(python_literal(re.sub(r"""(['"])\s+(['"])""", r"\1, \2", cell).encode()))
        except ValueError:
            return None


@lru_cache(maxsize=16_384)
def _split(cell: str, separator: str) -> CategoryPath:
    if cell.strip().lower() in MISSING:
        return ()
    cell = _ENTITY.sub(lambda entity: html.unescape(re.sub(r"^&(amp;)+(?=.)", "&", entity[0])), cell)
    cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", repaired(cell)))
    return tuple(filter(None, (" ".join(name.split()) for name in cell.split(separator))))


@dataclass(frozen=True)
class Tree:
    """The sorted paths, and for each placing its slice of `members`, which index them."""

    paths: list[CategoryPath]
    starts: NDArray[np.intp]
    members: NDArray[np.int32]
    ranks: NDArray[np.intp]  # An order of the placings that does not depend on the order of the rows.

    def list_rows(self, placings: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """Given each row's placing, return a row and a path for each of its listings."""
        sizes = self.starts[placings + 1] - self.starts[placings]
        rows = np.repeat(np.arange(len(placings)), sizes)
        within = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
        return rows, self.members[self.starts[placings[rows]] + within]


class Placings:
    """Numbers placings as they are met, and holds them to the limits."""

    def __init__(self) -> None:
        self._numbers: dict[Placing, int] = {}
        self._rows: Counter[CategoryPath] = Counter()

    def number(self, placing: Placing, rows: int) -> int:
        for path in placing:
            if path not in self._rows:
                _check(path, len(self._rows))
            self._rows[path] += rows
        return self._numbers.setdefault(placing, len(self._numbers))

    def settle(self) -> Tree:
        """`books` and `Books` are one category, under the commoner spelling."""
        spellings: Counter[tuple[CategoryPath, str]] = Counter()
        for path, rows in self._rows.items():
            for depth, name in enumerate(path, 1):
                spellings[_folded(path[:depth]), name] += rows
        best: dict[CategoryPath, str] = {}
        for folded, name in sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling)):
            best.setdefault(folded, name)

        def respell(path: CategoryPath) -> CategoryPath:
            return tuple(best[_folded(path[:depth])] for depth in range(1, len(path) + 1))

        respelt = {path: respell(path) for path in self._rows}
        placings = [deepest(respelt[path] for path in placing) for placing in self._numbers]
        paths = sorted({path for placing in placings for path in placing})
        index = {path: number for number, path in enumerate(paths)}
        rank = {placing: number for number, placing in enumerate(sorted(set(placings)))}
        return Tree(
            paths,
            starts=np.cumsum([0, *map(len, placings)]),
            members=np.array([index[path] for placing in placings for path in placing], np.int32),
            ranks=np.array([rank[placing] for placing in placings], np.intp),
        )


def _folded(path: CategoryPath) -> CategoryPath:
    return tuple(unicodedata.normalize("NFKC", name).casefold().rstrip(".。") for name in path)


def _check(path: CategoryPath, paths_so_far: int) -> None:
    check = "Check that --domain names the categories"
    if len(path) > MAX_DEPTH:
        advice = f"{check}, keep fewer levels with --depth, or pass --tags if they are tags."
        raise LimitExceeded(f"a category is {len(path)} levels deep; the limit is {MAX_DEPTH}. {advice}")
    if any(len(name) > MAX_NAME_LENGTH for name in path):
        advice = f"{check}, split a path with --separator, or pass --tags if this is a list of tags."
        raise LimitExceeded(f"a category's name is over the limit of {MAX_NAME_LENGTH} characters. {advice}")
    if paths_so_far >= MAX_DOMAINS:
        advice = f"{check}, keep fewer levels with --depth, or pass --tags if they are tags."
        raise LimitExceeded(f"there are more categories than the limit of {MAX_DOMAINS:,}. {advice}")
