import numpy as np
import pytest

from connote.ranking import feel_alike
from connote.tables import Filler, unit_length


def names(reply):
    return [result["word"] for result in reply["results"]]


@pytest.mark.parametrize("options", [{}, {"order": "similarity"}, {"min_count": 100}, {"scope": "all"}])
@pytest.mark.parametrize("word", ["sharp", "the", "memory foam"])
def test_similarity_is_the_cosine_of_the_served_vectors(sample_model, word, options):
    reply = sample_model.neighbors(word, "Home", 30, **options)
    rows = unit_length(
        np.array([row["vector"] for row in sample_model.vectors([word, *names(reply)], "Home")["results"]])
    )
    similarities = [result["similarity"] for result in reply["results"]]
    np.testing.assert_allclose(similarities, rows[1:] @ rows[0], atol=1e-3)
    if "order" in options:
        assert similarities == sorted(similarities, reverse=True)


@pytest.mark.parametrize("word", ["sharp", "the"])
def test_the_index_and_an_exact_search_rank_alike(sample_model, word):
    indexed, exact = (
        [each["similarity"] for each in sample_model.neighbors(word, min_count=least)["results"]]
        for least in (0, 1)
    )
    assert indexed == pytest.approx(exact, abs=1e-3)


def test_filler_ranks_lower_than_its_cosine(sample_model):
    words, mask = sample_model.tables.words, Filler.read(sample_model.tables.arrays).mask
    filler = set(np.array(words)[mask])
    assert {"the", "and", "16"} <= filler
    assert not {"sharp", "f4"} & filler
    queries = [word for word in words[:200] if word not in filler]
    ranked, plain = (
        [
            each
            for row in sample_model.neighbors_batch(queries, order=order)["results"]
            for each in row["results"]
        ]
        for order in ("relevance", "similarity")
    )
    assert 1.5 * sum(each["word"] in filler for each in ranked) < sum(
        each["word"] in filler for each in plain
    )


def test_evidence_counts_in_the_rank(shop):
    assert names(shop.neighbors("skillet", order="similarity"))[0] == "skilet"
    assert names(shop.neighbors("skillet"))[0] != "skilet"
    stored = shop.vectors("skilet")["results"][0]["vector"]
    assert names(shop.neighbors(vector=stored))[0] == "skilet"


def test_all_words_means_also_those_that_the_domain_never_uses(shop):
    assert "kettle" in names(shop.neighbors("skillet", "Games", scope="all"))


def test_a_phrase_comes_before_its_pieces(shop):
    near = names(shop.neighbors("laptop", k=1000))
    assert near.index("las vegas") < min(near.index("las"), near.index("vegas"))


def test_numbers_are_the_neighbours_of_a_number(shop):
    assert all(word.isdigit() for word in names(shop.neighbors("3", k=5)))


def test_min_count_leaves_out_what_the_domain_uses_less(sample_model):
    results = sample_model.neighbors("sharp", "Knives", min_count=150)["results"]
    assert len(results) == 10
    assert min(result["count"] for result in results) >= 150
    assert sample_model.neighbors("sharp", min_count=10**9)["results"] == []


def test_bare_numbers_are_no_domains_terms(sample_model):
    assert sample_model.word("16")["domains"][-1]["domain"] == "Tech > Laptops"
    terms = {term["word"] for term in sample_model.terms("Laptops", k=1000, evidence=0)["results"]}
    assert "laptop" in terms
    assert not {"8", "16", "32"} & terms


def test_a_much_weaker_leaning_counts_as_an_opposite():
    polarities = np.array([-0.5, -0.05, 0.02, 0.2, 0.9])
    assert feel_alike(polarities, 0.3).tolist() == [False, False, False, True, True]
    assert feel_alike(polarities, -0.3).tolist() == [True, False, False, False, False]
    assert feel_alike(polarities, 0.0).tolist() == [False, True, True, False, False]


def test_the_other_side_of_a_comparison_is_the_rest_of_the_parent(sample_model):
    terms = {term["word"]: term for term in sample_model.terms("Cameras", k=200, evidence=200)["results"]}
    in_laptops = set(names(sample_model.neighbors("the", "Laptops", 1000))) | {"the"}
    assert terms["shutter"]["neighbors"]
    assert terms["shutter"]["neighbors_against"] == []
    memory = next(
        term for term in sample_model.terms("Cameras", "meaning")["results"] if term["neighbors_against"]
    )
    assert set(memory["neighbors_against"]) <= in_laptops
    assert not set(memory["neighbors"]) <= in_laptops
