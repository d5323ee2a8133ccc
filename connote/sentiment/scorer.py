"""The sentiment query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from connote.arrays import Array
from connote.errors import Unsupported
from connote.methods import method_of
from connote.queries.sentiment import Sentiment
from connote.sentiment.explanation import explanations
from connote.sentiment.features import Features, Negation, features_of
from connote.sentiment.language import Language
from connote.sentiment.linear import LabelModel, RatingModel, sigmoid
from connote.tables import Tables
from connote.text import Units, scan, terms_of

LABELS: dict[int, Literal["positive", "negative", "unknown"]] = {1: "positive", 0: "negative", -1: "unknown"}

_CHARACTERS_AT_ONCE = 1 << 17
"""Pieces of this size stay in the processor's cache."""


@dataclass(frozen=True)
class Scores:
    """One entry a review. `probability` and `rating` mean nothing where it is not `readable`."""

    probability: Array
    """Of positive."""
    readable: Array
    coverage: Array
    rating: Array | None
    """On the training scale, if there were stars."""

    @property
    def labels(self) -> Array:
        """Keys of `LABELS`."""
        return np.where(self.readable, self.probability >= 0.5, -1)


class Scorer:
    """Threads may share one: it only reads the tables."""

    def __init__(self, tables: Tables) -> None:
        self._tables, arrays = tables, tables.arrays
        self.is_trained = LabelModel.is_in(arrays)
        if self.is_trained:
            self._label = LabelModel.read(arrays)
            self._rating = RatingModel.read(arrays) if RatingModel.is_in(arrays) else None
            self._language, self._negation = Language.read(arrays), Negation.read(arrays)
            self._lineages = tables.taxonomy.lineage_table

    def scores(self, texts: Sequence[str], nodes: Array) -> Scores:
        """Score any number of texts, each in the domain of its node."""
        parts = [self._score(scan(texts[span]), nodes[span])[0] for span in self._pieces(texts)]
        ratings = [part.rating for part in parts if part.rating is not None]
        return Scores(
            np.concatenate([part.probability for part in parts]),
            np.concatenate([part.readable for part in parts]),
            np.concatenate([part.coverage for part in parts]),
            np.concatenate(ratings) if ratings else None,
        )

    def results(self, texts: Sequence[str], nodes: Array, *, explain: bool = False) -> list[Sentiment]:
        """The same as plain JSON, as the API gives it."""
        results = []
        for span in self._pieces(texts):
            units = scan(texts[span])
            scores, features = self._score(units, nodes[span])
            rows = self._rows(scores, nodes[span])
            if explain:
                terms = terms_of(self._tables.arrays, units)
                explained = explanations(texts[span], units, features, nodes[span], self._label, terms)
                for row, explanation in zip(rows, explained, strict=True):
                    row["explanation"] = [] if row["probability"] is None else explanation
            results += rows
        return results

    def _pieces(self, texts: Sequence[str]) -> Iterator[slice]:
        """Yield at least one piece, which may be empty."""
        if not self.is_trained:
            raise Unsupported(f"This model has no sentiment: {self._why_untrained()}")
        first = characters = 0
        for stop, text in enumerate(texts):
            if characters > _CHARACTERS_AT_ONCE:
                yield slice(first, stop)
                first, characters = stop, 0
            characters += len(text)
        yield slice(first, len(texts))

    def _why_untrained(self) -> str:
        if not method_of(self._tables).learns_sentiment:
            return f"the {self._tables.method} method does not learn it. Train with --method joint."
        return (
            "its reviews had no labels, or all had the same one. "
            "Train on positive and negative reviews, with --rating or --label."
        )

    def _score(self, units: Units, nodes: Array) -> tuple[Scores, Features]:
        reading = self._language.reading(units)
        features = features_of(reading.units, self._lineages[nodes], self._negation, len(self._label.weights))
        probability = sigmoid(self._label.log_odds(features, nodes))
        rating = self._rating.ratings(self._rating.log_odds(features, nodes)) if self._rating else None
        return Scores(probability, reading.readable, reading.coverage, rating), features

    def _rows(self, scores: Scores, nodes: Array) -> list[Sentiment]:
        domains = self._tables.taxonomy.domains
        ratings = [None] * len(nodes) if scores.rating is None else scores.rating.round(2).tolist()
        columns = scores.labels, scores.probability.round(4), scores.coverage.round(4), nodes
        return [
            {
                "label": LABELS[label],
                "probability": None if label < 0 else probability,
                "coverage": coverage,
                "domain": domains[node].name,
                "rating": None if label < 0 else rating,
            }
            for label, probability, coverage, node, rating in zip(
                *(column.tolist() for column in columns), ratings, strict=True
            )
        ]
