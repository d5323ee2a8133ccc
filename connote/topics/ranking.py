"""Orders a domain's topics. Each function returns a score, and whether a topic stands out from chance."""

import numpy as np

from connote.arrays import Array
from connote.terms.statistics import Shifts, discoveries, upper_tail
from connote.topics.stored import LEAST_PEOPLE

_FALSE_SHARE = 0.05


def beyond_usual(hits: Array, opposite: Array, reviews: Array) -> Shifts:
    """Each topic's hits, times the chance that its share of them is really above that of all the topics.

    A topic that reviews dwell on has more of both tones, so its share of the two must be high as well.
    """
    excess = np.minimum(_excess(hits, reviews), _excess(hits, hits + opposite))
    return Shifts(hits * upper_tail(-excess), (excess > 0) & (hits >= LEAST_PEOPLE))


def _excess(hits: Array, among: Array) -> Array:
    """In standard deviations."""
    usual = hits.sum() / max(among.sum(), 1)
    return (hits - usual * among) / np.sqrt(np.maximum(among * usual * (1 - usual), 1e-9))


def more_often(hits: Array, size: int, other_hits: Array, other_size: int) -> Shifts:
    """By how many standard deviations the first share is the greater: a likelihood-ratio test."""
    if not size or not other_size:
        return Shifts(np.zeros(len(hits)), np.zeros(len(hits), bool))
    expected = (hits + other_hits) * size / (size + other_size)
    # Counts are whole, so half a review of the excess is put down to that.
    excess = np.maximum(hits - expected - 0.5, 0)
    table = np.array(
        [expected, size - expected, hits + other_hits - expected, other_size - hits - other_hits + expected]
    )
    seen = table + np.array([[1], [-1], [-1], [1]]) * excess
    deviance = 2 * (seen * np.log(np.maximum(seen, 1e-9) / np.maximum(table, 1e-9))).sum(axis=0)
    score = np.sqrt(np.maximum(deviance, 0))
    return Shifts(score, discoveries(upper_tail(score), _FALSE_SHARE) & (hits >= LEAST_PEOPLE))
