"""The hashed features of a review. Stored weights depend on these hashes: they must never change."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import kernel
from connote.text.scanner import chain

ORDERS = 3


@dataclass(frozen=True)
class Sentiment(ArrayGroup):
    prefix = "sentiment"
    weights: Array
    bias: Array


@kernel
def slots_of(keys: Array, size: int) -> Array:
    """For each unit, the slots of the n-grams that end there."""
    slots = np.empty((len(keys), ORDERS), np.uint32)
    mask, one, two = np.uint64(size - 1), np.uint64(0), np.uint64(0)
    for at in range(len(keys)):
        one, two, three = keys[at], chain(one, keys[at]), chain(two, keys[at])
        slots[at, 0], slots[at, 1], slots[at, 2] = one & mask, two & mask, three & mask
    return slots


@kernel
def unit_weights(keys: Array, starts: Array, weights: Array) -> Array:
    moved = np.zeros(len(keys), np.float32)
    for review in range(len(starts) - 1):
        first, stop = starts[review], starts[review + 1]
        slots = slots_of(keys[first:stop], len(weights))
        for at in range(stop - first):
            for slot in slots[at]:
                moved[first + at] += weights[slot] / np.sqrt(stop - first)
    return moved


def totals(values: Array, starts: Array) -> Array:
    return np.diff(np.concatenate([[0], np.cumsum(values, dtype=np.float64)])[starts])
