"""Answers what a domain's reviewers discuss, praise and complain about, from the stored counts."""

from functools import cached_property
from typing import get_args

import numpy as np

from connote.arrays import Array
from connote.errors import InputError, Unsupported
from connote.queries.topics import Counts, Period, Point, Topic, TopicKind, TopicList, TopicPhrase
from connote.tables import Tables, Usage
from connote.taxonomy import ROOT
from connote.terms.statistics import Shifts
from connote.topics.months import parse_month, period_name
from connote.topics.ranking import beyond_usual, more_often
from connote.topics.stored import (
    COMPLAINTS,
    NO_TOPIC,
    PRAISE,
    REVIEWS,
    Grouping,
    Reasons,
    TopicCounts,
    Trends,
    Volumes,
)

_COLUMNS = {"discussed": REVIEWS, "praise": PRAISE, "complaints": COMPLAINTS, "rising": COMPLAINTS}
_HABITS = {REVIEWS: "mentioned", PRAISE: "praised", COMPLAINTS: "complained about"}
_MOST_MONTHS = 36
"""A longer trend is by quarter, unless months are asked for."""

Side = tuple[int, Array]
"""A number of reviews, and a row of counts for each topic."""


class Topics:
    def __init__(self, tables: Tables) -> None:
        arrays = tables.arrays
        if not TopicCounts.is_in(arrays):
            raise Unsupported(
                "This model has no topics. Train it again with this release and the joint method."
            )
        self._tables, self._usage, self._grouping = tables, Usage.read(arrays), Grouping.read(arrays)
        self._table, self._reasons = TopicCounts.read(arrays), Reasons.read(arrays)
        self._trends, self._volumes = Trends.read(arrays), Volumes.read(arrays)

    @property
    def is_dated(self) -> bool:
        return len(self._volumes.month) > 0

    @cached_property
    def is_judged(self) -> bool:
        return bool(self._table.counts[self._table.span(ROOT), PRAISE:].any())

    @property
    def kinds(self) -> list[TopicKind]:
        """The rankings that this model can give."""
        able = True, self.is_judged, self.is_judged, self.is_judged and self.is_dated
        return [kind for kind, can in zip(get_args(TopicKind), able, strict=True) if can]

    @cached_property
    def of_term(self) -> Array:
        return self._grouping.by_term(len(self._tables.words))

    def require_dates(self) -> None:
        if not self.is_dated:
            raise Unsupported(
                "This model's reviews had no dates. Name their column with --date when you train."
            )

    def names(self, node: int, topics: Array) -> Array:
        """The term that the domain calls each topic by, or `NO_TOPIC` where it does not list the topic."""
        return self._table.lookup(self._table.name, node, topics, NO_TOPIC)

    def named(self, node: int, term: int) -> int | None:
        """The topic that the domain lists under this name."""
        topic = self.of_term[[term]]
        return int(topic[0]) if self.names(node, topic)[0] == term else None

    def words(self, node: int, topic: int) -> list[str]:
        """The topic's terms that the domain uses, commonest first."""
        terms = self._grouping.term[self._grouping.topic == topic]
        uses = self._usage.counts(node, terms).astype(np.int64)
        return [self._tables.words[terms[place]] for place in np.argsort(-uses, kind="stable") if uses[place]]

    def rank(
        self, node: int, kind: TopicKind, k: int, other: int | None, since: str | None, period: Period | None
    ) -> TopicList:
        self._check(node, kind, other, since)
        span, column = self._table.span(node), _COLUMNS[kind]
        entries = span.start + np.flatnonzero(self._table.name[span] != NO_TOPIC)
        size, counts = self._side(node, other, entries)
        sides, first_month = dict[str, Side](), None
        if kind == "rising":
            first_month = self._last_quarter() if since is None else parse_month(since, "since")
            sides["recent"], sides["earlier"] = self._split(node, entries, first_month)
            shifts, note = _compare(
                sides["recent"], sides["earlier"], column, f"since {period_name(first_month)}"
            )
        elif other is not None:
            sides["against"] = self._side(other, node, entries)
            shifts, note = _compare((size, counts), sides["against"], column, "here")
        elif kind == "discussed":
            shifts, note = Shifts(counts[:, REVIEWS], counts[:, REVIEWS] > 0), ""
        else:
            shifts = beyond_usual(*counts.T[[column, PRAISE + COMPLAINTS - column, REVIEWS]])
            note = f"No topic is {_HABITS[column]} more than is usual in these {size:,} reviews."
        if not len(entries):
            note = f"These {size:,} reviews judge nothing often enough for it to be a topic."

        listed = np.flatnonzero(shifts.listed)
        order = listed[np.argsort(-shifts.score[listed], kind="stable")][:k]
        period = self._period(node, period)
        trends = self._trends_of(node, entries[order], period) if period else [[] for _ in order]
        usual = (counts.sum(axis=0) / max(counts[:, REVIEWS].sum(), 1)).round(4).tolist()

        def of_side(name: str, place: int) -> Counts | None:
            return self._counts(sides[name][0], sides[name][1][place].tolist()) if name in sides else None

        def describe(place: int, trend: list[Point]) -> Topic:
            entry, own = entries[place], self._counts(size, counts[place].tolist())
            return {
                "topic": self._tables.words[self._table.name[entry]],
                "words": self.words(node, self._table.word[entry]),
                "reviews": own["reviews"],
                "praise": own["praise"],
                "complaints": own["complaints"],
                "score": round(float(shifts.score[place]), 4),
                "phrases": self._phrases(entry, column),
                "trend": trend,
                "against": of_side("against", place),
                "recent": of_side("recent", place),
                "earlier": of_side("earlier", place),
            }

        return {
            "kind": kind,
            "reviews": size,
            "usual": {"praise": usual[PRAISE], "complaints": usual[COMPLAINTS]} if self.is_judged else None,
            "against": None if other is None else self._tables.taxonomy[other].name,
            "since": None if first_month is None else period_name(first_month),
            "period": period,
            "note": None if len(order) else note,
            "results": list(map(describe, order.tolist(), trends)),
        }

    def _check(self, node: int, kind: TopicKind, other: int | None, since: str | None) -> None:
        if kind != "discussed" and not self.is_judged:
            raise Unsupported("This model has no sentiment. Train it with --rating or --label.", param="kind")
        if kind == "rising":
            self.require_dates()
        if since is not None and kind != "rising":
            raise InputError("Only the kind `rising` takes a date.", param="since")
        if other is not None and kind == "rising":
            raise InputError("The kind `rising` compares a domain with its own past only.", param="against")
        if other == node:
            name = self._tables.taxonomy[node].name
            raise InputError(
                f"Both names stand for {name!r}. Compare it with another domain.", param="against"
            )

    def _side(self, node: int, other: int | None, entries: Array) -> Side:
        """A node's reviews, less those of the other side when that lies inside it."""
        tree, topics = self._tables.taxonomy, self._table.word[entries]
        size, counts = (
            tree[node].reviews,
            self._table.lookup(self._table.counts, node, topics).astype(np.int64),
        )
        if other is not None and node in (ROOT, *tree.lineages[other]):
            return size - tree[other].reviews, counts - self._side(other, None, entries)[1]
        return size, counts

    def _last_quarter(self) -> int:
        """The first of the last three months that have reviews, leaving at least one before it."""
        months = self._volumes.month[self._volumes.span(ROOT)]
        return int(months[min(max(len(months) - 3, 1), len(months) - 1)])

    def _split(self, node: int, entries: Array, first_month: int) -> list[Side]:
        """The dated reviews from a month on, and those before it."""
        sizes = self._volumes.binned(np.array([node]), np.array([first_month]))[0, :, 0].tolist()
        counts = self._trends.binned(entries, np.array([first_month]))
        return [(sizes[1], counts[:, 1]), (sizes[0], counts[:, 0])]

    def _period(self, node: int, asked: Period | None) -> Period | None:
        months = self._volumes.month[self._volumes.span(node)]
        if not len(months):
            return None
        return asked or ("month" if int(months[-1]) - int(months[0]) < _MOST_MONTHS else "quarter")

    def _trends_of(self, node: int, entries: Array, period: Period) -> list[list[Point]]:
        length = 1 if period == "month" else 3
        firsts = np.unique(self._volumes.month[self._volumes.span(node)] // length * length)
        names = [period_name(month, length) for month in firsts.tolist()]
        sizes = self._volumes.binned(np.array([node]), firsts[1:])[0, :, 0].tolist()
        return [
            [
                {"period": name, **self._counts(size, row)}
                for name, size, row in zip(names, sizes, rows, strict=True)
            ]
            for rows in self._trends.binned(entries, firsts[1:]).tolist()
        ]

    def _counts(self, size: int, row: list[int]) -> Counts:
        praise, complaints = row[PRAISE:] if self.is_judged else (None, None)
        return {"total": size, "reviews": row[REVIEWS], "praise": praise, "complaints": complaints}

    def _phrases(self, entry: int, column: int) -> list[TopicPhrase]:
        reasons, span = self._reasons, self._reasons.span(entry)
        return [
            {
                "text": reasons.phrase(row),
                "tone": "positive" if reasons.column[row] == PRAISE else "negative",
                "reviews": int(reasons.reviews[row]),
            }
            for row in range(span.start, span.stop)
            if column in (REVIEWS, reasons.column[row])
        ]


def _compare(one: Side, other: Side, column: int, where: str) -> tuple[Shifts, str]:
    """The test, and what to say if nothing passes it."""
    (size, counts), (other_size, other_counts) = one, other
    note = (
        f"No topic is {_HABITS[column]} more {where} than chance would explain, "
        f"in {size:,} reviews against {other_size:,}."
    )
    return more_often(counts[:, column], size, other_counts[:, column], other_size), note
