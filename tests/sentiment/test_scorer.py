import json
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connote.sentiment import Scorer
from connote.sentiment.scorer import LABELS
from tests.sentiment.helpers import ask, labels, read_rows


def log_odds(result):
    return math.log(result["probability"] / (1 - result["probability"]))


def test_a_result_has_its_label_probability_rating_and_domain(sample_tables):
    good, bad = ask(sample_tables, ["Excellent, I love it.", "Terrible, I returned it."], "Laptops")
    assert set(good) == {"label", "tone", "probability", "coverage", "domain", "rating", "scale"}
    assert (good["label"], good["domain"], good["coverage"]) == ("positive", "Tech > Laptops", 1)
    assert bad["label"] == "negative"
    assert bad["probability"] < 0.2 < 0.8 < good["probability"]
    assert 1 <= bad["rating"] < 2.5 < 3.5 < good["rating"] <= 5


@pytest.mark.parametrize(
    ("word", "praises", "blames"), [("lightweight", "Tech", "Media"), ("unpredictable", "Novels", "Laptops")]
)
def test_a_word_takes_its_domains_side(sample_tables, word, praises, blames):
    assert labels(sample_tables, [word], praises) == ["positive"]
    assert labels(sample_tables, [word], blames) == ["negative"]


def test_negation_turns_a_word_around_until_the_clause_ends(sample_tables):
    assert set(
        labels(sample_tables, ["not bad", "no complaints", "never terrible", "Not cheap, wonderful"])
    ) == {"positive"}
    assert set(labels(sample_tables, ["not good", "doesn’t work", "doesnt work", "isn't excellent"])) == {
        "negative"
    }


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "🚲🚲",
        "!!!",
        "16 32",
        "<br>",
        "qwzx vbnm",
        "这个产品非常好",
        "Ce produit a un défaut, on ne me le fera pas acheter.",
        "Das Messer war in der ersten Woche schon stumpf.",
        "No me gusta la cámara, a veces no funciona.",
    ],
)
def test_unreadable_text_is_unknown(sample_tables, text):
    [result] = ask(sample_tables, [text], explain=True)
    assert (result["label"], result["probability"], result["rating"]) == ("unknown", None, None)
    assert result["explanation"] == []


def test_short_texts_and_new_words_are_read(sample_tables):
    texts = [
        "great",
        "AWFUL!",
        "My cousin Bartholomew thinks this gizmo is wonderful",
        "Awful customer service",
    ]
    assert labels(sample_tables, texts) == ["positive", "negative", "positive", "negative"]
    assert ask(sample_tables, ["great gizmo"])[0]["coverage"] == 0.5


def test_a_typo_scores_as_the_word_it_meant(sample_tables):
    typed = ask(sample_tables, ["terible", "exccellent", "wondreful"])
    assert typed == ask(sample_tables, ["terrible", "excellent", "wonderful"])


def test_a_long_review_is_read_to_its_end(sample_tables):
    filler = "I bought this laptop last week. " * 20_000
    texts = [filler + "It is terrible and I hate it.", filler + "It is wonderful and I love it."]
    assert labels(sample_tables, texts) == ["negative", "positive"]


def test_an_explanation_points_into_the_original_text(sample_tables):
    text = "🚲 I got it in March.<br>It doesn&#39;t work, and the usb-c port is TERRIBLE"
    spans = ask(sample_tables, ["Great.", text], explain=True)[1]["explanation"]
    assert all(text[span["start"] : span["end"]] == span["text"] for span in spans)
    assert {span["text"] for span in spans[:2]} == {"doesn&#39;t work", "TERRIBLE"}
    assert max(span["weight"] for span in spans[:2]) < 0


def test_weights_add_up_to_the_log_odds(sample_tables):
    """Texts of one length have the same share of the base rate, which is all that is left."""
    results = ask(sample_tables, ["this film is poor", "the cast gives superb"], "Films", explain=True)
    left = [log_odds(result) - sum(span["weight"] for span in result["explanation"]) for result in results]
    assert left[0] == pytest.approx(left[1], abs=0.05)


def test_bulk_scores_match_results_in_any_batch_and_thread(sample_tables, sample_file):
    arrays = {name: array.copy() for name, array in sample_tables.arrays.items()}
    for array in arrays.values():
        array.flags.writeable = False
    scorer = Scorer(replace(sample_tables, arrays=arrays))
    texts = ["", *(row[0] for row in read_rows(sample_file)[::3])]
    nodes = (np.arange(len(texts)) % len(sample_tables.taxonomy)).astype(np.int32)
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(lambda at: scorer.results([texts[at]], nodes[at : at + 1])[0], range(len(texts)))
        together = scorer.results(texts, nodes)
        assert list(alone) == together
    scores = scorer.scores(texts, nodes)
    assert [LABELS[label] for label in scores.labels] == [result["label"] for result in together]
    assert scores.rating[1:] == pytest.approx([result["rating"] for result in together[1:]], abs=0.006)
    assert scorer.results([], nodes[:0], explain=True) == []


_PIECES = st.sampled_from(
    ["not ", "great ", "terible", ". ", "&amp;", "<br>", "usb-c", "好", "\ud800", "\u00ad"]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(_PIECES | st.text(max_size=4), max_size=12).map("".join), max_size=4))
def test_any_text_gets_a_finite_answer_of_its_own(sample_tables, texts):
    results = ask(sample_tables, texts, "Knives", explain=True)
    json.dumps(results, allow_nan=False)
    for text, result in zip(texts, results, strict=True):
        assert [result] == ask(sample_tables, [text], "Knives", explain=True)
        assert 0 <= result["coverage"] <= 1
        assert all(0 <= span["start"] < span["end"] <= len(text) for span in result["explanation"])
