"""The arrays that the analysis adds to a model."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array, WordsByNode

MIN_REVIEWS = 5
"""Below the root, a word needs this many of a node's reviews for anything to be said about it there."""


@dataclass(frozen=True)
class Evidence(WordsByNode):
    """What a node's subtree shows about a word. Each review counts once, however often it uses the word.

    Every column adds up over reviews, so the rest of a parent is the parent less its child.
    """

    prefix = "evidence"
    reviews: Array
    rated: Array
    """Those that use the word to praise or to blame. Many reviews of one product count as fewer."""
    positive: Array
    expected: Array
    """How many would praise if only a review's domain mattered."""
    square: Array
    """The sum of the squared lengths of the reviews' context vectors."""
    context: Array
    """The mean of the reviews' context vectors, in half precision."""


@dataclass(frozen=True)
class Inherited(WordsByNode):
    """A number for each word at the root, and below it for some words. The others take their parent's."""

    value: Array

    def at(self, lineage: list[int], words: Array) -> Array:
        if not lineage:
            return self.value.take(words)
        found, entries = self.find(lineage[-1], words)
        if len(entries) == len(words):
            return self.value.take(entries)
        values = self.at(lineage[:-1], words)
        values[found] = self.value.take(entries)
        return values

    def of(self, lineage: list[int], word: int) -> float:
        """`at` for one word, as a reply gives it."""
        for node in reversed(lineage):
            if (entry := self.entry(node, word)) is not None:
                return round(self.value.item(entry), 4)
        return round(self.value.item(word), 4)


class Commonality(Inherited):
    prefix = "commonality"


class Polarity(Inherited):
    prefix = "polarity"


@dataclass(frozen=True)
class Snippets(WordsByNode):
    """Only in format 1. Entry `e` has a word's snippets, one a line, in UTF-8 from `text[bounds[e]]` on."""

    prefix = "snippets"
    bounds: Array
    text: Array

    def of(self, node: int, word: int) -> list[str]:
        _, entries = self.find(node, np.array([word]))
        if not len(entries):
            return []
        return self.text[self.bounds[entries[0]] : self.bounds[entries[0] + 1]].tobytes().decode().split("\n")
