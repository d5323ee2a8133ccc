"""Stored sentences, and the index of what they mention."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import orjson

from connote.arrays import Array, ArrayGroup

SAMPLED = 3
"""Sentences that a sample keeps for each term and tone."""
TONE_BITS = 5
"""A posting's flags have bit `tone + 1` for each `Tone` that the review's mentions have."""


class Record(NamedTuple):
    """A line of `Records`: a review, in the corpus's shuffled order, with its text masked."""

    label: int
    rating: float | None
    day: int | None
    source: int
    row: int
    sentences: Sequence[str]

    def as_line(self) -> bytes:
        return orjson.dumps(tuple(self))

    @classmethod
    def of_line(cls, line: bytes) -> Self:
        return cls(*orjson.loads(line))


@dataclass(frozen=True)
class Shelf(ArrayGroup):
    """Record `r` mentions subject `s` if `Postings` has `s * len(node) + r`.

    A subject is a term's id, or a topic's id plus the number of terms.
    """

    prefix = "shelf"
    node: Array
    """Of each record."""
    sources: Array
    """A JSON list of what comes before a row's number: "reviews.csv, row"."""


@dataclass(frozen=True)
class SampleTotals(ArrayGroup):
    """Only where the records are a sample: how many reviews those of a node and subject stand for."""

    prefix = "sample"
    key: Array
    """`node * 2 * terms + subject`, in order."""
    totals: Array
    """A column for each tone's bit, and a last one for any tone."""


def stored_text(arrays: Mapping[str, Array]) -> Literal["all", "sample"] | None:
    return "sample" if SampleTotals.is_in(arrays) else "all" if Shelf.is_in(arrays) else None
