"""What the regressions predict: the label and, with stars, the rating's place on its scale."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from connote.arrays import Array
from connote.sentiment.judge import Judge
from connote.sentiment.linear import Linear
from connote.taxonomy import ROOT
from connote_trainer.corpus.arrays import Corpus

USUAL_SLOPE = 1.3
"""Calibration finds fitted log-odds about this much too timid."""

_AT_ONCE = 1 << 18
_LABEL_BAYES_SHARE, _RATING_BAYES_SHARE = 0.025, 0.0
"""Naive Bayes is too sure of the reviews that it has counted. That helps labels, and spoils ratings."""
_LEAST_SIDE = 0.18
"""A rarer side counts as this share of the labels, so that the base rate cannot outvote plain words."""
_RATING_OF_LABEL = 0.4
"""A rating's log-odds are about this share of the label's."""


@dataclass(frozen=True)
class Task:
    targets: Callable[[slice], Array]
    """From 0 to 1 for each of these reviews, or NaN."""
    bayes_share: float
    """A weight starts at this share of its naive Bayes log-ratio."""
    mean: float
    count: int
    """Of the reviews that have a target."""
    start: Linear | None
    """What an earlier model learnt, with its calibration undone."""
    emphasis: tuple[float, float] = (1.0, 1.0)
    """What a review counts for at a target of 0, and at 1."""
    valence_gain: float = 0.0
    """What known words count for beside `start`, whose bias allows for them."""

    def weights(self, targets: Array) -> Array:
        return np.where(targets == 0, self.emphasis[0], np.where(targets == 1, self.emphasis[1], 1.0))

    @property
    def root_slope(self) -> float:
        """Without a domain there is less evidence, and each piece of it counts for more."""
        return USUAL_SLOPE * (self.start.gain[ROOT] / self.start.gain.mean() if self.start else 1)


def label_task(corpus: Corpus, earlier: Judge | None) -> Task | None:
    def labels(span: slice) -> Array:
        return np.where(corpus.labels[span] < 0, np.nan, corpus.labels[span])

    task = _task(corpus, labels, _LABEL_BAYES_SHARE, _scaled(earlier.label, 1) if earlier else None)
    if task is None:
        return None
    odds, least = task.mean / (1 - task.mean), _LEAST_SIDE / (1 - _LEAST_SIDE)
    gain = float(earlier.blend.valence_gain.mean()) / USUAL_SLOPE if earlier else 0.0
    return replace(task, emphasis=(max(1, least * odds), max(1, least / odds)), valence_gain=gain)


def rating_task(corpus: Corpus, earlier: Judge | None) -> Task | None:
    if corpus.scale is None:
        return None
    low, high = corpus.scale
    start = None
    if earlier:
        start = _scaled(earlier.rating, 1) if earlier.rating else _scaled(earlier.label, _RATING_OF_LABEL)
    return _task(corpus, lambda span: (corpus.ratings[span] - low) / (high - low), _RATING_BAYES_SHARE, start)


def _scaled(model: Linear, share: float) -> Linear:
    factor = share / USUAL_SLOPE
    return Linear(model.weights, model.polarities, factor * model.gain, factor * model.bias)


def _task(
    corpus: Corpus, values: Callable[[slice], Array], bayes: float, start: Linear | None
) -> Task | None:
    """None where there is nothing to tell apart."""

    def targets(span: slice) -> Array:
        return values(span).astype(np.float64)

    total, count, ends = 0.0, 0, set[float]()
    for first in range(0, len(corpus), _AT_ONCE):
        some = targets(slice(first, first + _AT_ONCE))
        if len(some := some[~np.isnan(some)]):
            total, count, ends = total + some.sum(), count + len(some), ends | {some.min(), some.max()}
    return Task(targets, bayes, float(total / count), count, start) if len(ends) > 1 else None
