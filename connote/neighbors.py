"""Nearest words in one domain."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from connote.arrays import Array
from connote.errors import Unsupported
from connote.index import open_index
from connote.limits import MAX_NEIGHBORS, check_choice, check_range
from connote.tables import Tables, Usage, unit_length
from connote.terms import Terms
from connote.vectors import Vectors

Metric = Literal["cosine", "euclidean"]
Scope = Literal["domain", "all"]
Neighbors = list[dict[str, Any]]


@dataclass(frozen=True)
class Search:
    k: int = 10
    scope: Scope = "domain"
    """Among the words that the domain really uses, or the whole vocabulary."""
    metric: Metric = "cosine"
    same_polarity: bool = False

    def __post_init__(self) -> None:
        check_range("k", self.k, 1, MAX_NEIGHBORS)
        check_choice("scope", self.scope, ("domain", "all"))
        check_choice("metric", self.metric, ("cosine", "euclidean"))


class DomainNeighbors:
    def __init__(self, tables: Tables, terms: Terms, folder: Path, node: int) -> None:
        self._words = tables.words
        self._vectors, self._usage, self._terms, self._node = (
            Vectors(tables),
            Usage.read(tables.arrays),
            terms,
            node,
        )
        self._index = open_index(folder, self._usage, node)
        self._columns = self._describe(self._index.words)

    def of_words(self, words: Sequence[int], search: Search) -> list[Neighbors]:
        queries = self._vectors.at(self._node, np.array(words, np.int32))
        return self.of_vectors(queries, [(word,) for word in words], search)

    def of_vectors(
        self, queries: Array, sources: Sequence[Collection[int]], search: Search
    ) -> list[Neighbors]:
        """`sources` are the words that made each query. They are not their own neighbours."""
        if search.scope == "all" or search.metric == "euclidean" or search.same_polarity:
            return self._scan(queries, sources, search)
        cosines, rows = self._index.search(unit_length(queries), search.k + max(map(len, sources), default=0))
        return [
            self._results(self._columns, rows[query], cosines[query], left_out, search.k)
            for query, left_out in enumerate(sources)
        ]

    def _scan(self, queries: Array, sources: Sequence[Collection[int]], search: Search) -> list[Neighbors]:
        """Compare with every candidate, for the searches that the index cannot do."""
        columns = self._describe(np.arange(len(self._words))) if search.scope == "all" else self._columns
        words, _, polarities = columns
        vectors = self._vectors.at(self._node, words)
        directions, squares = unit_length(vectors), np.einsum("ij,ij->i", vectors, vectors)
        answers = []
        for query, left_out in zip(queries, sources, strict=True):
            cosines = directions @ unit_length(query)
            distances = np.sqrt(np.maximum(squares - 2 * (vectors @ query) + query @ query, 0))
            rows = np.argsort(distances if search.metric == "euclidean" else -cosines, kind="stable")
            if search.same_polarity:
                rows = rows[self._agrees(polarities, left_out)[rows]]
            rows = rows[~np.isin(words[rows], list(left_out))][: search.k]
            answers.append(self._results(columns, rows, cosines[rows], (), search.k))
            if search.metric == "euclidean":
                for result, distance in zip(answers[-1], distances[rows].tolist(), strict=True):
                    result["distance"] = round(distance, 6)
        return answers

    def _agrees(self, polarities: Array | None, sources: Collection[int]) -> Array:
        own = self._terms.polarity(self._node, np.array(list(sources), np.int32))
        if polarities is None or own is None:
            raise Unsupported(
                "This model has no polarities: train `joint` on rated reviews.", param="same_polarity"
            )
        if len(own) != 1:
            raise Unsupported(
                "Only the neighbours of one word can be filtered by polarity.", param="same_polarity"
            )
        return (polarities >= 0) == (own[0] >= 0)

    def _describe(self, words: Array) -> tuple[Array, Array, Array | None]:
        polarities = self._terms.polarity(self._node, words)
        return (
            words,
            self._usage.counts(self._node, words),
            None if polarities is None else rounded(polarities),
        )

    def _results(
        self,
        columns: tuple[Array, Array, Array | None],
        rows: Array,
        cosines: Array,
        left_out: Collection[int],
        k: int,
    ) -> Neighbors:
        words, counts, polarities = columns
        names = self._words
        found = zip(
            words[rows].tolist(),
            cosines.tolist(),
            counts[rows].tolist(),
            [None] * len(rows) if polarities is None else polarities[rows].tolist(),
            strict=True,
        )
        # Half-precision cosines are good to four places, and can pass 1 in the fifth.
        return [
            {
                "word": names[word],
                "similarity": min(int(cosine * 1e4) / 1e4, 1.0),
                "count": count,
                "polarity": polarity,
            }
            for word, cosine, count, polarity in found
            if word not in left_out
        ][:k]


def rounded(values: Array) -> Array:
    return values.astype(np.float64).round(4)
