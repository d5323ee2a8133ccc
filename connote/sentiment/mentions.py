"""What the words around a span say of it. After two passes over the units, a span takes constant time."""

from typing import NamedTuple

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment.clauses import COMPARED, CONTRASTS, OPENS_CLAUSE
from connote.sentiment.features import BIGRAM, TRIGRAM


class Hearing(NamedTuple):
    """The share of an opinion that carries past one unit, into the next clause, and past a "but"."""

    unit: float
    clause: float
    contrast: float
    gain: float


_NEAR, _FAR = Hearing(0.78, 0.15, 0.0, 1.7), Hearing(0.98, 0.9, 0.2, 0.55)
_DROWNING = 2.0
"""The rest of the sentence is heard the less, the more the nearest words say."""
_RIVAL = -0.7
"""What a rival gets of the words before it: "better than the old one"."""


def around(
    ngrams: Array, weights: Array, marks: Array, firsts: Array, stops: Array, sentences: Array
) -> Array:
    """Each span's log-odds, from the rest of its sentence. `sentences` are their first units."""
    near, far = (
        _heard(ngrams, weights, marks, firsts, stops, sentences, np.array(hearing, np.float32))
        for hearing in (_NEAR, _FAR)
    )
    return near + far * np.exp(-_DROWNING * np.abs(near))


@kernel
def _heard(
    ngrams: Array, weights: Array, marks: Array, firsts: Array, stops: Array, sentences: Array, hearing: Array
) -> Array:
    unit, clause, contrast, gain = hearing
    size = len(marks)
    carried = np.zeros(size + 2, np.float32)  # Across the gap before each unit.
    for at in range(size):
        carried[at] = contrast if marks[at] & CONTRASTS else clause if marks[at] & OPENS_CLAUSE else unit
    carried[sentences] = 0
    before, after = np.zeros(size + 1, np.float32), np.zeros(size + 1, np.float32)
    for at in range(1, size):
        before[at] = carried[at] * (before[at - 1] + weights[at - 1])
    for at in range(size - 1, -1, -1):
        after[at] = carried[at] * (after[at + 1] + weights[at])

    heard = np.empty(len(firsts))
    for span in range(len(firsts)):
        first, stop = firsts[span], stops[span]
        # The n-grams that end just after the span hold its last word.
        one_on, two_on = min(stop, size - 1), min(stop + 1, size - 1)
        hidden = (
            ngrams[one_on, BIGRAM] + ngrams[one_on, TRIGRAM] + carried[stop + 1] * ngrams[two_on, TRIGRAM]
        )
        side = _RIVAL if marks[first] & COMPARED else 1.0
        heard[span] = gain * (side * before[first] + after[stop] - carried[stop] * hidden)
    return heard
