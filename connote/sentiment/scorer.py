"""The sentiment query."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.errors import Unsupported
from connote.sentiment.features import Sentiment, totals, unit_weights
from connote.tables import Tables
from connote.text import UNKNOWN, WORD, Lexicon, scan


@dataclass(frozen=True)
class Scores:
    """One entry a review. `probability` and `rating` mean nothing where it is not `readable`."""

    probability: Array
    readable: Array
    coverage: Array
    rating: Array | None

    @property
    def labels(self) -> Array:
        """1 is positive, 0 negative and -1 unknown."""
        return np.where(self.readable, self.probability >= 0.5, -1)


class Scorer:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.is_trained = Sentiment.is_in(tables.arrays)

    def scores(self, texts: Sequence[str], nodes: Array) -> Scores:
        if not self.is_trained:
            reason = "the hierarchical method" if self._tables.method == "hierarchical" else "no labels"
            raise Unsupported(f"This model has no sentiment: it was trained with {reason}.")
        model, units = Sentiment.read(self._tables.arrays), scan(texts)
        logits = totals(unit_weights(units.keys, units.starts, model.weights), units.starts) + model.bias[0]
        known = totals(Lexicon.read(self._tables.arrays).words_of(units) != UNKNOWN, units.starts)
        coverage = known / np.maximum(totals(units.flags & WORD, units.starts), 1)
        return Scores(0.5 + 0.5 * np.tanh(logits / 2), coverage >= 0.5, coverage, None)

    def results(self, texts: Sequence[str], nodes: Array, *, explain: bool = False) -> list[dict[str, Any]]:
        scores = self.scores(texts, nodes)
        results: list[dict[str, Any]] = [
            {
                "label": ("negative", "positive", "unknown")[label],
                "probability": None if label < 0 else round(float(probability), 4),
                "coverage": round(float(coverage), 4),
                "domain": self._tables.taxonomy[node].name,
                "rating": None,
            }
            for label, probability, coverage, node in zip(
                scores.labels, scores.probability, scores.coverage, nodes, strict=True
            )
        ]
        for result, text in zip(results, texts if explain else (), strict=False):
            result["explanation"] = [] if result["probability"] is None else self._explain(text)
        return results

    def _explain(self, text: str) -> list[dict[str, Any]]:
        units = scan([text])
        moved = unit_weights(units.keys, units.starts, Sentiment.read(self._tables.arrays).weights)
        top = np.argsort(-np.abs(moved))[:10]
        return [
            {"text": text[start:end], "start": start, "end": end, "weight": round(weight, 4)}
            for start, end, weight in zip(
                units.begins[top].tolist(), units.ends[top].tolist(), moved[top].tolist(), strict=True
            )
        ]
