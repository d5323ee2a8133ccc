"""The statistics that the rankings share."""

import math
from dataclasses import dataclass

import numpy as np

from connote.arrays import Array

_Z = np.linspace(-8, 8, 321)
_LOG_TAIL = np.log([math.erfc(z / math.sqrt(2)) / 2 for z in _Z])
_EM_STEPS = 60
_STRICT = 0.05


@dataclass(frozen=True)
class Shifts:
    """One kind of difference between two sides, for each of their words."""

    score: Array
    """NaN where there are too few reviews to tell."""
    listed: Array
    """Whether the difference is beyond chance."""


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(x, -30, 30)))


def logit(p: Array) -> Array:
    p = np.clip(p, 1e-6, 1 - 1e-6)
    return np.log(p / (1 - p))


def upper_tail(z: Array, freedom: int | None = None) -> Array:
    """The chance that a standard normal variable exceeds `z`, or (closely) Student's t with `freedom`."""
    if freedom:
        z = np.sign(z) * np.sqrt((freedom - 0.5) * np.log1p(z**2 / freedom))
    return np.exp(np.interp(z, _Z, _LOG_TAIL))


def discoveries(p_values: Array, false_share: float, tests: int = 0) -> Array:
    """Benjamini and Hochberg's choice: the most words of which at most this share is expected by chance.

    There are none unless some would also pass at a strict level. `tests` may count words that were left out.
    """
    ordered = np.sort(p_values)
    shares = ordered * max(tests, len(ordered)) / np.arange(1, len(ordered) + 1)
    if not (shares <= _STRICT).any():
        return np.zeros(len(p_values), bool)
    return p_values <= ordered[shares <= false_share].max()


def fit_prior(likelihood: Array) -> Array:
    """Given each word's likelihood of each size of shift, return how common each size is.

    The first size is no shift. It has the weight of ten more words, so that a short list stays sceptical.
    """
    assumed = np.full(likelihood.shape[1], 1 / likelihood.shape[1])
    assumed[0] = 10
    prior = np.full(len(assumed), 1 / len(assumed))
    for _ in range(_EM_STEPS):
        prior = prior * ((1 / (likelihood @ prior)) @ likelihood) + assumed
        prior /= prior.sum()
    return prior


def spread(values: Array, chosen: Array, missing: float) -> Array:
    """Put the values of the chosen words back among all the words."""
    everything = np.full(len(chosen), missing, values.dtype)
    everything[chosen] = values
    return everything
