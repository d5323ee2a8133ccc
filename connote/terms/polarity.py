"""Words that praise on one side and blame on the other.

A word's lean is the log-odds that a use of it praises, less those of all the words of the same domains. So a
kind domain gives its words no lean. Polarity is the lean squeezed into -1..1.
"""

from typing import Self

import numpy as np

from connote.arrays import Array
from connote.terms.sides import Side
from connote.terms.statistics import Shifts, logit, sigmoid, spread

_LEAST_RATED = 8
_LEAST_SCORE, _HALF_TRUSTED = 3.1, 15
"""A shift seen in few reviews is often one product's, and seldom comes again in others."""
_CLEAR_LEAN = 0.3
_LEAST_DRIFT = 0.1
"""In log-odds, as a standard deviation."""
_SHIFT, _SHIFTED_SHARE = 2.0, 0.01
"""The spread of real changes of polarity in log-odds, and the share of words assumed to have one."""
_BORROWED = 10
"""What is known of a word from higher in the tree counts as this many reviews."""


def polarity_of(positive: Array, rated: Array, expected: Array, inherited: Array) -> Array:
    base = _base(rated, expected)
    assumed = sigmoid(base + logit((1 + inherited) / 2))
    lean = logit((positive + _BORROWED * assumed) / (rated + _BORROWED)) - base
    return np.where(rated > 0, np.tanh(lean / 2), inherited).astype(np.float32)


class Leaning:
    """The change in each word's lean from one side to the other."""

    @classmethod
    def between(cls, here: Side, there: Side) -> Self | None:
        """None when no word has enough rated reviews on both sides, in domains with both labels."""
        chosen = np.ones(len(here.words), bool)
        for side in (here, there):
            chosen &= (side.rated >= _LEAST_RATED) & (
                np.minimum(side.expected, side.rated - side.expected) >= 0.5
            )
        return cls(here, there, chosen) if chosen.any() else None

    def __init__(self, here: Side, there: Side, chosen: Array) -> None:
        self._chosen = chosen
        positive, rated, expected = (
            np.array([getattr(side, column)[chosen] for side in (here, there)])
            for column in ("positive", "rated", "expected")
        )
        base = _base(rated, expected)
        # One made-up review at the base rate keeps every lean finite.
        rated, shares = rated + 1, (positive + sigmoid(base)) / (rated + 1)
        ours, theirs = leans = logit(shares) - base
        weights = rated * shares * (1 - shares)
        noise = _noise(shares, rated, base, weights)

        # Where reviews are blunter, every word leans further. Only what that does not explain is a shift.
        stretched = theirs * _stretch(leans, 1 / weights)
        self._trust = np.sqrt(rated / (rated + _HALF_TRUSTED)).min(axis=0)
        self._flips = (np.abs(ours) > _CLEAR_LEAN) & (theirs * np.sign(ours) < 0)
        self._change = ours - np.clip(ours, np.minimum(theirs, stretched), np.maximum(theirs, stretched))
        # Strong praise that becomes mild praise has not changed sides.
        kept = np.where(ours * theirs > 0, np.abs(leans).min(axis=0), 0)
        self._variance = noise + _drift(ours - stretched, noise) ** 2 + (kept / 2) ** 2

    def shifts(self) -> Shifts:
        """The score is in standard deviations of noise and ordinary drift, and less for a rare word."""
        score = np.abs(self._change) / np.sqrt(self._variance) * self._trust
        listed = (score > _LEAST_SCORE) & self._flips
        return Shifts(spread(score, self._chosen, np.nan), spread(listed, self._chosen, False))

    def p_common(self) -> Array:
        usual, wide = self._variance, self._variance + _SHIFT**2
        evidence = (self._change**2 * (1 / usual - 1 / wide) + np.log(usual / wide)) / 2
        return spread(sigmoid(-evidence - np.log(_SHIFTED_SHARE)), self._chosen, 1)


def _base(rated: Array, expected: Array) -> Array:
    return logit(expected / np.maximum(rated, 1))


def _noise(shares: Array, rated: Array, base: Array, weights: Array) -> Array:
    """The variance of the change in lean that agrees with a likelihood-ratio test of one lean for both sides.

    The textbook variance, one over each weight, is far off when nearly all of a word's reviews agree.
    """
    leans = logit(shares) - base
    shared = np.average(leans, axis=0, weights=weights)
    for _ in range(6):  # Newton's method.
        fitted = sigmoid(base + shared)
        step = (rated * (shares - fitted)).sum(axis=0) / (rated * fitted * (1 - fitted)).sum(axis=0)
        shared += np.clip(step, -1, 1)
    fitted = sigmoid(base + shared)
    divergence = shares * np.log(shares / fitted) + (1 - shares) * np.log((1 - shares) / (1 - fitted))
    deviance = 2 * (rated * divergence).sum(axis=0)
    return np.divide(
        (leans[0] - leans[1]) ** 2, deviance, out=(1 / weights).sum(axis=0), where=deviance > 0.01
    )


def _stretch(leans: Array, noise: Array) -> float:
    """How much further the first side's words lean, judged by those that clearly lean alike."""
    clear = (np.abs(leans.sum(axis=0)) > 5 * np.sqrt(noise.sum(axis=0))) & (leans[0] * leans[1] > 0)
    return float(np.median(leans[0, clear] / leans[1, clear])) if clear.sum() >= 5 else 1


def _drift(change: Array, noise: Array) -> float:
    """The spread that, added to the noise, accounts for the change of the median well-measured word."""
    if len(change) < 40:  # Too few to tell the ordinary from the shifted.
        return _LEAST_DRIFT
    measured = noise <= np.quantile(noise, 0.25)
    excess = change[measured] ** 2 / 0.455 - noise[measured]  # 0.455 is the median of a squared normal.
    return float(np.sqrt(max(np.median(excess), _LEAST_DRIFT**2)))
