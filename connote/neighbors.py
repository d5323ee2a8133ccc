"""Nearest terms in one domain."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from connote.arrays import Array, rounded
from connote.errors import InputError, Unsupported
from connote.index import DomainIndex
from connote.methods import vectors_of
from connote.queries.neighbors import Neighbor, Scope, Search
from connote.ranking import Ranking, feel_alike
from connote.rest import neighbors_without
from connote.tables import Tables, unit_length
from connote.terms import WordFigures
from connote.vectors import Guess

if TYPE_CHECKING:
    from connote.sentiment import Scorer

Neighbors = list[Neighbor]


class _Candidates(NamedTuple):
    """The terms that a search may return, by row. Memoryviews give up single values faster than arrays."""

    words: Sequence[int]
    counts: Sequence[int]
    polarities: Sequence[float] | None
    handicaps: Sequence[Sequence[float]]
    """Their total, by how many a search applies."""


Composed = dict[tuple[int, str, Scope], Any]
"""What a model has made for its latest unusual searches."""
Made = TypeVar("Made")
_COMPOSED_KEPT = 3
_SPARE, _FAR_APART = 100, 1 / 3


class DomainNeighbors:
    def __init__(
        self,
        tables: Tables,
        figures: WordFigures,
        index: DomainIndex,
        node: int,
        composed: Composed,
        scorer: Callable[[], "Scorer"],
    ) -> None:
        self._scorer = scorer
        self._words, self._vectors, self._figures = tables.words, vectors_of(tables), figures
        self._index, self._node, self._composed = index, node, composed
        self._tables, self._ranking = tables, Ranking(tables)
        self._indexed, self._vector_of = self._describe(index.words), partial(self._vectors.one, node)

    def of_word(self, word: int, search: Search) -> Neighbors:
        if search.is_indexed:
            index, candidates = self._index_of(search.scope)
            applied = self._ranking.applied((word,), search.order)
            if found := index.search_word(word, self._vector_of, applied, search.k + 1):
                return self._results(candidates, found[1], found[0], applied, (word,))[: search.k]
        return self.of_words([word], search)[0]

    def of_words(self, words: Sequence[int], search: Search) -> list[Neighbors]:
        sources = [(word,) for word in words]
        if not search.is_indexed:
            return self._compare_all(self._vectors.at(self._node, np.array(words, np.int32)), sources, search)
        index = self._index_of(search.scope)[0]  # As for one word, or near ties would fall differently.
        return self._look_up(np.array([self._direction(index, word) for word in words]), sources, search)

    def of_sum(
        self, added: Sequence[int | Guess], taken: Sequence[int | Guess], vector: Any, search: Search
    ) -> Neighbors:
        """Add and subtract words as gensim does: for cosines, each counts at unit length."""
        if vector is None and not added and not taken:
            raise InputError("Give a word, positive or negative words, or a vector.", param="word")
        terms = [*added, *taken]
        parts = self._vectors.mixed(self._node, terms).astype(np.float64)
        parts[len(added) :] *= -1
        if vector is not None:
            raw = np.asarray(vector, np.float64)
            if raw.shape != parts.shape[1:] or not (np.abs(raw) < 1e15).all():
                raise InputError(
                    f"The vector must be {parts.shape[1]} finite numbers under 1e15.", param="vector"
                )
            # A vector that a caller stored must find its own word first, however rare that is.
            parts, search = np.vstack([parts, raw]), search._replace(order="similarity")
        total = (unit_length(parts) if search.metric == "cosine" else parts).sum(axis=0)
        if search.metric == "cosine" and np.linalg.norm(total) < 1e-6:
            raise InputError("The query adds up to zero, which has no neighbours.", param="vector")
        # The words that were asked for are not the query's neighbours. Those that a guess drew on are.
        queries, sources = total.astype(np.float32)[None], [{term for term in terms if isinstance(term, int)}]
        if not search.is_indexed:
            return self._compare_all(queries, sources, search)[0]
        return self._look_up(unit_length(queries), sources, search)[0]

    def names_without(self, left_out: int, words: Sequence[int], k: int) -> list[list[str]]:
        """Each word's neighbours in what is left of this domain without one that lies below it."""
        return neighbors_without(self._tables, self._index, self._node, left_out, words, k)

    def _direction(self, index: DomainIndex, word: int) -> Array:
        indexed = index.direction(word)
        if indexed is not None:
            return indexed
        return unit_length(self._vector_of(word))

    def _look_up(
        self, directions: Array, sources: Sequence[Collection[int]], search: Search
    ) -> list[Neighbors]:
        applied, k = [self._ranking.applied(terms, search.order) for terms in sources], search.k
        index, candidates = self._index_of(search.scope)
        scores, rows = index.search(directions, applied, k + max(map(len, sources), default=0))
        return [
            self._results(candidates, rows[query], scores[query], applied[query], left_out)[:k]
            for query, left_out in enumerate(sources)
        ]

    def _compare_all(
        self, queries: Array, sources: Sequence[Collection[int]], search: Search
    ) -> list[Neighbors]:
        """Compare with every candidate, for the searches that the index cannot do."""
        candidates, vectors, squares = self._compose(search.scope)
        words, lengths = np.asarray(candidates.words), np.sqrt(squares)
        is_common = np.asarray(candidates.counts) >= search.min_count
        answers = []
        for query, left_out in zip(queries, sources, strict=True):
            products = vectors @ query
            cosines = products / np.maximum(lengths * np.linalg.norm(query), 1e-24)
            if search.metric == "euclidean":
                costs = np.sqrt(np.maximum(squares - 2 * products + query @ query, 0))
            else:
                costs = (
                    np.asarray(candidates.handicaps[self._ranking.applied(left_out, search.order)]) - cosines
                )
            allowed = is_common & ~np.isin(words, list(left_out))
            if search.same_polarity:
                allowed &= self._agrees(candidates.polarities, left_out)
            rows = np.flatnonzero(allowed)
            if search.same_polarity:
                rows = rows[_smallest(costs[rows], 2 * search.k + _SPARE)]
                rows = rows[self._sounds_alike(min(left_out), words[rows].tolist())]
            rows = rows[_smallest(costs[rows], search.k)]
            answers.append(self._results(candidates, rows.tolist(), cosines[rows].tolist(), 0, ()))
            if search.metric == "euclidean":
                for result, distance in zip(answers[-1], costs[rows].tolist(), strict=True):
                    result["distance"] = round(distance, 6)
        return answers

    def _index_of(self, scope: Scope) -> tuple[DomainIndex, _Candidates]:
        if scope == "domain" or len(self._index.words) == len(self._words):
            return self._index, self._indexed

        def make() -> tuple[DomainIndex, _Candidates]:
            index = DomainIndex.of_all_words(self._tables, self._node)
            return index, self._describe(index.words, scope)

        return self._kept("index", scope, make)

    def _compose(self, scope: Scope) -> tuple[_Candidates, Array, Array]:
        """The candidates, their vectors and their squared lengths."""

        def make() -> tuple[_Candidates, Array, Array]:
            candidates = (
                self._describe(np.arange(len(self._words)), scope) if scope == "all" else self._indexed
            )
            vectors = self._vectors.at(self._node, np.asarray(candidates.words))
            return candidates, vectors, np.einsum("ij,ij->i", vectors, vectors)

        return self._kept("vectors", scope, make)

    def _kept(self, what: str, scope: Scope, make: Callable[[], Made]) -> Made:
        """Adding up a domain's vectors takes far longer than comparing with them, so a few are kept."""
        key = self._node, what, scope
        if (found := self._composed.get(key)) is None:
            found = make()
            if len(self._composed) >= _COMPOSED_KEPT:
                self._composed.clear()
            self._composed[key] = found
        return found

    def _agrees(self, polarities: Sequence[float] | None, sources: Collection[int]) -> Array:
        own = self._figures.polarity(self._node, np.array(list(sources), np.int32))
        if polarities is None or own is None:
            raise Unsupported(
                "This model has no polarities: train `joint` on rated reviews.", param="same_polarity"
            )
        if len(own) != 1:
            raise Unsupported(
                "Only the neighbours of one known word can be filtered by polarity.", param="same_polarity"
            )
        return feel_alike(np.asarray(polarities), float(own[0]))

    def _sounds_alike(self, word: int, others: list[int]) -> Array:
        """A second opinion, since "pros" and "cons" share their reviews, and so their polarities."""
        if not (scorer := self._scorer()).is_trained:
            return np.ones(len(others), bool)
        texts = [self._words[each] for each in (word, *others)]
        probabilities = scorer.scores(texts, np.full(len(texts), self._node, np.int32)).probability
        return np.abs(probabilities[1:] - probabilities[0]) < _FAR_APART

    def _describe(self, words: Array, scope: Scope = "domain") -> _Candidates:
        counts, polarities = (
            self._figures.counts(self._node, words),
            self._figures.polarity(self._node, words),
        )
        handicaps = self._ranking.handicaps(words, counts if scope == "domain" else self._tables.counts)
        totals = [handicaps[:, :applied].sum(axis=1).data for applied in range(handicaps.shape[1] + 1)]
        return _Candidates(
            words.data, counts.data, None if polarities is None else rounded(polarities).data, totals
        )

    def _results(
        self,
        candidates: _Candidates,
        rows: list[int],
        scores: list[float],
        applied: int,
        left_out: Collection[int],
    ) -> Neighbors:
        words, counts, polarities, handicaps = candidates
        names, handicap = self._words, handicaps[applied]
        # Half-precision cosines are good to three or four places, and can pass 1 in the next.
        return [
            {
                "word": names[word],
                "similarity": int(cosine * 1e4) / 1e4
                if -1 < (cosine := score + handicap[row]) < 1
                else float(round(cosine)),
                "count": counts[row],
                "polarity": None if polarities is None else polarities[row],
            }
            for row, score in zip(rows, scores, strict=True)
            if (word := words[row]) not in left_out
        ]


def _smallest(values: Array, k: int) -> Array:
    """The places of the `k` smallest values, in order. Ties keep theirs."""
    places = (
        np.flatnonzero(values <= np.partition(values, k)[k]) if k < len(values) else np.arange(len(values))
    )
    return places[np.argsort(values[places], kind="stable")[:k]]
