"""Finds the records inside JSON: in a wrapper, under each of many parents, or in one of pandas' layouts."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from connote.errors import InputError, LimitExceeded
from connote_trainer.reading.formats.records import record_grids
from connote_trainer.reading.grids import PARENT, Grid, Wanted

_SAMPLE = 100
Route = tuple[str | None, ...]  # Each step is a field's name, or None for every member.
Numbered = Iterator[tuple[int, Any]]


class Long:
    """A list or object that is kept on disk."""

    def __init__(self, path: Path, is_object: bool) -> None:
        self.path, self.is_object = path, is_object

    def items(self) -> Iterator[tuple[Any, Any]]:
        with self.path.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)

    def __repr__(self) -> str:
        raise LimitExceeded("a field of one record holds megabytes of JSON, which is over the limit.")


def nested_grids(values: Numbered, format: str, unit: str, wanted: Wanted) -> Iterator[Grid]:
    route, values, notes = _route_to_records(values, wanted)
    if route:
        unit, values = "record", enumerate((each for _, top in values for each in _follow(route, top, {})), 1)
    for grid in record_grids(values, format, unit, wanted):
        yield replace(grid, notes=[(note, 0) for note in notes])
        notes = []


def _route_to_records(values: Numbered, wanted: Wanted) -> tuple[Route, Numbered, list[str]]:
    """Choose, from the first values, the way to the most records. Also return the values, and any notes."""

    def has_text(value: Any) -> bool:
        return any(map(wanted.essential, _plain_fields(value)))

    head: list[tuple[int, Any]] = []
    routes: Counter[Route] = Counter()
    while len(head) < 2 or (len(head) < _SAMPLE and routes.total() < _SAMPLE):
        if not (numbered := next(values, None)):
            break
        head.append(numbered)
        routes += _routes(numbered[1], has_text, alone=False)
    if len(head) == 1:
        document = head[0][1]
        routes = _routes(document, has_text, alone=True)
        if not routes and (rows := _pandas_rows(document)):
            return (None,), iter([(1, rows)]), []
        # With no text anywhere, the fields to show the user are those of the most numerous objects.
        routes = routes or _routes(document, _is_object, alone=True)

    def is_rated(value: Any) -> bool:
        return has_text(value) and any(map(wanted.is_rating, _plain_fields(value)))

    rated = {route for _, value in head for route in _routes(value, is_rated, alone=len(head) == 1)}

    def displaces(inner: Route, outer: Route) -> bool:
        """A product's `user_reviews` do, and a review's few `previous_reviews` do not."""
        return routes[inner] >= routes[outer] or (inner in rated and outer not in rated)

    def merit(route: Route) -> tuple[bool, int, int]:
        by_name = any(
            wanted.essential(step) or (names_reviews(step) and displaces(route, route[:at]))
            for at, step in enumerate(route)
            if step
        )
        return None in route and by_name, routes[route], -len(route)

    best = max(routes, key=merit, default=())
    if len(head) == 1:
        _trim_wrapper(head[0][1], best, wanted)
    notes = [
        f"both {route[-2]!r} and the records around it hold text; "
        f"only {'that list was' if route == best else 'those records were'} read"
        for route in routes
        if route[1:] and names_reviews(route[-2]) and routes[route[:-2]] > 1 and best in (route, route[:-2])
    ]
    return best, chain(head, values), notes


def _trim_wrapper(value: Any, route: Route, wanted: Wanted) -> None:
    """A page number or a count says nothing about a review, and should not become a column."""
    if route and route[0] is not None and isinstance(value, dict):
        for name in value.keys() - {route[0]}:
            if not any(map(wanted.known, [f"{PARENT}{name}", *_plain_fields({name: value[name]}, PARENT)])):
                del value[name]
        _trim_wrapper(value.get(route[0]), route[1:], wanted)


def _follow(route: Route, value: Any, around: dict[str, Any]) -> Iterator[Any]:
    """Yield the records at the end of a route, each with the fields of the objects around it."""
    if not route or value is None:
        yield value | around if isinstance(value, dict) else value
    elif route[0] is None:
        for key, member in _members(value):
            if not _is_object(value):
                yield from _follow(route[1:], member, around)
            elif not _is_plain(member):  # As in `{"Books": [...], "Toys": [...]}`.
                yield from _follow(route[1:], member, around | ({f"{PARENT}key": key} if route[1:] else {}))
    elif _is_object(value):
        fields = {PARENT + str(name): field for name, field in _members(value)}
        if inner := fields.pop(PARENT + route[0], None):
            short = {name: field for name, field in fields.items() if not isinstance(field, Long)}
            yield from _follow(route[1:], _as_records(route[0], inner), around | short)


def _routes(value: Any, is_record: Callable[[Any], bool], alone: bool) -> Counter[Route]:
    """Count records by route. Of one record among many, only the reviews count, and not the replies."""
    found: Counter[Route] = Counter({(): 1} if is_record(value) else {})
    named = _is_object(value)
    members = ((key, each) for key, each in islice(_members(value), _SAMPLE) if not _is_plain(each))
    below = {
        key: _routes(each if alone else _as_records(key, each), is_record, alone and named)
        for key, each in members
        if alone or not found or names_reviews(key)
    }
    for key, routes in below.items():
        for route, records in routes.items():
            # An object keyed by id is a list in all but name.
            alike = 2 * sum(route in other for other in below.values()) > max(len(below), 2)
            found[(str(key) if named and not (alike and not names_reviews(key)) else None, *route)] += records
    return found


def _as_records(key: Any, value: Any) -> Any:
    """A list of reviews may hold bare texts."""
    if names_reviews(key) and not (_is_plain(value) or _is_object(value)):
        return ({key: each} if isinstance(each, str) else each for _, each in _members(value))
    return value


def _pandas_rows(document: Any) -> Iterator[dict[str, Any]] | None:
    """Rows from `{"columns": [...], "data": [[...]]}`, or from a list or object for each column."""
    fields = dict(islice(_members(document), 10 * _SAMPLE))
    if isinstance(fields.get("columns"), list) and "data" in fields:
        names = list(map(str, fields["columns"]))
        rows = (row if isinstance(row, list) else [] for _, row in _members(fields["data"]))
        return (dict(zip(names, row, strict=False)) for row in rows)
    firsts = [first for field in fields.values() for first in islice(_members(field), 1)]
    if len({key for key, _ in firsts}) != 1 or all(_is_object(cell) for _, cell in firsts):
        return None
    columns = {name: _members(field) for name, field in fields.items() if not _is_plain(field)}

    def row(cells: tuple[Any, ...]) -> dict[str, Any]:
        if len({key for key, _ in cells}) > 1:
            raise InputError("the JSON holds columns that do not have the same rows.")
        return fields | {name: cell for name, (_, cell) in zip(columns, cells, strict=True)}

    return map(row, zip_longest(*columns.values(), fillvalue=(None, None)))


def _plain_fields(value: Any, prefix: str = "") -> Iterator[str]:
    """The dotted names of an object's texts and numbers."""
    for name, field in islice(value.items(), 10 * _SAMPLE) if isinstance(value, dict) else ():
        yield from [f"{prefix}{name}"] if _is_plain(field) else _plain_fields(field, f"{prefix}{name}.")


def _members(value: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, dict | Long):
        return value.items()
    return () if _is_plain(value) else enumerate(value)


def names_reviews(key: Any) -> bool:
    return str(key).lower().endswith("reviews")


def _is_plain(value: Any) -> bool:
    return not isinstance(value, dict | list | Long | Iterator)


def _is_object(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, Long) and value.is_object)
