"""How good sentiment answers are. Labels are 1 or 0, and an answer of -1, unknown, is always wrong."""

import numpy as np

from connote.arrays import Array
from connote.sentiment import Scores

_BINS = 10


def accuracy(labels: Array, answers: Array) -> float:
    return float(np.mean(labels == answers))


def macro_f1(labels: Array, answers: Array) -> float:
    """The mean F1 of the classes that occur among the labels or the answers."""
    sides = [(labels == side, answers == side) for side in (0, 1)]
    scores = [2 * (true & said).sum() / size for true, said in sides if (size := true.sum() + said.sum())]
    return float(np.mean(scores))


def calibration_error(labels: Array, probabilities: Array) -> float:
    """The mean gap between the probability of positive and the share of positives, in ten equal bins."""
    bins = np.minimum(probabilities * _BINS, _BINS - 1).astype(np.intp)
    return float(np.abs(np.bincount(bins, probabilities - labels)).sum() / max(len(labels), 1))


def sentiment_metrics(scores: Scores, labels: Array, ratings: Array | None = None) -> dict[str, float]:
    """Plain JSON, and empty without labels. Reviews with a label of -1 count only for the rating."""
    labelled = labels >= 0
    if not labelled.any():
        return {}
    answered = labelled & scores.readable
    metrics = {
        "accuracy": accuracy(labels[labelled], scores.labels[labelled]),
        "macro_f1": macro_f1(labels[labelled], scores.labels[labelled]),
        "majority_accuracy": float(np.bincount(labels[labelled]).max() / labelled.sum()),
        **{
            f"recall_{name}": float(np.mean(scores.labels[labels == side] == side))
            for side, name in enumerate(("negative", "positive"))
            if (labels == side).any()
        },
        "calibration_error": calibration_error(labels[answered], scores.probability[answered]),
        "unknown": float(1 - scores.readable[labelled].mean()),
        "reviews": int(labelled.sum()),
    }
    if scores.rating is not None and ratings is not None:
        errors = np.abs(scores.rating - ratings)[scores.readable & ~np.isnan(ratings)]
        if len(errors):
            metrics["rating_mae"] = float(errors.mean())
    return {name: round(value, 4) for name, value in metrics.items()}
