"""The tone of a sentence, or of a thing that it names."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment.clauses import MOOD, NEGATED, OPENS_CLAUSE, OUTWEIGHED
from connote.sentiment.features import UNIGRAM
from connote.sentiment.linear import sigmoid
from connote.sentiment.mentions import around


class Tone(IntEnum):
    UNKNOWN = -1
    NEGATIVE = 0
    POSITIVE = 1
    NEUTRAL = 2
    MIXED = 3


_NEUTRAL = -0.5, 0.45
"""The log-odds between which a text is neutral."""
_OUTWEIGHED_SHARE = 0.45
_LENGTH = 3, 0.65
_FAINT_SHARE, _CLEAR_WORD = 0.3, 0.7
"""Many faint words add up to less than one clear one, so "it has a battery" stays neutral."""
_CLEAR_CLAUSE, _LEAST_MINORITY = 0.7, 0.4
"""A text is mixed if its clear clauses on one side reach this share of those on the other."""


@dataclass(frozen=True)
class Tones:
    tone: Array
    """Values of `Tone`."""
    log_odds: Array

    @classmethod
    def of(cls, log_odds: Array, mixed: Array | bool = False) -> "Tones":
        low, high = _NEUTRAL
        side = np.where(log_odds > high, Tone.POSITIVE, np.where(log_odds < low, Tone.NEGATIVE, Tone.NEUTRAL))
        return cls(np.where(mixed, Tone.MIXED, side).astype(np.int8), log_odds)

    @property
    def probability(self) -> Array:
        """Of positive rather than negative."""
        return sigmoid(self.log_odds)


@dataclass(frozen=True)
class Opinions:
    """What each unit of some texts says. A span is `firsts[i]:stops[i]` of those units."""

    ngrams: Array
    """For each unit, the log-odds of the unit itself, and of the bigram and the trigram that end at it."""
    weights: Array
    """Their sum."""
    marks: Array

    @property
    def negated(self) -> Array:
        return self.marks & MOOD == NEGATED

    @cached_property
    def clause_starts(self) -> Array:
        """The first unit of each clause, then the number of units."""
        return np.append(np.flatnonzero(self.marks & OPENS_CLAUSE), len(self.marks))

    def of_spans(self, firsts: Array, stops: Array) -> Tones:
        """Each span read as a sentence."""
        total, praise, blame, scale = self._sums(firsts, stops)
        mixed = np.minimum(praise, blame) > _LEAST_MINORITY * np.maximum(praise, blame)
        return Tones.of(total * scale, mixed)

    def of_mentions(self, firsts: Array, stops: Array, sentence_starts: Array) -> Tones:
        """What is said of each span. Its own words are hidden, or "tank" would be blamed for being one."""
        return Tones.of(around(self.ngrams, self.weights, self.marks, firsts, stops, sentence_starts))

    def shares(self, starts: Array) -> Array:
        """What each unit's weight counts for, when the spans from one start to the next are sentences."""
        scale = np.repeat(self._sums(starts[:-1], starts[1:])[-1], np.diff(starts))
        return scale * np.where(self.marks & OUTWEIGHED, _OUTWEIGHED_SHARE, 1.0)

    def _sums(self, firsts: Array, stops: Array) -> tuple[Array, Array, Array, Array]:
        units = self.ngrams, self.weights, self.marks
        total, praise, blame, clearest = _add_up(*units, firsts, stops, _OUTWEIGHED_SHARE, _CLEAR_CLAUSE)
        # One word of praise settles a short sentence, and says less of a long one.
        scale = (12 / (stops - firsts + _LENGTH[0])) ** _LENGTH[1]
        return total, praise, blame, scale * np.interp(clearest, [0, _CLEAR_WORD], [_FAINT_SHARE, 1])


@kernel
def _add_up(
    ngrams: Array, weights: Array, marks: Array, firsts: Array, stops: Array, outweighed: float, clear: float
) -> tuple[Array, Array, Array, Array]:
    """Each span's total, those of its clauses that clearly praise and blame, and its clearest word."""
    totals, praise, blame, clearest = np.zeros((4, len(firsts)))
    for span in range(len(firsts)):
        at, stop, most = np.uint64(firsts[span]), np.uint64(stops[span]), np.float32(0)
        while at < stop:
            clause, share, first = np.float32(0), outweighed if marks[at] & OUTWEIGHED else 1.0, at
            while at < stop and (at == first or not marks[at] & OPENS_CLAUSE):
                clause, most = clause + weights[at], max(most, abs(ngrams[at, UNIGRAM]))
                at += np.uint64(1)
            totals[span] += share * clause
            praise[span] += clause * (clause > clear)
            blame[span] -= clause * (clause < -clear)
        clearest[span] = most
    return totals, praise, blame, clearest
