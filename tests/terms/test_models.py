"""What each kind of model can answer, down to the smallest."""

import numpy as np
import pytest

from connote import Model
from connote.errors import InputError, Unsupported
from connote.methods import vectors_of
from connote.parts import Parts
from connote.tables import Embeddings, Predictor
from tests.terms.conftest import write_reviews

WORDS = np.arange(5)
TWO = {"A": (200, 0.5, {200: "own"}), "B": (200, 0.5, {})}


def test_the_root_itself_and_a_bad_kind_are_refused(sample_tables):
    parts = Parts(sample_tables)
    with pytest.raises(InputError, match="domain below"):
        parts.rankings.top(0, "deviation", 5, 1)
    with pytest.raises(InputError, match="another domain"):
        parts.rankings.top(1, "deviation", 5, 1)
    with pytest.raises(InputError, match="kind must be"):
        Model(parts).terms("Knives", "sense")


def test_hierarchical_ranks_by_distance_alone(train):
    _, tables, _ = train(write_reviews(TWO), method="hierarchical")
    parts, vectors = Parts(tables), vectors_of(tables)
    for other in (0, 2):
        ranking = parts.rankings.top(1, "deviation", 10, other)
        distances = np.linalg.norm(vectors.at(1, ranking.words) - vectors.at(other, ranking.words), axis=1)
        np.testing.assert_allclose(ranking.columns["score"], distances, rtol=1e-5)
    assert len(ranking.words) == 10
    assert parts.figures.p_common(1, WORDS) is parts.figures.polarity(1, WORDS) is tables.p_common is None
    for kind in ("meaning", "polarity"):
        with pytest.raises(Unsupported, match="hierarchical"):
            parts.rankings.top(1, kind, 5)


def test_dse_keeps_its_own_p_z_and_sentiment(train):
    _, tables, _ = train(write_reviews(TWO), method="dse")
    parts, rows = Parts(tables), Embeddings.read(tables.arrays)
    ranking = parts.rankings.top(1, "deviation", 10)
    words = ranking.words
    distances = np.linalg.norm(rows.lookup(rows.offset, 1, words) - rows.root[words], axis=1)
    np.testing.assert_allclose(ranking.columns["score"], (1 - tables.p_common[words]) * distances, rtol=1e-5)
    np.testing.assert_array_equal(parts.figures.p_common(1, words), tables.p_common[words])
    positive = 1 / (1 + np.exp(-rows.root[WORDS] @ Predictor.read(tables.arrays).direction))
    np.testing.assert_allclose(parts.figures.polarity(0, WORDS), 2 * positive - 1, atol=1e-5)
    assert len(parts.rankings.top(1, "polarity", 10, 2).kinder) == 10
    with pytest.raises(Unsupported, match="dse"):
        parts.rankings.top(1, "meaning", 5)


@pytest.mark.parametrize("method", ["joint", "dse"])
def test_without_labels_there_is_no_polarity(train, method):
    rows = [(text, path) for text, _, path in write_reviews(TWO)]
    parts = Parts(train(rows, header=("text", "category"), method=method)[1])
    assert parts.figures.polarity(1, WORDS) is None
    assert parts.rankings.top(1, "deviation", 5).columns["polarity"] is None
    with pytest.raises(Unsupported, match="without positive and negative reviews"):
        parts.rankings.top(1, "polarity", 5)


def test_a_domain_with_one_label_borrows_polarity_and_lists_none(train):
    _, tables, _ = train(write_reviews({"A": (300, 1, {}), "B": (600, 0.5, {})}))
    parts = Parts(tables)
    assert not len(parts.rankings.top(1, "polarity", 5).words)
    assert parts.figures.polarity(1, np.array([tables.words.index("w25")])) < -0.3


def test_with_one_domain_every_word_is_common(train):
    _, tables, _ = train(write_reviews({"A": (100, 0.5, {})}))
    assert (tables.p_common == 1).all()
    with pytest.raises(InputError, match="no other domain"):
        Parts(tables).rankings.top(0, "meaning", 5)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", ["joint", "dse", "hierarchical"])
@pytest.mark.parametrize(
    "texts",
    [
        [f"only{number % 2}" for number in range(12)],
        [f"good knife {'very ' * number}sharp" for number in range(8)],
        [f"a b c d e f g h i j k l {'!' * number}" for number in range(60)],
    ],
    ids=["no context", "eight reviews", "no variation"],
)
def test_degenerate_corpora_give_finite_answers(train, texts, method):
    rows = [(text, 1 + 4 * (number % 2), "AB"[number // 2 % 2]) for number, text in enumerate(texts)]
    _, tables, _ = train(rows, method=method)
    parts = Parts(tables)
    assert all(np.isfinite(array).all() for array in tables.arrays.values())
    for kind in parts.rankings.kinds:
        ranking = parts.rankings.top(1, kind, 5)
        assert np.isfinite(ranking.columns["score"]).all()
        assert method != "joint" or (ranking.note and not len(ranking.words))
