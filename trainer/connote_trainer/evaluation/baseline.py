"""What a model has to beat: logistic regression on the TF-IDF of words and word pairs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from connote.arrays import Array
from connote.errors import InputError
from connote.text import scan
from connote_trainer.evaluation.reviews import Sample

FOLDS = 5
_COLUMN_BITS = 20
_TEXTS_AT_ONCE = 5_000


def trained_on(training: Sample, judged: Sample) -> Array:
    """The probability of positive for each entry of `judged`."""
    entries = training.distinct(training.labels >= 0)
    if len(np.unique(training.labels[entries])) < 2:
        raise InputError("The --baseline file needs both positive and negative reviews.", param="baseline")
    classifier = _classifier().fit(_counts([training.texts[at] for at in entries]), training.labels[entries])
    return classifier.predict_proba(_counts(judged.texts))[:, 1]


def cross_validated(judged: Sample) -> Array | None:
    """Each labelled entry's probability, from the other folds. None if a side has too few reviews."""
    entries = judged.distinct(judged.labels >= 0)
    labels = judged.labels[entries]
    if np.bincount(labels, minlength=2).min() < FOLDS:
        return None
    counts = _counts([judged.texts[at] for at in entries])
    counts = counts[:, np.unique(counts.indices)]  # The solver's time grows with the columns, used or not.
    chances = cross_val_predict(
        _classifier(), counts, labels, cv=StratifiedKFold(FOLDS), method="predict_proba"
    )
    # A review's copies in other categories take its answer, so that none is on both sides of a fold.
    return chances[:, 1].take(judged.fingerprints[entries].searchsorted(judged.fingerprints), mode="clip")


def _classifier() -> Any:
    return make_pipeline(
        TfidfTransformer(sublinear_tf=True),
        LogisticRegression(C=30, solver="liblinear", dual=True, max_iter=1_000, random_state=0),
    )


def _counts(texts: Sequence[str]) -> Any:
    """The model's own scanner cuts the text, so the baseline reads every script that the model does."""
    parts = []
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        units = scan(texts[first : first + _TEXTS_AT_ONCE])
        rows = np.repeat(np.arange(len(units.starts) - 1, dtype=np.int32), np.diff(units.starts))
        paired = rows[1:] == rows[:-1]
        keys = np.concatenate([units.keys, (units.keys[:-1] * np.uint64(31) + units.keys[1:])[paired]])
        columns = (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _COLUMN_BITS)).astype(np.int32)
        cells = np.concatenate([rows, rows[1:][paired]]), columns
        parts.append(
            sparse.csr_array((np.ones(len(keys)), cells), (len(units.starts) - 1, 1 << _COLUMN_BITS))
        )
    return sparse.vstack(parts, format="csr")
