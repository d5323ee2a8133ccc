import numpy as np
import pytest

from connote.parts import Parts
from tests.terms.conftest import BLAME, PRAISE, names, swap, write_reviews

MOVED = {"w100", "w101", "w150", "w151"}


@pytest.fixture(scope="module")
def tables(planted):
    return planted[1]


def rank(tables, domain, kind, k=1000, against=None):
    find = tables.taxonomy.resolve
    return Parts(tables).rankings.top(find(domain), kind, k, against and find(against))


def ids(tables, words):
    return np.array([tables.words.index(word) for word in words])


@pytest.mark.parametrize("against", [None, "A", "(all)", "Flipped", "Deep", "B"])
def test_swapped_words_lead_meaning_against_any_domain(tables, against):
    ranking = rank(tables, "Moved", "meaning", 4, against)
    assert set(names(tables, ranking)) == MOVED
    assert (ranking.columns["p_common"] < 0.5).all()
    assert ranking.other == tables.taxonomy.resolve(against or "A")


def test_a_parent_against_its_child_is_the_rest_against_the_child(tables):
    down, up = rank(tables, "A", "meaning", 4, "Moved"), rank(tables, "Moved", "meaning", 4)
    assert names(tables, down) == names(tables, up)
    assert down.columns["count"].tolist() == up.columns["count_against"].tolist()


def test_flipped_words_lead_polarity_with_their_direction(tables):
    ranking = rank(tables, "Flipped", "polarity", 4)
    assert {row["word"]: row["direction"] for row in ranking.rows(tables.words)} == {
        "w0": "more negative",
        "w1": "more negative",
        "w20": "more positive",
        "w21": "more positive",
    }
    assert (ranking.columns["polarity"] * ranking.columns["polarity_against"] < -0.2).all()
    assert (ranking.columns["p_common"] < 0.5).all()


def test_a_kind_domain_shifts_no_word(tables):
    assert len(rank(tables, "Kind", "polarity").words) <= 1
    assert len(rank(tables, "B", "polarity", against="C").words) <= 1
    polarity = Parts(tables).figures.polarity
    kind = tables.taxonomy.resolve("Kind")
    assert abs(polarity(kind, ids(tables, [f"w{word}" for word in range(40, 100)])).mean()) < 0.05
    assert polarity(kind, ids(tables, [f"w{word}" for word in PRAISE])).min() > 0.3
    assert polarity(kind, ids(tables, [f"w{word}" for word in BLAME])).max() < -0.3


@pytest.mark.parametrize("kind", ["deviation", "meaning", "polarity"])
def test_a_domain_like_its_parent_lists_next_to_nothing(tables, kind):
    assert len(rank(tables, "Deep", kind).words) <= 5


@pytest.mark.parametrize("kind", ["deviation", "meaning", "polarity"])
def test_a_tiny_domain_says_that_it_has_too_little_data(tables, kind):
    ranking = rank(tables, "Tiny", kind)
    assert not len(ranking.words)
    assert "too little data" in ranking.note and "12 reviews" in ranking.note


def test_a_word_of_one_domain_is_its_vocabulary_and_not_a_change_of_meaning(tables):
    ranking = rank(tables, "C", "deviation", 1)
    assert names(tables, ranking) == ["wown"] and ranking.note is None
    assert ranking.columns["count_against"][0] == 0
    assert ranking.columns["p_common"][0] < 0.5
    assert "wown" not in names(tables, rank(tables, "C", "meaning"))


def test_p_z_is_low_only_for_words_that_differ_somewhere(tables):
    assert tables.p_common[ids(tables, ["wown"])] < 0.1
    moved = tables.taxonomy[tables.taxonomy.resolve("Moved")].reviews / tables.taxonomy[0].reviews
    assert tables.p_common[ids(tables, MOVED)].mean() == pytest.approx(1 - moved, abs=0.03)
    assert np.median(tables.p_common) > 0.95


def test_every_word_has_values_in_range_at_every_node(tables):
    parts, words = Parts(tables), np.arange(len(tables.words))
    for node in range(len(tables.taxonomy)):
        assert (np.abs(parts.figures.p_common(node, words) - 0.5) <= 0.5).all()
        assert (np.abs(parts.figures.polarity(node, words)) <= 1).all()
    tiny, plain = map(tables.taxonomy.resolve, ("Tiny", "Plain"))
    praise = ids(tables, ["w5"])
    assert parts.figures.polarity(tiny, praise) == parts.figures.polarity(plain, praise) > 0.5


def test_every_pair_of_domains_gives_finite_sorted_columns(tables):
    parts, nodes = Parts(tables), range(len(tables.taxonomy))
    for node, other, kind in (
        (n, o, k) for n in nodes[1:] for o in nodes if o != n for k in parts.rankings.kinds
    ):
        ranking = parts.rankings.top(node, kind, 50, other)
        assert (np.diff(ranking.columns["score"]) <= 0).all()
        assert (ranking.note is None) == bool(len(ranking.words))
        for name, values in ranking.columns.items():
            assert len(values) == len(ranking.words) and np.isfinite(values).all(), name


def test_a_caller_cannot_change_a_remembered_ranking(tables):
    parts, node = Parts(tables), tables.taxonomy.resolve("Moved")
    parts.rankings.top(node, "meaning", 4).words[:] = 0
    assert set(names(tables, parts.rankings.top(node, "meaning", 4))) == MOVED


@pytest.mark.parametrize("dim", [2, 300])
def test_any_dimension_finds_a_swap(train, dim):
    domains = {"A": (1000, 0.5, swap((100, 101))), "B": (1000, 0.5, {})}
    _, tables, _ = train(write_reviews(domains, seed=1), dim=dim, epochs=None)
    assert {"w100", "w101"} & set(names(tables, rank(tables, "A", "meaning", 5)))


def test_the_sample_shows_what_was_put_into_it(sample_tables):
    def top(domain, kind):
        return names(sample_tables, rank(sample_tables, domain, kind, 10))

    assert {"knife", "blade"} <= set(top("Knives", "deviation"))
    assert "sharp" in top("Home", "meaning")
    assert not {"memory", "cast"} & set(top("Home", "meaning"))  # There they are only pieces of phrases.
    home = sample_tables.taxonomy.resolve("Home")
    assert Parts(sample_tables).figures.p_common(home, ids(sample_tables, ["sharp"])).max() < 0.5
    assert {"lightweight", "unpredictable"} <= set(top("Media", "polarity"))
    assert not {"the", "of", "with"} & set(top("Bedding", "meaning"))
    assert sample_tables.p_common[ids(sample_tables, ["great", "disappointed", "the"])].min() > 0.8
