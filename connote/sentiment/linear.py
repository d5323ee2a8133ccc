"""The stored linear models: one for the label and, with stars, one for the rating."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import kernel
from connote.sentiment.features import Features


@dataclass(frozen=True)
class Linear(ArrayGroup):
    weights: Array
    """One byte a slot, so that the table stays in the processor's cache."""
    gain: Array
    """For each node, the log-odds that one step of a weight is worth."""
    bias: Array

    def log_odds(self, features: Features, nodes: Array) -> Array:
        evidence = _sums(self.weights, *features.flat) * features.evidence_scale
        return evidence * self.gain[nodes] + features.base_rate_share * self.bias[nodes]


@dataclass(frozen=True)
class LabelModel(Linear):
    prefix = "sentiment"


@dataclass(frozen=True)
class RatingModel(Linear):
    """Its probability is the rating's place between the two ends of the scale."""

    prefix = "rating"
    scale: Array

    def ratings(self, log_odds: Array) -> Array:
        return self.scale[0] + (self.scale[1] - self.scale[0]) * sigmoid(log_odds)


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@kernel
def _sums(weights: Array, slots: Array, starts: Array) -> Array:
    sums = np.empty(len(starts) - 1, np.int64)
    for review in range(len(sums)):
        total = 0
        for at in range(np.uint64(starts[review]), np.uint64(starts[review + 1])):
            total += weights[slots[at]]
        sums[review] = total
    return sums
