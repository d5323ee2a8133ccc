"""The stored linear models: one for the label and, with stars, one for the rating."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import kernel
from connote.sentiment.features import BIGRAM, TRIGRAM, Features

POLARITY_SHIFT = 2
"""Words are few beside n-grams, so their polarities need only a quarter of the slots."""


@dataclass(frozen=True)
class Linear(ArrayGroup):
    weights: Array
    """One byte a slot, so that the table stays in the processor's cache."""
    polarities: Array
    """What each word says alone. Weights are fitted to whole reviews, so a few of them say little."""
    gain: Array
    """For each node, the log-odds that one step of a weight is worth."""
    bias: Array

    def log_odds(self, features: Features, nodes: Array) -> Array:
        weights, polarities = _sums(self.weights, self.polarities, features.slots, features.starts)
        evidence = (weights + features.brevity * polarities) * features.evidence_scale
        return evidence * self.gain[nodes] + features.fullness * self.bias[nodes]

    def contributions(self, features: Features, nodes: Array) -> Array:
        """What each of `features.slots` adds to the log-odds."""
        sizes = np.diff(features.starts)
        polarities = self.polarities[features.slots >> POLARITY_SHIFT]
        polarities[:, [BIGRAM, TRIGRAM]] = 0
        evidence = self.weights[features.slots] + np.repeat(features.brevity, sizes)[:, None] * polarities
        return evidence * np.repeat(features.evidence_scale * self.gain[nodes], sizes)[:, None]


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
def _sums(weights: Array, polarities: Array, slots: Array, starts: Array) -> tuple[Array, Array]:
    """Each review's total of weights, and of its words' polarities."""
    weight_sums, polarity_sums = np.empty(len(starts) - 1, np.int64), np.empty(len(starts) - 1, np.int64)
    flat, width = slots.reshape(-1), np.uint64(slots.shape[1])
    for review in range(len(starts) - 1):
        first, stop = np.uint64(starts[review]), np.uint64(starts[review + 1])
        weight = polarity = 0
        for at in range(first * width, stop * width):
            weight += weights[flat[at]]
        for column in range(slots.shape[1]):
            if column != BIGRAM and column != TRIGRAM:
                for at in range(first, stop):
                    polarity += polarities[np.uint32(slots[at, column] >> POLARITY_SHIFT)]
        weight_sums[review], polarity_sums[review] = weight, polarity
    return weight_sums, polarity_sums
