"""A domain's own vocabulary: words that it uses more than the other side does, and whose vectors moved."""

import numpy as np

from connote.arrays import Array
from connote.terms.sides import Side
from connote.terms.statistics import Shifts, discoveries, sigmoid, upper_tail

_FALSE_SHARE = 0.1
_EXCLUSIVE = 20
"""A word that is this many times as frequent here as there is the domain's own."""


def own_vocabulary(here: Side, there: Side, distances: Array) -> Shifts:
    """Weigh each word's distance by how one-sided its use is and how many reviews have it.

    A vector also moves when a domain avoids a word, and the distance alone varies more between seeds.
    """
    ratio, error = _log_ratio(here, there)
    score = distances * np.tanh((ratio - error) / 2) * np.log1p(here.mentions)
    # The likelihood-ratio test of each side's share of the mentions.
    share, total = sigmoid(_log_size_ratio(here, there)), np.maximum(here.mentions + there.mentions, 1)
    deviance = sum(
        2 * mentions * np.log(np.maximum(mentions, 1) / (total * expected))
        for mentions, expected in ((here.mentions, share), (there.mentions, 1 - share))
    )
    by_chance = upper_tail(np.sign(ratio) * np.sqrt(np.maximum(deviance, 0)))
    # These words were picked for being frequent here, so the whole vocabulary counts as tested.
    return Shifts(score, discoveries(by_chance, _FALSE_SHARE, len(here.tables.words)) & (score > 0))


def p_exclusive(here: Side, there: Side) -> Array:
    ratio, error = _log_ratio(here, there)
    return upper_tail((np.log(_EXCLUSIVE) - ratio) / error)


def _log_size_ratio(here: Side, there: Side) -> Array:
    """Mentions of common words grow with the number of reviews, and of rare ones with their length."""
    return np.log(max((here.size + 1) / (there.size + 1), (here.tokens + 1) / (there.tokens + 1)))


def _log_ratio(here: Side, there: Side) -> tuple[Array, Array]:
    """How much more often the first side mentions a word, and the standard error of that."""
    ours, theirs = here.mentions + 0.5, there.mentions + 0.5
    return np.log(ours / theirs) - _log_size_ratio(here, there), np.sqrt(1 / ours + 1 / theirs)
