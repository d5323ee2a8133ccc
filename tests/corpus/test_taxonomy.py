import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connote.errors import AmbiguousDomain, UnknownDomain
from connote.taxonomy import ROOT, Taxonomy, path_id, path_name

REVIEWS = {
    ("Home", "Knives"): 50,
    ("Home", "Lamps"): 40,
    ("Home", "Spoons"): 2,
    ("Home", "Accessories"): 30,
    ("Phones", "Accessories"): 20,
    ("Phones", "TV/Video & <b>"): 20,
    ("Books", "Crime", "Noir"): 30,
}
TREE = Taxonomy.build(REVIEWS, min_reviews=10)


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        (None, "(all)"),
        ("(all)", "(all)"),
        ("Home > Knives", "Home > Knives"),
        ("home>KNIVES ", "Home > Knives"),
        ("knives", "Home > Knives"),
        (path_id(("Home", "Lamps")), "Home > Lamps"),
        ("TV/Video & <b>", "Phones > TV/Video & <b>"),
        ("Spoons", "Home"),
        (path_id(("Home", "Spoons")), "Home"),
        ("Crime > Noir", "Books"),
    ],
)
def test_names_resolve(name, answers):
    assert TREE[TREE.resolve(name)].name == answers


def test_an_ambiguous_leaf_lists_its_paths():
    with pytest.raises(AmbiguousDomain) as error:
        TREE.resolve("accessories")
    assert error.value.candidates == ["Home > Accessories", "Phones > Accessories"]


@pytest.mark.parametrize("name", ["Knifes", "zzz", " ", ">"])
def test_an_unknown_domain_gets_candidates(name):
    with pytest.raises(UnknownDomain) as error:
        TREE.resolve(name)
    assert error.value.candidates
    assert name != "Knifes" or error.value.candidates[0] == "Home > Knives"


def test_a_depth_limit_merges_what_is_below_it():
    assert [domain.name for domain in Taxonomy.build(REVIEWS, 10, 1).domains] == [
        "(all)",
        "Books",
        "Home",
        "Phones",
    ]
    assert len(Taxonomy.build(REVIEWS, 10, 0)) == 1


@settings(max_examples=100, derandomize=True)
@given(
    st.dictionaries(st.lists(st.sampled_from("aAb好"), max_size=4).map(tuple), st.integers(1, 30)),
    st.integers(1, 20),
)
def test_every_category_finds_its_nearest_node(reviews, min_reviews):
    tree = Taxonomy.build(reviews, min_reviews)
    assert tree[ROOT].reviews == sum(reviews.values())
    assert len({domain.id for domain in tree.domains}) == len(tree)
    for node, domain in enumerate(tree.domains[1:], 1):
        assert domain.parent < node
        assert min_reviews <= domain.reviews <= tree[domain.parent].reviews - min_reviews
        assert re.fullmatch("[a-z0-9-]+", domain.id)
    for path in reviews:
        nearest = max(
            (domain.path for domain in tree.domains if path[: len(domain.path)] == domain.path), key=len
        )
        assert tree[tree.resolve(path_name(path))].path == nearest
