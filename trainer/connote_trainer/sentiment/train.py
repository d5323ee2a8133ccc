"""Fits the label and rating models, then calibrates and measures them on reviews that they have not seen."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.sentiment import Scores
from connote.sentiment.judge import Blend, Drift, Judge, review_sizes
from connote.sentiment.language import Language
from connote.sentiment.linear import LabelModel, RatingModel
from connote.tables import Tables
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.units import units_of
from connote_trainer.sentiment.base import Base, News, Studied, new_salts
from connote_trainer.sentiment.calibration import USUAL_VALENCE_GAIN, Calibration, drift_of
from connote_trainer.sentiment.knowledge import Knowledge
from connote_trainer.sentiment.language import learn_language
from connote_trainer.sentiment.metrics import sentiment_metrics
from connote_trainer.sentiment.regression import Regression
from connote_trainer.sentiment.tasks import Task, label_task, rating_task
from connote_trainer.team import Team

_LEAST_SLOT_BITS, _MOST_SLOT_BITS = 16, 24
_TRIAL_LABELS, _MOST_TRIAL_SHARE, _LEAST_MEASURED, _FOLDS = 2_000, 0.2, 30, 5
_AT_ONCE = 1 << 18
_SMALL_CORPUS, _NEARLY_ALL = 10_000, 0.85
_SPACED, _UNSPACED, _LONGEST_SENTENCE = (0.3, 32), (0.05, 8), 88
"""The size from which a text is read wholly as a review: its quantile in the corpus, and its bounds.

Clauses of single characters are read poorly, so without spaces the labels take over sooner.
"""


def add_scorer(work: Work) -> Tables:
    base = work.corpus.prior.tables if work.corpus.prior else None
    arrays, metrics = train_sentiment(work.corpus, work.tables, work.team, work.plan.seed, base)
    return work.tables.adding(arrays, sentiment=metrics)


def train_sentiment(
    corpus: Corpus, tables: Tables, team: Team, seed: int, base: Tables | None = None
) -> tuple[dict[str, Array], dict[str, Any]]:
    """Return the arrays to add to the model, and their metrics.

    The scorer of `base`, an earlier model, is the prior. Without both labels it is carried over, and if
    there is none to carry, the arrays and the metrics are empty.
    """
    negative, positive = (int(np.count_nonzero(corpus.labels == side)) for side in (0, 1))
    counts = {"negative_labels": negative, "positive_labels": positive}
    bits = int(4 * len(corpus.units) * (negative + positive) / len(corpus)).bit_length()
    size = 1 << min(max(bits, _LEAST_SLOT_BITS), _MOST_SLOT_BITS)
    earlier = Base.of(base, corpus.taxonomy, size)
    news = earlier.news(corpus) if earlier else News()
    if earlier and negative and positive and _supersedes(corpus, earlier, news):
        earlier, news = None, News()
    labels = label_task(corpus, earlier.judge if earlier else None)
    knowledge = Knowledge.of(corpus.language, earlier.cues if earlier else None)

    def language(first: int) -> Language:
        return learn_language(corpus, first, knowledge.words, earlier.language if earlier else None)

    if labels is None:
        if earlier is None:
            return {}, {}
        blend = earlier.judge.blend
        blend = blend if earlier.cues else replace(blend, sizes=np.array([0.5, 1]) * _LONGEST_SENTENCE)
        judge = replace(earlier.judge, cues=earlier.cues or knowledge.cues, blend=blend)
        return judge.named() | language(0).named() | (
            earlier.studied.named() if earlier.studied else {}
        ), counts

    trial = len(is_new := _trial(corpus, labels, news))
    salts = earlier.judge.blend.salts if earlier else new_salts(corpus.taxonomy)
    size = len(earlier.judge.label.weights) if earlier else size
    regression = Regression(corpus, tables, size, knowledge, salts, news, team, seed)
    lessons = _Lessons(regression, labels, rating_task(corpus, earlier.judge if earlier else None), earlier)

    # The vectors have seen the labels of all but the held-out reviews. So a larger trial runs without
    # them, and is followed by a fit with them on every review.
    is_final = trial <= corpus.held_out
    tried = lessons.fit(trial, use_vectors=is_final)
    calibrations = lessons.calibrations(tried, is_new)
    tried = replace(tried, drift=drift_of(corpus, _calibrated(tried, calibrations), is_new))
    judge = tried if is_final else replace(lessons.fit(0, use_vectors=True), drift=tried.drift)
    judge = _calibrated(judge, calibrations)
    arrays = (
        judge.named()
        | language(0).named()
        | Studied.of(corpus, trial * is_final, earlier, news.share).named()
    )
    if not trial:
        return arrays, counts
    scores = _cross_calibrated(corpus, tried, calibrations, language(trial))
    known = (
        np.where(is_new, corpus.labels[:trial], -1),
        np.where(is_new, corpus.ratings[:trial], np.nan),
    )
    return arrays, counts | sentiment_metrics(scores, *known)


def _supersedes(corpus: Corpus, earlier: Base, news: News) -> bool:
    """A small corpus that holds its base's reviews is best fitted afresh: too few are new to calibrate on."""
    return len(corpus) < _SMALL_CORPUS and (1 - news.share) * len(corpus) > _NEARLY_ALL * earlier.reviews


def _trial(corpus: Corpus, labels: Task, news: News) -> Array:
    """Which reviews of the trial are new. Few labels need more than those held out; very few get none."""
    share = min(_MOST_TRIAL_SHARE, _TRIAL_LABELS / labels.count)
    size = max(corpus.held_out, min(int(share * len(corpus)), _AT_ONCE))
    is_new = news.is_new(corpus, slice(0, size))
    return is_new if np.count_nonzero(is_new & (corpus.labels[:size] >= 0)) >= _LEAST_MEASURED else is_new[:0]


@dataclass(frozen=True)
class _Lessons:
    regression: Regression
    labels: Task
    stars: Task | None
    earlier: Base | None

    def fit(self, first: int, *, use_vectors: bool) -> Judge:
        """Learn from the reviews from `first` on. The result is not calibrated."""
        regression, earlier = self.regression, self.earlier
        model, cues = regression.fit(self.labels, first, use_vectors=use_vectors)
        rating = earlier.judge.rating if earlier else None
        if self.stars:
            stars, _ = regression.fit(self.stars, first, use_vectors=use_vectors)
            rating = RatingModel(**vars(stars), scale=np.array(regression.corpus.scale, np.float64))
        usual = np.full(len(model.gain), USUAL_VALENCE_GAIN)
        gain = earlier.judge.blend.valence_gain if earlier and earlier.cues else usual
        blend = Blend(_blend_sizes(regression), gain, regression.salts)
        drift = earlier.judge.drift if earlier else Drift(np.zeros(len(gain)))
        return Judge(LabelModel(**vars(model)), rating, cues, blend, drift, regression.lineages)

    def calibrations(self, judge: Judge, is_new: Array) -> list[Calibration]:
        """The label's, then the rating's if that was fitted."""
        pairs = (judge.label, self.labels), (judge.rating, self.stars)
        corpus = self.regression.corpus
        return [Calibration.of(corpus, judge, model, task, is_new) for model, task in pairs if model and task]


def _blend_sizes(regression: Regression) -> Array:
    """Labels are the better guide down to the length of the corpus's shorter reviews."""
    corpus = regression.corpus
    first = slice(*next(ranges(corpus.unit_starts, _AT_ONCE, 0, len(corpus))))
    share, least = _SPACED if corpus.language.spaced else _UNSPACED
    shorter = np.quantile(review_sizes(regression.features(first, corpus.nodes[first])), share)
    return np.array([0.5, 1]) * np.clip(shorter, least, _LONGEST_SENTENCE)


def _calibrated(judge: Judge, calibrations: list[Calibration], left_out: slice = slice(0)) -> Judge:
    label, valence_gain = calibrations[0].applied(judge.label, left_out)
    judge = replace(judge, label=label, blend=replace(judge.blend, valence_gain=valence_gain))
    if judge.rating and len(calibrations) > 1:
        judge = replace(judge, rating=calibrations[1].applied(judge.rating, left_out)[0])
    return judge


def _cross_calibrated(
    corpus: Corpus, judge: Judge, calibrations: list[Calibration], language: Language
) -> Scores:
    """Score each review of the trial under a calibration that was fitted to the others."""
    scores = []
    for fold in pairwise(np.linspace(0, len(calibrations[0].targets), _FOLDS + 1, dtype=int).tolist()):
        calibrated = _calibrated(judge, calibrations, slice(*fold))
        for first, stop in ranges(corpus.unit_starts, _AT_ONCE, *fold):
            reading = language.reading(units_of(corpus, first, stop))
            scores.append(Scores.of(reading, calibrated.verdicts(reading.units, corpus.nodes[first:stop])))
    return Scores.joined(scores)
