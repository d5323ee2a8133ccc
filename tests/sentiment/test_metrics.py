import numpy as np
import pytest
from sklearn.metrics import f1_score

from connote.sentiment import Scores
from connote.sentiment.linear import sigmoid
from connote_trainer.sentiment.calibration import calibrate
from connote_trainer.sentiment.metrics import calibration_error, macro_f1, sentiment_metrics


def test_macro_f1_matches_scikit_learn():
    random = np.random.default_rng(0)
    labels, answers = random.integers(0, 2, 200), random.integers(-1, 2, 200)
    assert macro_f1(labels, answers) == pytest.approx(
        f1_score(labels, answers, labels=[0, 1], average="macro")
    )


def test_calibration_error_is_the_mean_gap_in_each_bin():
    assert calibration_error(np.array([1, 0, 0, 0]), np.array([1, 1, 0.1, 0.1])) == pytest.approx(0.3)


def test_unknown_is_wrong_and_a_neutral_review_counts_only_for_the_rating():
    scores = Scores(np.full(3, 0.9), np.array([True, False, True]), np.ones(3), np.full(3, 4.0))
    metrics = sentiment_metrics(scores, np.array([1, 1, -1]), np.array([4.0, 5.0, 3.0]))
    assert [metrics[name] for name in ("accuracy", "unknown", "reviews", "rating_mae")] == [0.5, 0.5, 2, 0.5]
    assert sentiment_metrics(scores, np.full(3, -1)) == {}


def test_recall_shows_what_accuracy_hides():
    always_kind = Scores(np.full(50, 0.9), np.ones(50, bool), np.ones(50), None)
    metrics = sentiment_metrics(always_kind, np.array([0] + [1] * 49))
    names = "accuracy", "majority_accuracy", "recall_positive", "recall_negative"
    assert [metrics[name] for name in names] == [0.98, 0.98, 1, 0]


@pytest.mark.parametrize("truth", [(0.4, 1.0, 0.5), (2.5, -2.0, 0.0)])
def test_calibration_recovers_the_factors(truth):
    random = np.random.default_rng(0)
    inputs = np.column_stack(
        [random.normal(0, 3, 20_000), random.uniform(0.5, 1, 20_000), random.normal(0, 2, 20_000)]
    )
    targets = (random.random(len(inputs)) < sigmoid(inputs @ truth)).astype(float)
    assert calibrate(inputs, targets, np.ones(len(inputs)), np.array([1.3, 0, 0.25])) == pytest.approx(
        truth, abs=0.12
    )
