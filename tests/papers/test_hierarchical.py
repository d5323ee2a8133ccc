import json

import numpy as np
import pytest

from connote.errors import Unsupported
from connote.tables import Embeddings
from connote_trainer.settings import CorpusSettings


def vector(model, word, domain=None):
    return model.vectors(word, domain)["results"][0]["vector"]


def test_a_smaller_sigma_keeps_vectors_nearer_their_parents(train):
    offsets = [Embeddings.read(train("hierarchical", sigma=s).tables.arrays).offset for s in (0.01, 0.2, 10)]
    tight, middling, loose = (np.linalg.norm(each, axis=1).mean() for each in offsets)
    assert 10 * tight < middling < loose


@pytest.mark.parametrize(
    ("depth", "domains", "answering"), [(0, 1, "(all)"), (1, 4, "Home"), (None, 10, "Home > Knives")]
)
def test_the_depth_limit_gives_efe_and_s_efe(train, depth, domains, answering):
    model = train("hierarchical", CorpusSettings(max_depth=depth))
    assert len(model.domains()["domains"]) == domains
    assert model.vectors("sharp", "Knives")["domain"] == answering
    here = vector(model, "sharp", "Knives")
    assert np.array_equal(here, vector(model, "sharp", "Cameras")) == (depth == 0)
    assert np.array_equal(here, vector(model, "sharp", "Bedding")) == (depth is not None)


def test_each_level_raises_the_held_out_likelihood(train):
    models = [train("hierarchical", CorpusSettings(max_depth=depth)) for depth in (0, 1, None)]
    efe, grouped, hierarchical = (model.tables.metrics["log_likelihood"] for model in models)
    assert efe < grouped < hierarchical


def test_small_nodes_merge_into_their_parent(train):
    model = train("hierarchical", CorpusSettings(min_reviews=1_000), epochs=1)
    assert [domain["path"] for domain in model.domains()["domains"]] == ["(all)", "Home", "Media", "Tech"]
    assert model.neighbors("sharp", "Knives")["domain"] == "Home"


def test_a_review_counts_in_each_of_its_categories(train, tmp_path, unseen_rows):
    reviews = [{"text": text, "categories": [path.split(" > ")]} for text, _, path in unseen_rows[::8]]
    both = [["Home", "Knives"], ["Tech", "Cameras"]]
    reviews += [
        {"text": f"A gadget for the kitchen or the studio, number {n}.", "categories": both}
        for n in range(40)
    ]
    file = tmp_path / "reviews.jsonl"
    file.write_text("\n".join(map(json.dumps, reviews)))

    model = train("hierarchical", file=file, epochs=2)
    counts = {row["domain"]: row["count"] for row in model.word("gadget")["domains"]}
    assert counts["Home > Knives"] == counts["Tech > Cameras"] == 40
    assert "Media" not in counts
    for leaf, parent in (("Knives", "Home"), ("Cameras", "Tech")):
        assert not np.array_equal(vector(model, "gadget", leaf), vector(model, "gadget", parent))


def test_euclidean_neighbours_are_the_nearest_by_distance(train):
    model = train("hierarchical")
    words = [word for word in model.tables.words if word != "sharp"]
    vectors = np.array([result["vector"] for result in model.vectors(words, "Knives")["results"]])
    nearest = np.argsort(np.linalg.norm(vectors - vector(model, "sharp", "Knives"), axis=1))[:5]
    found = model.neighbors("sharp", "Knives", 5, metric="euclidean", scope="all")["results"]
    assert [result["word"] for result in found] == [words[place] for place in nearest]


def test_a_domains_terms_are_its_own_words(train, unseen_rows):
    text = {
        leaf: " ".join(row[0] for row in unseen_rows if leaf in row[2]).lower()
        for leaf in ("Knives", "Bedding")
    }
    terms = [result["word"] for result in train("hierarchical").terms("Knives", k=10)["results"]]
    assert sum(text["Knives"].count(word) > 2 * text["Bedding"].count(word) for word in terms) >= 8


@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.sentiment("A great knife."),
        lambda model: model.terms("Knives", "polarity"),
        lambda model: model.terms("Knives", "meaning"),
        lambda model: model.vectors("sharp", "Knives", "weighted"),
    ],
    ids=["sentiment", "polarity", "meaning", "representation"],
)
def test_what_it_cannot_answer_it_says_so(train, ask):
    with pytest.raises(Unsupported, match="hierarchical"):
        ask(train("hierarchical"))


def test_it_has_no_commonality_or_polarity(train):
    reply = train("hierarchical").word("sharp")
    assert reply["p_common"] is None
    assert {(row["p_common"], row["polarity"]) for row in reply["domains"]} == {(None, None)}
