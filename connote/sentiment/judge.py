"""Scores units. Queries and the trainer's own measurements both come here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import kernel
from connote.sentiment.clauses import OPENS_SENTENCE
from connote.sentiment.cues import Cues
from connote.sentiment.features import Features, features_of, salted_lineages
from connote.sentiment.linear import Evidence, LabelModel, RatingModel
from connote.sentiment.opinions import Opinions, Tone, Tones
from connote.sentiment.weighing import known_words, weigh
from connote.taxonomy import Taxonomy
from connote.text import Units

_SENTENCE_UNITS = 25
"""Each sentence after the first makes a text as much more like a review as this many units."""
_RATING_SLOPE, _LEAST_RATING_SLOPE = 0.6, 0.05
"""The log-odds of a sentence's place on the scale, for each of its label's."""


@dataclass(frozen=True)
class Blend(ArrayGroup):
    """A text is read as a sentence up to one size, as a whole review from another, and as both between."""

    prefix = "blend"
    sizes: Array
    valence_gain: Array
    """For each node, what the known words are worth in a whole review."""
    salts: Array

    @classmethod
    def of_format_1(cls, nodes: int) -> Self:
        """It read every text as a review."""
        return cls(np.array([-2.0, -1.0]), np.zeros(nodes), np.arange(nodes))


@dataclass(frozen=True)
class Drift(ArrayGroup):
    """What the average unit says, in reviews of which half are kind.

    Kind reviews teach that every word praises a little. A review's bias undoes that, but a sentence has none.
    """

    prefix = "drift"
    log_odds: Array
    """For each node."""


@dataclass(frozen=True)
class Verdicts:
    """One entry a text, then what they were made from."""

    tones: Tones
    rating: Array | None
    as_review: Array
    """The share of the log-odds that came from reading the text as a whole review."""
    has_known_words: Array
    features: Features
    evidence: Evidence
    opinions: Opinions


@dataclass(frozen=True)
class Judge:
    label: LabelModel
    rating: RatingModel | None
    cues: Cues
    blend: Blend
    drift: Drift
    lineages: Array

    @classmethod
    def read(cls, arrays: Mapping[str, Array], taxonomy: Taxonomy) -> Self:
        if Cues.is_in(arrays):
            cues, blend = Cues.read(arrays), Blend.read(arrays)
        else:
            cues, blend = Cues.from_format_1(arrays), Blend.of_format_1(len(taxonomy))
        rating = RatingModel.read(arrays) if RatingModel.is_in(arrays) else None
        drift = Drift.read(arrays) if Drift.is_in(arrays) else Drift(np.zeros(len(taxonomy)))
        lineages = salted_lineages(taxonomy, blend.salts)
        return cls(LabelModel.read(arrays), rating, cues, blend, drift, lineages)

    def named(self) -> dict[str, Array]:
        groups = self.label, self.rating, self.cues, self.blend, self.drift
        return {name: array for group in groups if group for name, array in group.named().items()}

    def features(self, units: Units, nodes: Array) -> Features:
        return features_of(units, self.lineages[nodes], self.cues, len(self.label.weights))

    def opinions(self, units: Units, nodes: Array) -> Opinions:
        features = self.features(units, nodes)
        return self._opinions(features, self.label.evidence(features), nodes)

    def _opinions(self, features: Features, evidence: Evidence, nodes: Array) -> Opinions:
        said = weigh(features, evidence, self.label.gain[nodes], self.drift.log_odds[nodes])
        return Opinions(*said, features.clauses.marks)

    def verdicts(self, units: Units, nodes: Array) -> Verdicts:
        features = self.features(units, nodes)
        evidence = self.label.evidence(features)
        opinions = self._opinions(features, evidence, nodes)
        sentence = opinions.of_spans(units.starts[:-1], units.starts[1:])
        review = self.label.log_odds(evidence, features, nodes)
        review += known_totals(features) * self.blend.valence_gain[nodes]

        share = np.interp(review_sizes(features), self.blend.sizes, [0, 1])
        log_odds = share * review + (1 - share) * sentence.log_odds
        rating = None
        if self.rating:
            place = self.rating.log_odds(self.rating.evidence(features), features, nodes)
            place = share * place + (1 - share) * _RATING_SLOPE * sentence.log_odds
            rating = self.rating.ratings(agreeing(place, log_odds))
        tones = Tones.of(log_odds, sentence.tone == Tone.MIXED)
        return Verdicts(
            tones,
            rating,
            share,
            text_sums(features.clauses.valences != 0, units.starts) > 0,
            features,
            evidence,
            opinions,
        )

    def contributions(self, verdicts: Verdicts, nodes: Array) -> Array:
        """What each unit adds to its text's log-odds, and the bigram and the trigram that end at it."""
        features, opinions = verdicts.features, verdicts.opinions
        sizes, share = np.diff(features.starts), verdicts.as_review
        slots = self.label.contributions(verdicts.evidence, features, nodes)
        review = slots[:, : opinions.ngrams.shape[1]].copy()
        review[:, 0] += slots[:, review.shape[1] :].sum(axis=1)
        worth = features.evidence_scale * self.blend.valence_gain[nodes]
        review[:, 0] += known_words(features) * np.repeat(worth, sizes)
        sentence = np.repeat(1 - share, sizes) * opinions.shares(features.starts)
        return np.repeat(share, sizes)[:, None] * review + sentence[:, None] * opinions.ngrams


def known_totals(features: Features) -> Array:
    """What each text's known words say of it as a whole review, before calibration."""
    return text_sums(known_words(features), features.starts) * features.evidence_scale


def review_sizes(features: Features) -> Array:
    sentences = text_sums(features.clauses.marks & OPENS_SENTENCE, features.starts) / OPENS_SENTENCE
    return np.diff(features.starts) + _SENTENCE_UNITS * np.maximum(sentences - 1, 0)


def agreeing(place: Array, log_odds: Array) -> Array:
    """Keep a rating's log-odds on the label's side of the middle of the scale."""
    least = _LEAST_RATING_SLOPE * log_odds
    return np.where(log_odds >= 0, np.maximum(place, least), np.minimum(place, least))


@kernel
def text_sums(values: Array, starts: Array) -> Array:
    sums = np.empty(len(starts) - 1)
    for text in range(len(sums)):
        total = 0.0
        for at in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            total += values[at]
        sums[text] = total
    return sums
