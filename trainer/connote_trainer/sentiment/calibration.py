"""Platt scaling: the slope and shift that make a model's probabilities true of unseen reviews."""

import numpy as np

from connote.arrays import Array
from connote.sentiment.linear import sigmoid

_USUAL, _PRECISION = np.array([1.3, 0.0]), np.diag([4.0, 0.5])
"""A Gaussian prior on the slope and the shift, which decides when the reviews are few."""
_LEAST_SLOPE = 0.05
_FOLDS = 5


def calibrate(inputs: Array, targets: Array) -> Array:
    """Return the slope and shift. A row of `inputs` is a review's log-odds and its fullness."""
    inputs, targets = inputs[~np.isnan(targets)], targets[~np.isnan(targets)]
    fitted = np.zeros(2)
    for _ in range(25):  # Newton's method, which cannot overshoot far from zero.
        p = sigmoid(inputs @ fitted)
        gradient = inputs.T @ (targets - p) + _PRECISION @ (_USUAL - fitted)
        fitted += np.linalg.solve((inputs.T * (p * (1 - p))) @ inputs + _PRECISION, gradient)
    return np.maximum(fitted, [_LEAST_SLOPE, -np.inf])


def cross_calibrated(inputs: Array, targets: Array) -> Array:
    """Each review's log-odds under a calibration that was fitted to other reviews."""
    log_odds, folds = np.zeros(len(inputs)), np.arange(len(inputs)) % _FOLDS
    for fold in range(_FOLDS):
        log_odds[folds == fold] = inputs[folds == fold] @ calibrate(
            inputs[folds != fold], targets[folds != fold]
        )
    return log_odds
