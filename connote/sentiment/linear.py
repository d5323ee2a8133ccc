"""The stored linear models: one for the label and, with stars, one for the rating."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import kernel
from connote.sentiment.features import BIGRAM, REPEATED, TRIGRAM, Features

POLARITY_SHIFT = 2
"""Words are few beside n-grams, so their polarities need only a quarter of the slots."""


@dataclass(frozen=True)
class Evidence:
    """What a model holds for some features, in steps."""

    weights: Array
    """One for each of the features' slots."""
    polarities: Array
    """One for each unit."""
    review_weights: Array
    review_polarities: Array
    """Each review's totals, without repeats."""


@dataclass(frozen=True)
class Linear(ArrayGroup):
    weights: Array
    """One byte a slot, so that the table stays in the processor's cache."""
    polarities: Array
    """What each word says alone. Weights are fitted to whole reviews, so a few of them say little."""
    gain: Array
    """For each node, the log-odds that one step of a weight is worth."""
    bias: Array

    def evidence(self, features: Features) -> Evidence:
        return Evidence(*_gather(self.weights, self.polarities, features.slots, features.starts))

    def log_odds(self, evidence: Evidence, features: Features, nodes: Array) -> Array:
        """Of each text, taken as a whole review."""
        steps = evidence.review_weights + features.brevity * evidence.review_polarities
        return steps * features.evidence_scale * self.gain[nodes] + features.fullness * self.bias[nodes]

    def contributions(self, evidence: Evidence, features: Features, nodes: Array) -> Array:
        """What each of `features.slots` adds to the log-odds."""
        sizes = np.diff(features.starts)
        steps = evidence.weights.astype(np.float64)
        steps[:, 0] += np.repeat(features.brevity, sizes) * evidence.polarities
        steps[features.slots >= REPEATED] = 0
        return steps * np.repeat(features.evidence_scale * self.gain[nodes], sizes)[:, None]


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
def _gather(
    table: Array, word_table: Array, slots: Array, starts: Array
) -> tuple[Array, Array, Array, Array]:
    weights, polarities = np.empty(slots.shape, np.int8), np.zeros(len(slots), np.int16)
    flat_slots, flat_weights = slots.reshape(-1), weights.reshape(-1)
    width, mask = np.uint64(slots.shape[1]), np.uint32(REPEATED - 1)
    # Loops that only fetch let the processor wait for many places at once.
    for at in range(len(flat_slots)):
        flat_weights[at] = table[np.uint32(flat_slots[at] & mask)]
    for column in range(slots.shape[1]):
        if column != BIGRAM and column != TRIGRAM:
            for at in range(len(slots)):
                polarities[at] += word_table[np.uint32((slots[at, column] & mask) >> POLARITY_SHIFT)]

    weight_sums, polarity_sums = np.empty(len(starts) - 1, np.int64), np.empty(len(starts) - 1, np.int64)
    for review in range(len(starts) - 1):
        first, stop = np.uint64(starts[review]), np.uint64(starts[review + 1])
        weight = polarity = 0
        for at in range(first * width, stop * width):
            weight += flat_weights[at] * (flat_slots[at] < REPEATED)
        for at in range(first, stop):
            polarity += polarities[at] * (slots[at, 0] < REPEATED)
        weight_sums[review], polarity_sums[review] = weight, polarity
    return weights, polarities, weight_sums, polarity_sums
