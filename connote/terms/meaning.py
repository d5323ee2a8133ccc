"""Words that both sides use, in different company."""

from functools import cached_property
from typing import Self

import numpy as np

from connote.arrays import Array
from connote.tables import unit_length
from connote.terms.sides import Side
from connote.terms.statistics import Shifts, discoveries, fit_prior, spread, upper_tail
from connote.terms.stored import MIN_REVIEWS

_LEAST_SHARE = 1 / 500
"""A smaller remainder of a parent's reviews is lost in the rounding of half-precision means."""
_LEAST_WORDS = 10
_LISTED_REVIEWS = 10
_FALSE_SHARE = 0.3
_TAIL = 20
"""The degrees of freedom of the Student's t that the scores of unshifted words follow."""

# Distances are squared, and in units of the typical distance between two unrelated words.
_SIZES = np.concatenate([[0], np.geomspace(0.007, 40, 32)])
_LEAST_DRIFT = 0.009
_ORDINARY = 5
"""Up to this many times the median word's drift is ordinary."""
_ORDINARY_RANGE = (0.15, 0.7)


class Meaning:
    """The distance between a word's mean contexts on two sides: noise, topic drift and any real shift."""

    @classmethod
    def between(cls, here: Side, there: Side) -> Self | None:
        """None when the sides share too few words to learn what is ordinary."""
        least = np.maximum(_LEAST_SHARE * (here.reviews + there.reviews), MIN_REVIEWS)
        chosen = np.minimum(here.reviews, there.reviews) >= least
        return cls(here, there, chosen) if chosen.sum() >= _LEAST_WORDS else None

    def __init__(self, here: Side, there: Side, chosen: Array) -> None:
        self._chosen = chosen
        self._reviews = n, m = here.reviews[chosen], there.reviews[chosen]
        ours, theirs = here.contexts(chosen), there.contexts(chosen)
        scatter = here.square[chosen] - n * _square(ours) + there.square[chosen] - m * _square(theirs)
        scatter = np.maximum(scatter, 0)
        variance = (scatter + 10 * max(np.median(scatter / (n + m - 2)), 1e-3)) / (n + m + 8)
        noise = variance * (1 / n + 1 / m)

        # What all of a side's words have in common is its topic.
        weights = np.minimum(np.minimum(n, m), 30).astype(np.float32)
        ours -= weights @ ours / weights.sum()
        theirs -= weights @ theirs / weights.sum()
        unrelated = max(np.median(_square(ours) + _square(theirs) - noise), 0.1 * np.median(variance))
        self._distance, self._noise = np.maximum(_square(ours - theirs) / unrelated, 1e-9), noise / unrelated

        # Noise in few directions varies more, as for a word of fixed phrases, whose mean context is long.
        share = (n / (n + m)).astype(np.float32)[:, None]
        fixedness = np.clip(_square(share * ours + (1 - share) * theirs) / variance - 1 / (n + m), 0, 0.8)
        self._log_variance = 2 / _directions(ours - theirs) + 0.22 * fixedness

    def shifts(self) -> Shifts:
        """The score is in standard deviations above noise plus twice the median word's drift."""
        distance, noise, deviation = self._distance, self._noise, np.sqrt(self._log_variance)
        score = np.log(distance / (noise + max(2 * self._drift, _LEAST_DRIFT))) / deviation
        n, m = self._reviews
        tested = n >= _LISTED_REVIEWS
        by_chance = upper_tail(np.log(distance / noise) / deviation + deviation / 2, _TAIL)
        # A word with few reviews can show little, so it gets less of the allowance for false finds.
        allowance = np.minimum(n * m / (n + m), 30)[tested] ** 2
        weighted = by_chance[tested] * allowance.sum() / (len(allowance) * allowance)
        listed = spread(discoveries(weighted, _FALSE_SHARE), tested, False) & (score > 0)
        return Shifts(
            spread(np.where(tested, score, np.nan), self._chosen, np.nan), spread(listed, self._chosen, False)
        )

    @property
    def shifted_share(self) -> float:
        """The share of words that shifted by more than ordinary drift."""
        return float(self._prior[~self._ordinary].sum())

    def evidence_for_common(self) -> Array:
        """What each word's contexts add to the log-odds that its shift is ordinary."""
        ordinary, beyond = (
            self._likelihood[:, sizes] @ self._prior[sizes] / self._prior[sizes].sum()
            for sizes in (self._ordinary, ~self._ordinary)
        )
        return spread(np.log(ordinary / beyond), self._chosen, 0)

    @cached_property
    def _ordinary(self) -> Array:
        return np.clip(_ORDINARY * self._drift, *_ORDINARY_RANGE) >= _SIZES

    @cached_property
    def _likelihood(self) -> Array:
        """Of each word's distance under each size of shift. Its logarithm is close to normal."""
        noise = self._noise[:, None]
        expected = noise + _SIZES
        # The last term covers the gaps between the sizes.
        variance = self._log_variance[:, None] * noise * (noise + 2 * _SIZES) / expected**2 + 0.01
        error = np.log(self._distance[:, None] / expected) + variance / 2
        log_likelihood = -(error**2 / variance + np.log(variance)) / 2
        return np.exp(np.maximum(log_likelihood - log_likelihood.max(axis=1, keepdims=True), -50))

    @cached_property
    def _prior(self) -> Array:
        return fit_prior(self._likelihood)

    @cached_property
    def _drift(self) -> float:
        return float(np.interp(0.5, self._prior.cumsum(), _SIZES))


def _square(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def _directions(rows: Array) -> float:
    """In how many directions the rows vary: one over their mean squared cosine."""
    rows, count = unit_length(rows), len(rows)
    mean_square = (np.square(rows.T @ rows).sum() - count) / (count * (count - 1))
    return float(1 / max(mean_square, 1 / rows.shape[1]))
