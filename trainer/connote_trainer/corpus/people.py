"""Counts the people who wrote something, so that what only one or two wrote stays out of a model."""

from typing import Any

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote_trainer.team import Ranks

LEAST_PEOPLE = 3
"""Counting stops here, so a thing needs room for only two authors."""


class People:
    """For each of `size` things, such as words or phrases, its distinct authors up to `LEAST_PEOPLE`.

    A narrow `dtype` saves memory, and now and then takes two people for one. So do threads that share a
    table. Both err on the safe side.
    """

    def __init__(self, size: int, dtype: Any = np.uint64) -> None:
        self._met = np.zeros((size, 2), dtype)

    def add(self, things: Array, starts: Array, authors: Array) -> None:
        """Author `r`, from `Corpus.authors`, wrote `things[starts[r]:starts[r + 1]]`. Skip negatives."""
        tags = authors % np.uint64(np.iinfo(self._met.dtype).max) + np.uint64(1)
        _add(self._met, things, starts, tags.astype(self._met.dtype))

    def join(self, ranks: Ranks) -> None:
        """Add the authors that the other processes have met."""
        for met in ranks.gather(self._met):
            if met is not self._met:
                _join(self._met, met)

    @property
    def counts(self) -> Array:
        return _counts(self._met)


@inline
def _meet(met: Array, thing: int, tag: int) -> None:
    """A row goes from (0, 0) to (a, 0) and (a, b), and ends at (a, a) with a third author."""
    first, second = met[thing, 0], met[thing, 1]
    is_new = (first != 0) & (tag != first) & (tag != second)
    met[thing, 0] = first if first else tag
    met[thing, 1] = (first if second else tag) if is_new else second


@kernel
def _add(met: Array, things: Array, starts: Array, tags: Array) -> None:
    for review in range(len(tags)):
        for at in range(np.uint64(starts[review]), np.uint64(starts[review + 1])):
            if things[at] >= 0:
                _meet(met, things[at], tags[review])


@kernel
def _join(met: Array, other: Array) -> None:
    for thing in range(len(met)):
        first, second = other[thing, 0], other[thing, 1]
        if first and first == second:
            met[thing, 0] = met[thing, 1] = first
        elif first:
            _meet(met, thing, first)
            _meet(met, thing, second if second else first)


@kernel
def _counts(met: Array) -> Array:
    counts = np.empty(len(met), np.uint8)
    for thing in range(len(met)):
        first, second = met[thing, 0], met[thing, 1]
        counts[thing] = (first != 0) + (second != 0) + ((second != 0) & (second == first))
    return counts
