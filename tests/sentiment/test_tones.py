import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connote.errors import LimitExceeded
from tests.sentiment.helpers import read_rows


def answer(model, text, **options):
    return model.sentiment([text], **options)["results"][0]


def tones(parts):
    return [part["tone"] for part in parts]


@pytest.mark.parametrize(
    ("tone", "texts"),
    [
        ("negative", ["I don't love it.", "Nobody would enjoy this.", "It is far from excellent."]),
        ("positive", ["It is not bad.", "Nothing wrong with it.", "I never had any problems."]),
        ("positive", ["I can't recommend it enough.", "I couldn't be happier.", "Not only sturdy."]),
        ("negative", ["It couldn't be worse.", "I couldn't be more disappointed."]),
        ("neutral", ["It has a battery.", "I bought it last week."]),
        ("mixed", ["Love the screen, hate the battery.", "The blade is excellent. The handle is awful."]),
        ("positive", ["I loooove it", "GOOOOOD", "👍", "👍🏽", "❤️", "10/10", ":)"]),
        ("negative", ["baaaad", "😡😡😡", "0/10", "I wouldnâ€™t recommend it"]),
        ("unknown", ["", "!!!", "3/4", "🚲", "Das Messer war schon stumpf 👍"]),
    ],
)
def test_tones(sample_model, tone, texts):
    results = sample_model.sentiment(texts)["results"]
    assert dict(zip(texts, tones(results), strict=True)) == dict.fromkeys(texts, tone)


def test_what_follows_but_decides_the_lean(sample_model):
    texts = ["It is ugly but it is wonderful", "It is wonderful but it is ugly"]
    assert [result["label"] for result in sample_model.sentiment(texts)["results"]] == [
        "positive",
        "negative",
    ]


def test_each_sentence_scores_as_it_would_alone(sample_model):
    sentences = ["😀 I love this laptop!", "It has a 3.5 inch drive.", "The fan isnâ€™t good."]
    text = " ".join(sentences)
    found = answer(sample_model, text, sentences=True)["sentences"]
    assert [text[part["start"] : part["end"]] for part in found] == sentences
    assert tones(found) == ["positive", "neutral", "negative"]
    alone = sample_model.sentiment(sentences)["results"]
    assert [part["probability"] for part in found] == [result["probability"] for result in alone]


def test_sentences_part_where_an_export_dropped_the_line_break(sample_model):
    text = "Not worth one star.I got it from the U.S.A at shop.com today"
    assert [part["start"] for part in answer(sample_model, text, sentences=True)["sentences"]] == [0, 19]


def test_each_mention_of_a_target_has_its_own_tone(sample_model):
    text = "Love the Screen, hate the battery life. There is a screen and a screenshot key."
    result = answer(sample_model, {"text": text, "targets": ["battery-life", "screen", "zipper", "..", ""]})
    assert [(part["text"], part["tone"]) for part in result["targets"]] == [
        ("Screen", "positive"),
        ("battery life", "negative"),
        ("screen", "neutral"),
    ]
    assert all(text[part["start"] : part["end"]] == part["text"] for part in result["targets"])


def test_a_target_s_own_words_are_hidden(sample_model):
    texts = [f"I have the {thing} here" for thing in ("terrible junk", "wonderful bargain")]
    results = sample_model.sentiment(texts, targets=["terrible junk", "wonderful bargain"])["results"]
    assert [result["label"] for result in results] == ["negative", "positive"]
    assert results[0]["targets"][0]["probability"] == pytest.approx(
        results[1]["targets"][0]["probability"], abs=1e-3
    )


def test_a_rival_gets_the_opposite_opinion(sample_model):
    result = answer(
        sample_model, "This knife is more comfortable than the cleaver", targets=["knife", "cleaver"]
    )
    assert [part["probability"] > 0.5 for part in result["targets"]] == [True, False]


def test_a_review_s_own_targets_come_before_the_shared_ones(sample_model):
    reviews = ["great lens and zoom", {"text": "great lens and zoom", "targets": ["zoom"]}]
    results = sample_model.sentiment(reviews, targets="lens")["results"]
    assert [[part["text"] for part in result["targets"]] for result in results] == [["lens"], ["zoom"]]
    assert ["targets" in result for result in sample_model.sentiment(reviews)["results"]] == [False, True]


@pytest.mark.parametrize("targets", [["a"] * 101, ["a" * 101]])
def test_targets_are_limited(sample_model, targets):
    with pytest.raises(LimitExceeded, match="100 targets"):
        answer(sample_model, {"text": "a", "targets": targets})


def test_label_tone_and_rating_agree(sample_model, sample_file):
    texts = [row[0] for row in read_rows(sample_file)[::10]]
    texts += [f"{first} {second}" for first, second in zip(texts, texts[::-1], strict=True)]
    for result in sample_model.sentiment(texts)["results"]:
        assert result["scale"] == [1, 5]
        assert result["rating"] >= 3 if result["label"] == "positive" else result["rating"] <= 3
        assert result["tone"] in (result["label"], "neutral", "mixed")


_PIECES = st.sampled_from(["not ", "great ", "but ", "lens", ". ", "\n", "â€™", "ooo", "好", "👍", "\ud800"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(_PIECES | st.text(max_size=3), max_size=12).map("".join), max_size=4))
def test_the_parts_of_any_text_are_its_own(sample_model, texts):
    options = {"sentences": True, "targets": ["lens", "好", "not great"]}
    results = sample_model.sentiment(texts, **options)["results"]
    json.dumps(results, allow_nan=False)
    for text, result in zip(texts, results, strict=True):
        assert result == answer(sample_model, text, **options)
        assert all(
            0 <= part["start"] < part["end"] <= len(text) for part in result["sentences"] + result["targets"]
        )
