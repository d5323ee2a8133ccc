"""Fits the label and rating models, then calibrates and measures them on reviews that they have not seen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.sentiment import Scores
from connote.sentiment.features import Negation
from connote.sentiment.linear import LabelModel, Linear, RatingModel, sigmoid
from connote.tables import Tables
from connote.taxonomy import ROOT
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.units import units_of
from connote_trainer.sentiment.calibration import calibrate, cross_calibrated
from connote_trainer.sentiment.language import learn_language
from connote_trainer.sentiment.metrics import sentiment_metrics
from connote_trainer.sentiment.regression import Regression, Task

_LEAST_SLOT_BITS, _MOST_SLOT_BITS = 16, 24
_TRIAL_LABELS, _MOST_TRIAL_SHARE, _LEAST_MEASURED = 2_000, 0.2, 30
_AT_ONCE = 1 << 18
_LABEL_BAYES_SHARE, _RATING_BAYES_SHARE = 0.025, 0.0
"""Naive Bayes is too sure of the reviews that it has counted. That helps labels, and spoils ratings."""


def add_scorer(work: Work) -> Tables:
    arrays, metrics = train_sentiment(work.corpus, work.tables, work.threads, work.plan.seed)
    return work.tables.adding(arrays, sentiment=metrics)


def train_sentiment(
    corpus: Corpus, tables: Tables, threads: int, seed: int
) -> tuple[dict[str, Array], dict[str, Any]]:
    """Return the arrays to add to the model and their metrics. Both are empty without both labels."""
    labels = _task(
        corpus,
        lambda span: np.where(corpus.labels[span] < 0, np.nan, corpus.labels[span]),
        _LABEL_BAYES_SHARE,
    )
    if labels is None:
        return {}, {}
    bits = int(4 * len(corpus.units) * labels.count / len(corpus)).bit_length()
    size = 1 << min(max(bits, _LEAST_SLOT_BITS), _MOST_SLOT_BITS)
    regression = Regression(corpus, tables, size, Negation.built_in(), threads, seed)
    # Few labels need a larger trial than the held-out reviews.
    share = min(_MOST_TRIAL_SHARE, _TRIAL_LABELS / labels.count)
    trial = max(corpus.held_out, min(int(share * len(corpus)), _AT_ONCE))

    model, log_odds = _learn(regression, labels, trial)
    arrays = {
        **LabelModel(**vars(model)).named(),
        **learn_language(corpus, 0).named(),
        **regression.negation.named(),
    }
    ratings = None
    low, high = corpus.scale or (0, 1)
    stars = _task(corpus, lambda span: (corpus.ratings[span] - low) / (high - low), _RATING_BAYES_SHARE)
    if corpus.scale and stars:
        model, rating_log_odds = _learn(regression, stars, trial)
        rating_model = RatingModel(**vars(model), scale=np.array([low, high], np.float64))
        arrays |= rating_model.named()
        ratings = rating_model.ratings(rating_log_odds)

    if (corpus.labels[:trial] >= 0).sum() < _LEAST_MEASURED:
        return arrays, {}
    language = learn_language(corpus, trial)
    readings = (language.reading(units_of(corpus, span.start, span.stop)) for span in _pieces(corpus, trial))
    readable, coverage = np.hstack([(reading.readable, reading.coverage) for reading in readings])
    scores = Scores(sigmoid(log_odds), readable > 0, coverage, ratings)
    return arrays, sentiment_metrics(scores, corpus.labels[:trial], corpus.ratings[:trial])


def _task(corpus: Corpus, values: Callable[[slice], Array], bayes_share: float) -> Task | None:
    """None where there is nothing to tell apart."""

    def targets(span: slice) -> Array:
        return values(span).astype(np.float64)

    total, count, ends = 0.0, 0, set[float]()
    for first in range(0, len(corpus), _AT_ONCE):
        some = targets(slice(first, first + _AT_ONCE))
        if len(some := some[~np.isnan(some)]):
            total, count, ends = total + some.sum(), count + len(some), ends | {some.min(), some.max()}
    return Task(targets, bayes_share, float(total / count), count) if len(ends) > 1 else None


def _pieces(corpus: Corpus, stop: int) -> Iterator[slice]:
    return (slice(*piece) for piece in ranges(corpus.unit_starts, _AT_ONCE, 0, stop))


def _learn(regression: Regression, task: Task, trial: int) -> tuple[Linear, Array]:
    """Return a calibrated model, and honest log-odds for the first `trial` reviews.

    The embeddings have seen the labels of all but the held-out reviews. So a larger trial runs without
    them, and is followed by a fit with them on every review.
    """
    corpus = regression.corpus
    is_held_out = trial == corpus.held_out
    model = regression.fit(task, trial, use_vectors=is_held_out)
    targets, nodes = task.targets(slice(0, trial)), corpus.nodes[:trial]
    in_domain = _inputs(regression, model, nodes)
    calibrations = np.tile(calibrate(in_domain, targets), (len(model.gain), 1))
    # Without a domain there is less evidence, and each piece of it counts for more.
    calibrations[ROOT] = calibrate(_inputs(regression, model, np.full(trial, ROOT)), targets)
    if not is_held_out:
        model = regression.fit(task, 0, use_vectors=True)
    slope, shift = calibrations.T
    calibrated = replace(model, gain=slope * model.gain, bias=slope * model.bias + shift)
    return calibrated, cross_calibrated(in_domain, targets)


def _inputs(regression: Regression, model: Linear, nodes: Array) -> Array:
    """What calibration needs of the corpus's first reviews, scored at these nodes."""
    lineages, inputs = regression.corpus.taxonomy.lineage_table, np.empty((len(nodes), 2))
    for span in _pieces(regression.corpus, len(nodes)):
        features = regression.features(span, lineages[nodes[span]])
        inputs[span, 0], inputs[span, 1] = model.log_odds(features, nodes[span]), features.fullness
    return inputs
