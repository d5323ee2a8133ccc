"""Logistic regression on n-grams, each scaled by its naive Bayes log-ratio."""

from typing import Any

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment import Scores
from connote.sentiment.features import Sentiment, slots_of, totals, unit_weights
from connote.tables import Tables
from trainer.corpus import Corpus
from trainer.corpus.arrays import ranges
from trainer.corpus.units import units_of
from trainer.sentiment.metrics import sentiment_metrics


def train_sentiment(
    corpus: Corpus, tables: Tables, threads: int, seed: int
) -> tuple[dict[str, Array], dict[str, Any]]:
    if not all((corpus.labels[corpus.held_out :] == side).any() for side in (0, 1)):
        return {}, {}
    size = 1 << min(22, len(corpus.units).bit_length() + 2)
    counts, weights = np.ones((size, 2), np.float32), np.zeros(size, np.float32)
    for rate in (0.0, 1.0, 0.5, 0.2):
        for first, stop in ranges(corpus.unit_starts, 1 << 18, corpus.held_out, len(corpus)):
            units = units_of(corpus, first, stop)
            _learn(units.keys, units.starts, corpus.labels[first:stop], counts, weights, rate)
        if not rate:
            counts[:, 0] = np.log(counts[:, 1] / counts[:, 0] * counts[:, 0].sum() / counts[:, 1].sum()) ** 2
    held = units_of(corpus, 0, corpus.held_out)
    probability = 0.5 + 0.5 * np.tanh(totals(unit_weights(held.keys, held.starts, weights), held.starts) / 2)
    readable = np.diff(held.starts) > 0
    metrics = sentiment_metrics(Scores(probability, readable, readable, None), corpus.labels[: len(readable)])
    return Sentiment(weights, np.zeros(1, np.float32)).named(), metrics


@kernel
def _learn(keys: Array, starts: Array, labels: Array, counts: Array, weights: Array, rate: float) -> None:
    for review in range(len(labels)):
        slots = slots_of(keys[starts[review] : starts[review + 1]], len(weights)).reshape(-1)
        if labels[review] < 0 or not len(slots):
            continue
        scale, score = np.sqrt(3 / len(slots)), 0.0
        for slot in slots:
            score += weights[slot] * scale
        step = rate * scale * (labels[review] - 1 / (1 + np.exp(-score)))
        for slot in slots:
            if rate:
                weights[slot] += step * counts[slot, 0]
            else:
                counts[slot, labels[review]] += 1
