"""The machinery behind one model's queries. What is slow to make is made on first use."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from connote.arrays import Array
from connote.examples.stored import stored_text
from connote.index import DomainIndex
from connote.methods import method_of
from connote.neighbors import Composed, DomainNeighbors
from connote.overview import overview_of
from connote.queries.domains import Overview
from connote.queries.neighbors import Search
from connote.queries.sentiment import Sentiment
from connote.tables import Tables
from connote.terms import Rankings, WordFigures
from connote.topics.query import Topics
from connote.vocabulary import Vocabulary

if TYPE_CHECKING:
    from connote.examples.query import Examples
    from connote.sentiment import Scorer


class Parts:
    """`indexes` is a snapshot's folder. Without one, each index is built in memory."""

    def __init__(
        self,
        tables: Tables,
        indexes: Path | None = None,
        fingerprint: str | None = None,
        release: Callable[[], object] = lambda: None,
    ) -> None:
        self.tables, self.tree, self.release = tables, tables.taxonomy, release
        method = method_of(tables)
        self.vocabulary, self.vectors, self.figures = (
            Vocabulary(tables),
            method.vectors(tables),
            WordFigures(tables),
        )
        self.rankings = Rankings(tables, self.figures, method)
        if fingerprint:
            self.fingerprint = fingerprint
        self._indexes = indexes
        self._neighbors: dict[int, DomainNeighbors] = {}
        self._composed: Composed = {}
        # The searches share this. It must not refer back here, or closing would wait for the collector.
        self._scorer = cache(partial(_scorer_of, tables))

    @cached_property
    def fingerprint(self) -> str:
        from connote.store.manifest import checksum, describe, fingerprint

        return fingerprint(checksum(describe(self.tables)))

    @property
    def scorer(self) -> "Scorer":
        return self._scorer()

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.tables)

    @cached_property
    def examples(self) -> "Examples":
        from connote.examples.query import Examples

        return Examples(self.tables)

    def mark_topics(self, texts: Sequence[str], nodes: Array, results: list[Sentiment]) -> None:
        from connote.topics.marking import mark_topics

        mark_topics(self.tables, self.topics, self.scorer, texts, nodes, results)

    def overview(self) -> Overview:
        return overview_of(self.tables)

    def sentences_with(self, node: int, words: Sequence[int]) -> list[list[str]]:
        """A few for each word, if the model stores any. Format 1 has snippets instead."""
        if words and stored_text(self.tables.arrays):
            return self.examples.sentences(node, words)
        return [self.figures.examples(node, word) for word in words]

    def neighbors_in(self, node: int) -> DomainNeighbors:
        if node not in self._neighbors:
            tables, folder = self.tables, self._indexes
            index = DomainIndex.read(tables, node, folder) if folder else DomainIndex.build(tables, node)
            self._neighbors[node] = DomainNeighbors(
                tables, self.figures, index, node, self._composed, self._scorer
            )
        return self._neighbors[node]

    def neighbors_against(self, node: int, other: int, words: Sequence[int], k: int) -> list[list[str]]:
        """Each word's neighbours on one side of a comparison, less the other side if that lies inside."""
        near = self.neighbors_in(node)
        if node == 0 or node in self.tree.lineages[other]:
            return near.names_without(other, words, k)
        return [[neighbor["word"] for neighbor in found] for found in near.of_words(words, Search(k))]

    def nodes_named(self, names: Sequence[str | None]) -> Array:
        resolved = {name: self.tree.resolve(name) for name in dict.fromkeys(names)}
        return np.array([resolved[name] for name in names], np.int32)


def _scorer_of(tables: Tables) -> "Scorer":
    from connote.sentiment import Scorer

    return Scorer(tables)
