"""The peer: n-grams ranked by log-odds with an informative Dirichlet prior (Monroe et al., 2008)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from connote.arrays import Array

_PRIOR_COUNT = 1_000


class LogOdds:
    """Runs of up to three words, less stop words, counted once a review. Sides are masks of the reviews."""

    def __init__(self, texts: Sequence[str], **options: Any) -> None:
        counter = CountVectorizer(
            **{"ngram_range": (1, 3), "min_df": 5, "stop_words": "english", **options}, binary=True
        )
        self.uses = counter.fit_transform(texts).T.tocsr()
        self.ngrams = counter.get_feature_names_out()

    def contrast(self, one: Array, other: Array) -> tuple[Array, Array]:
        """Each n-gram's log-odds ratio, and its variance."""
        counts = np.array([self.uses @ side.astype(float) for side in (one, other)])
        prior = _PRIOR_COUNT * (counts.sum(axis=0) + 0.01) / counts.sum()
        odds = np.log((counts + prior) / (counts.sum(axis=1, keepdims=True) + _PRIOR_COUNT - counts - prior))
        return odds[0] - odds[1], (1 / (counts + prior)).sum(axis=0)

    def top(self, one: Array, other: Array, k: int, least_z: float = -np.inf) -> list[str]:
        ratio, variance = self.contrast(one, other)
        z = ratio / np.sqrt(variance)
        return self.ngrams[np.argsort(-z)[: min(k, (z > least_z).sum())]].tolist()

    def commonest(self, side: Array, k: int) -> list[str]:
        return self.ngrams[np.argsort(-(self.uses @ side.astype(float)))[:k]].tolist()
