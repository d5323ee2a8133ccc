"""Platt scaling: the factors that make a model's probabilities true of unseen reviews."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from connote.arrays import Array
from connote.sentiment.judge import Drift, Judge, known_totals, text_sums
from connote.sentiment.linear import Linear, sigmoid
from connote.taxonomy import ROOT
from connote.text import Units
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.units import units_of
from connote_trainer.sentiment.tasks import USUAL_SLOPE, Task

Model = TypeVar("Model", bound=Linear)

USUAL_VALENCE_GAIN = 0.25

_PRECISION = np.diag([4.0, 0.5, 30.0])
"""Of the Gaussian prior around the usual factors, which decides when the reviews are few."""
_DRIFT_SHARE = 0.75
"""The rest of the average word's lean is real, as even unkind reviews hold some praise."""
_LEAST = 0.05, -np.inf, 0.0
_UNITS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Calibration:
    """One model's answers for the corpus's first reviews, which it has not seen."""

    inputs: Array
    """With domains and then without: each review's log-odds, fullness and known words."""
    targets: Array
    weights: Array
    usual: Array

    @classmethod
    def of(cls, corpus: Corpus, judge: Judge, model: Linear, task: Task, is_new: Array) -> Self:
        inputs = np.empty((2, len(is_new), 3))
        for first, stop, units, way, nodes in _with_and_without_domains(corpus, len(is_new)):
            features, own = judge.features(units, nodes), inputs[way, first:stop]
            own[:, 0] = model.log_odds(model.evidence(features), features, nodes)
            own[:, 1] = features.fullness
            own[:, 2] = known_totals(features)
        gain = judge.blend.valence_gain[ROOT] if model is judge.label else 0
        inputs[..., 2] *= model is judge.label
        targets = task.targets(slice(0, len(is_new)))
        usual = np.array([[USUAL_SLOPE, 0, gain], [task.root_slope, 0, gain]])
        return cls(
            inputs, np.nan_to_num(targets), task.weights(targets) * (is_new & ~np.isnan(targets)), usual
        )

    def applied(self, model: Model, left_out: slice = slice(0)) -> tuple[Model, Array]:
        """Return the calibrated model, and each node's gain for known words."""
        weights = self.weights.copy()
        weights[left_out] = 0
        in_domain, at_root = map(calibrate, self.inputs, [self.targets] * 2, [weights] * 2, self.usual)
        factors = np.tile(in_domain, (len(model.gain), 1))
        factors[ROOT] = at_root
        slope, shift, valence_gain = factors.T
        return replace(model, gain=slope * model.gain, bias=slope * model.bias + shift), valence_gain.copy()


def drift_of(corpus: Corpus, judge: Judge, is_new: Array) -> Drift:
    """Measured on the corpus's first reviews, with domains and without. It stays if they lack a side."""
    labels = np.where(is_new, corpus.labels[: len(is_new)], -1)
    if not np.isin([0, 1], labels).all():
        return judge.drift
    sums, plain = np.empty((2, len(labels))), replace(judge, drift=Drift(0 * judge.drift.log_odds))
    for first, stop, units, way, nodes in _with_and_without_domains(corpus, len(labels)):
        sums[way, first:stop] = text_sums(plain.opinions(units, nodes).weights, units.starts)
    sizes = np.diff(corpus.unit_starts[: len(labels) + 1])
    sides = [sums[:, labels == side].sum(axis=1) / max(sizes[labels == side].sum(), 1) for side in (0, 1)]
    in_domain, at_root = _DRIFT_SHARE * np.mean(sides, axis=0)
    return Drift(np.where(np.arange(len(judge.lineages)) == ROOT, at_root, in_domain))


def _with_and_without_domains(corpus: Corpus, reviews: int) -> Iterator[tuple[int, int, Units, int, Array]]:
    for first, stop in ranges(corpus.unit_starts, _UNITS_AT_ONCE, 0, reviews):
        units = units_of(corpus, first, stop)
        for way, nodes in enumerate((corpus.nodes[first:stop], np.full(stop - first, ROOT))):
            yield first, stop, units, way, nodes


def calibrate(inputs: Array, targets: Array, weights: Array, usual: Array) -> Array:
    """A factor for each column of `inputs`."""
    fitted = np.zeros(len(usual))
    for _ in range(25):  # Newton's method, which cannot overshoot far from zero.
        p = sigmoid(inputs @ fitted)
        gradient = inputs.T @ (weights * (targets - p)) + _PRECISION @ (usual - fitted)
        fitted += np.linalg.solve((inputs.T * (weights * p * (1 - p))) @ inputs + _PRECISION, gradient)
    return np.maximum(fitted, _LEAST)
