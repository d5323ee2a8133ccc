"""The arrays that topics add to a model. A topic goes by the id of its commonest term."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from connote.arrays import Array, ArrayGroup, WordsByNode

REVIEWS, PRAISE, COMPLAINTS = range(3)
"""The columns of every table of counts. A review that praises a topic and complains of it is in all three."""
NO_TOPIC = -1
LEAST_PEOPLE = 5
"""A topic is listed, and a phrase stored, only if this many people share it."""


@dataclass(frozen=True)
class Grouping(ArrayGroup):
    """The terms that belong to a topic, and the topic of each."""

    prefix = "grouping"
    term: Array
    topic: Array

    def by_term(self, terms: int) -> Array:
        topics = np.full(terms, NO_TOPIC, np.int32)
        topics[self.term] = self.topic
        return topics


@dataclass(frozen=True)
class TopicCounts(WordsByNode):
    """Each topic that a node's subtree mentions. Counts add up, so the rest of a parent is a subtraction."""

    prefix = "topics"
    counts: Array
    name: Array
    """The term that the domain mostly calls it by, or `NO_TOPIC` where reviewers there do not judge it."""


@dataclass(frozen=True)
class Runs(ArrayGroup):
    """Owner `o` has rows `start[o]:start[o + 1]` of the other fields."""

    start: Array

    @staticmethod
    def starts(owners: Array, size: int) -> Array:
        return compact(owners.searchsorted(np.arange(size + 1)))

    def span(self, owner: int) -> slice:
        return slice(int(self.start[owner]), int(self.start[owner + 1]))


@dataclass(frozen=True)
class Monthly(Runs):
    """Counts for the months that have any, in order. Month 0 is January 1970."""

    month: Array
    counts: Array

    def binned(self, owners: Array, edges: Array) -> Array:
        """Each owner's sums before the first of some months, between each two, and from the last on."""
        sums = np.zeros((len(owners), len(edges) + 1, self.counts.shape[1]), np.int64)
        for own, span in zip(sums, map(self.span, owners.tolist()), strict=True):
            np.add.at(own, edges.searchsorted(self.month[span], "right"), self.counts[span])
        return sums


class Trends(Monthly):
    """For each entry of `TopicCounts`."""

    prefix = "trends"


class Volumes(Monthly):
    """For each node, in one column: its dated reviews."""

    prefix = "volumes"


@dataclass(frozen=True)
class Reasons(Runs):
    """The phrases of each entry of `TopicCounts`, best first."""

    prefix = "reasons"
    column: Array
    """`PRAISE` or `COMPLAINTS`."""
    reviews: Array
    bounds: Array
    text: Array
    """UTF-8. Row `r` is `text[bounds[r]:bounds[r + 1]]`."""

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, int, str]], entries: int) -> Self:
        """From (entry, column, reviews, text), sorted by entry."""
        entry, column, reviews = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3).T
        texts = [row[3].encode() for row in rows]
        bounds, text = np.cumsum([0, *map(len, texts)]), np.frombuffer(b"".join(texts), np.uint8)
        return cls(cls.starts(entry, entries), compact(column), compact(reviews), compact(bounds), text)

    def phrase(self, row: int) -> str:
        return self.text[self.bounds[row] : self.bounds[row + 1]].tobytes().decode()


def compact(numbers: Array) -> Array:
    """Whole numbers from zero up, in the narrowest type that holds them. Widen them before any arithmetic."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))
