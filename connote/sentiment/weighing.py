"""What each word says in its place, in log-odds: what labels taught, and what was known without them."""

from typing import NamedTuple

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.sentiment.clauses import LISTED, MOOD, NEGATOR, OPENS_SENTENCE, PLAIN, RULED
from connote.sentiment.cues import VALENCE_STEP
from connote.sentiment.features import BIGRAM, DOMAINS, REPEATED, TRIGRAM, UNIGRAM, Features
from connote.sentiment.linear import Evidence


class Worth(NamedTuple):
    """How much each kind of evidence counts in a sentence."""

    weight: float = 1.05
    polarity: float = 30.0
    """Of a word with no valence, standing alone. It is squared, so that a faint one counts for little."""
    listed: float = 2.0
    """A factor for the weights of opinion and grammar words. The others' are partly about the product."""
    negator: float = -0.3
    """Reviewers mostly negate what they had wanted."""


_WORTH, _MOST_POLARITY_WORTH = Worth(), np.float32(6)
_LONG_SENTENCE = 12
_VALENCE_WORTH = VALENCE_STEP * np.array([[0.35, 0.6], [-0.3, -0.4], [-0.15, 0.5], [0.35, 0.6]], np.float32)
"""For each mood, the log-odds of a valence that praises and of one that blames. Blame is the surer sign."""


def weigh(features: Features, evidence: Evidence, gains: Array, drifts: Array) -> tuple[Array, Array]:
    """Return what each unit says with the bigram and the trigram that end at it, apart and added up.

    For each text, `gains` has the log-odds of a step, and `drifts` those to take from every unit.
    """
    learnt, clauses = (evidence.weights, evidence.polarities), features.clauses
    worth = np.array(_WORTH, np.float32)
    texts = features.starts, gains, drifts
    return _weigh(*learnt, clauses.marks, clauses.valences, *texts, worth, _VALENCE_WORTH)


def known_words(features: Features) -> Array:
    """The log-odds of each unit's valence in its mood, or 0 where the review has had it before."""
    return _known_words(features.slots, features.clauses.marks, features.clauses.valences, _VALENCE_WORTH)


@kernel
def _known_words(slots: Array, marks: Array, valences: Array, valence_worth: Array) -> Array:
    said = np.empty(len(marks), np.float32)
    for at in range(len(marks)):
        worth = valence_worth[marks[at] & MOOD, np.uint8(valences[at] < 0)]
        said[at] = worth * np.float32(valences[at] * (slots[at, UNIGRAM] < REPEATED))
    return said


@inline
def _brevity(marks: Array, first: int, stop: int) -> np.float32:
    """From 1 for a sentence of one word to 0 for a long one, whose other words say enough."""
    size = 1
    while size < _LONG_SENTENCE and first + size < stop and not marks[first + size] & OPENS_SENTENCE:
        size += 1
    return np.float32((_LONG_SENTENCE / size - 1) / (_LONG_SENTENCE - 1))


@kernel
def _weigh(
    steps: Array,
    polarities: Array,
    marks: Array,
    valences: Array,
    starts: Array,
    gains: Array,
    drifts: Array,
    worth: Array,
    valence_worth: Array,
) -> tuple[Array, Array]:
    """Weights were fitted to whole reviews, so some of them mislead in a sentence, and are left out:

    - those that contradict a known word, as kind reviews teach that "drawback" is praise;
    - a negator's and the n-grams' in its scope, if that holds a known word: "don't love it" has no "love it";
    - n-grams that start in another sentence.
    """
    ngrams, weights = np.empty((len(marks), DOMAINS), np.float32), np.empty(len(marks), np.float32)
    weight_worth, polarity_worth, listed_worth, negator_worth = worth
    for text in range(len(gains)):
        gain, step = np.float32(gains[text]), np.float32(gains[text]) * weight_worth
        one_back = two_back = False
        alone = np.float32(0)
        for at in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            mark = marks[at]
            goes_on, is_ruled, is_negator = mark & OPENS_SENTENCE == 0, mark & RULED != 0, mark & NEGATOR != 0
            if not goes_on:
                alone = polarity_worth * _brevity(marks, int(np.int64(at)), starts[text + 1])
            own = np.float32(steps[at, UNIGRAM]) * (
                listed_worth if mark & (LISTED | NEGATOR) else np.float32(1)
            )
            for column in range(DOMAINS, steps.shape[1]):
                own += np.float32(steps[at, column])
            polarity = gain * np.float32(polarities[at] * (valences[at] == 0))
            word = step * own + polarity * min(alone * abs(polarity), _MOST_POLARITY_WORTH)
            bigram = step * np.float32(steps[at, BIGRAM] * (one_back & goes_on))
            trigram = step * np.float32(steps[at, TRIGRAM] * (two_back & goes_on))

            known = valence_worth[mark & MOOD, np.uint8(valences[at] < 0)] * np.float32(valences[at])
            counts = np.float32((known * (word + bigram + trigram) >= 0) & ~(is_ruled & is_negator))
            word = counts * word + known + negator_worth * np.float32(is_negator & ~is_ruled)
            word -= np.float32(drifts[text])
            ngrams[at, UNIGRAM], ngrams[at, BIGRAM], ngrams[at, TRIGRAM] = (
                word,
                counts * bigram,
                counts * trigram,
            )
            weights[at] = word + counts * (bigram + trigram)
            one_back, two_back = ~(is_ruled & (mark & MOOD != PLAIN)), one_back & goes_on
    return ngrams, weights
