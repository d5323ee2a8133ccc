"""The two sides of a comparison, over one list of words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from connote.arrays import Array
from connote.tables import Tables, Usage
from connote.terms.stored import MIN_REVIEWS, Evidence


@dataclass(frozen=True)
class Side:
    """A node's reviews, less those of the other side when that lies inside it."""

    tables: Tables
    node: int
    without: int | None
    words: Array

    @classmethod
    def of(cls, tables: Tables, node: int, other: int, words: Array) -> "Side":
        inside = node == 0 or node in tables.taxonomy.lineages[other]
        return cls(tables, node, other if inside else None, words)

    @cached_property
    def _signed(self) -> list[tuple[int, int]]:
        return [(1, self.node)] + ([] if self.without is None else [(-1, self.without)])

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence.read(self.tables.arrays)

    @cached_property
    def _usage(self) -> Usage:
        return Usage.read(self.tables.arrays)

    @cached_property
    def _found(self) -> dict[int, tuple[Array, Array]]:
        return {node: self._evidence.find(node, self.words) for _, node in self._signed}

    def _total(self, column: Array) -> Array:
        total = np.zeros(len(self.words))
        for sign, node in self._signed:
            found, entries = self._found[node]
            total[found] += sign * column[entries]
        return total

    @cached_property
    def size(self) -> int:
        """In reviews."""
        return sum(sign * self.tables.taxonomy[node].reviews for sign, node in self._signed)

    @cached_property
    def tokens(self) -> int:
        usage = self._usage
        return sum(sign * int(usage.count[usage.span(node)].sum()) for sign, node in self._signed)

    @cached_property
    def counts(self) -> Array:
        return np.sum([sign * self._usage.counts(node, self.words) for sign, node in self._signed], axis=0)

    @cached_property
    def reviews(self) -> Array:
        return self._total(self._evidence.reviews)

    @cached_property
    def mentions(self) -> Array:
        """`reviews`, with the word's count standing in where it is too rare to be listed."""
        listed, _ = self._found[self.node]
        return np.where(listed, self.reviews, np.minimum(self.counts, MIN_REVIEWS - 1))

    @cached_property
    def rated(self) -> Array:
        return self._total(self._evidence.rated)

    @cached_property
    def positive(self) -> Array:
        return self._total(self._evidence.positive)

    @cached_property
    def expected(self) -> Array:
        return self._total(self._evidence.expected)

    @cached_property
    def square(self) -> Array:
        return self._total(self._evidence.square)

    def contexts(self, chosen: Array) -> Array:
        """The mean context of the chosen words, which must all be in some of the side's reviews."""
        evidence, words = self._evidence, self.words[chosen]
        total = np.zeros((len(words), evidence.context.shape[1]), np.float32)
        for sign, node in self._signed:
            weights = sign * evidence.lookup(evidence.reviews, node, words) / self.reviews[chosen]
            total += weights[:, None].astype(np.float32) * evidence.lookup(evidence.context, node, words)
        return total


def sides(tables: Tables, node: int, other: int, words: Array) -> tuple[Side, Side]:
    return Side.of(tables, node, other, words), Side.of(tables, other, node, words)
