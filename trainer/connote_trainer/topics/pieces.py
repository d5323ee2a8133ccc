"""Passes over the corpus a piece at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment import Scorer
from connote.sentiment.opinions import Opinions
from connote.text import Units
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.units import units_of
from connote_trainer.team import Team

Result = TypeVar("Result")

SAMPLE_UNITS = 1 << 23
"""Enough to learn how words are used. The reviews are shuffled, so the first stand for all."""
_UNITS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Piece:
    corpus: Corpus
    reviews: slice

    @cached_property
    def units(self) -> Units:
        return units_of(self.corpus, self.reviews.start, self.reviews.stop)

    @property
    def nodes(self) -> Array:
        return self.corpus.nodes[self.reviews]

    @property
    def first_unit(self) -> int:
        return int(self.corpus.unit_starts[self.reviews.start])

    @property
    def sentence_starts(self) -> Array:
        starts = self.corpus.sentence_starts
        first, stop = starts.searchsorted(self.corpus.unit_starts[[self.reviews.start, self.reviews.stop]])
        return starts[first:stop] - self.first_unit

    def opinions(self, scorer: Scorer) -> Opinions:
        return scorer.opinions(self.units, self.nodes)


def over_pieces(
    corpus: Corpus, work: Callable[[Piece], Result], team: Team, units: float = np.inf
) -> Iterator[Result]:
    """What `work` makes of each piece of the first `units`, in order."""
    starts = corpus.unit_starts
    spans = (span for span in ranges(starts, _UNITS_AT_ONCE, 0, len(corpus)) if starts[span[0]] < units)
    return team.map(lambda span: work(Piece(corpus, slice(*span))), spans)


def with_ancestors(lineages: Array, nodes: Array) -> tuple[Array, Array]:
    """Pair each place in `nodes` with its node and with every node above that."""
    above = np.column_stack([np.zeros_like(nodes), lineages[nodes]]).astype(np.int64)
    own, level = np.nonzero(above >= 0)
    return own, above[own, level]


def find_sorted(table: Array, keys: Array) -> tuple[Array, Array]:
    """Which of `keys` a sorted table has, as a mask, and the places of those."""
    places = table.searchsorted(keys)
    found = np.append(table, -1)[places] == keys
    return found, places[found]


class Quota:
    """Admits only the first few of each kind. The reviews are shuffled, so those are a fair sample."""

    def __init__(self, kinds: int, most: int) -> None:
        self._room = np.full(kinds, most, np.int32)

    def admits(self, kinds: Array) -> Array:
        return _admit(self._room, kinds)


@kernel
def _admit(room: Array, kinds: Array) -> Array:
    admitted = np.empty(len(kinds), np.bool_)
    for at, kind in enumerate(kinds):
        admitted[at] = room[kind] > 0
        room[kind] -= admitted[at]
    return admitted
