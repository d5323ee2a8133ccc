import re

import numpy as np
import pytest

import connote
from connote.errors import UnknownWord
from connote.export import write_vectors
from connote.text import CONTINUED, UNKNOWN, Phrases
from tests.vectors.conftest import made_up_reviews


def phrases_of(model):
    return {model.tables.words[term] for term in Phrases.of(model.tables.arrays).term}


def test_names_are_found_whole_and_nothing_else_is(shop):
    assert {name.replace("-", " ") for name in phrases_of(shop)} == {
        "cast iron",
        "stainless steel",
        "air fryer",
        "grand theft auto",
        "lord of the rings",
        "las vegas",
    }


def test_a_common_remark_is_no_phrase(sample_model):
    phrases = phrases_of(sample_model)
    assert {"battery life", "customer service"} <= phrases
    assert "erratic and unpredictable" not in phrases
    assert not [phrase for phrase in phrases if {"is", "was", "not"} & set(phrase.split())]


def test_a_name_that_two_people_wrote_is_no_phrase(shop):
    assert {"jane", "doe"} <= set(shop.tables.words)
    with pytest.raises(UnknownWord):
        shop.word("jane doe")


@pytest.mark.parametrize("spelling", ["cast iron", "cast-iron", "cast_iron", " Cast  IRON"])
def test_every_spelling_is_one_term(shop, spelling):
    assert shop.word(spelling) == shop.word("cast-iron")
    np.testing.assert_array_equal(shop.embed(spelling)[0], shop.embed("cast iron")[0])


@pytest.mark.parametrize("term", ["cast iron", "iron", "cast", "vegas", "las vegas", "of", "the"])
def test_counts_include_the_mentions_inside_phrases(shop, term):
    pattern = re.compile(rf"(?<![a-z]){term.replace(' ', '[ _-]')}(?![a-z])")
    assert shop.word(term)["count"] == sum(
        len(pattern.findall(row["text"].lower())) for row in made_up_reviews()
    )
    assert (np.diff(shop.tables.counts) <= 0).all()


def test_a_word_that_never_stands_alone_takes_after_its_phrase(shop):
    assert shop.neighbors("vegas", order="similarity", k=2)["results"][0]["word"] in ("las", "las vegas")


def test_a_word_that_a_domain_uses_only_in_a_phrase_has_that_sense_there(sample_model):
    assert sample_model.neighbors("memory", "Bedding")["results"][0]["word"] == "memory foam"
    assert "memory foam" not in [
        each["word"] for each in sample_model.neighbors("memory", "Laptops", scope="all")["results"]
    ]


def test_an_export_writes_a_phrase_as_one_word(shop, tmp_path):
    write_vectors(shop, tmp_path / "vectors.txt")
    names = [line.split(" ")[0] for line in (tmp_path / "vectors.txt").read_text().splitlines()[1:]]
    assert "grand_theft_auto" in names
    assert not any("error" in result for result in shop.vectors(names)["results"])


def test_an_explanation_keeps_a_phrase_whole(sample_model):
    spans = sample_model.sentiment("The memory foam sagged", explain=True)["results"][0]["explanation"]
    assert "memory foam" in [span["text"] for span in spans]


@pytest.mark.parametrize("options", [{"method": "hierarchical"}, {"method": "dse"}, {"phrases": False}])
def test_the_papers_methods_and_the_option_keep_to_single_words(options):
    model = connote.train(list(made_up_reviews())[:300], epochs=1, progress=False, **options)
    assert not phrases_of(model)
    assert "cast-iron" in model.tables.words


@pytest.mark.parametrize(
    ("words", "starts", "expected"),
    [
        ([0, 1, 3], [0, 3], [11, CONTINUED, 3]),
        ([0, 1, 2], [0, 3], [0, 10, CONTINUED]),  # Of two that overlap, the one that is listed first.
        ([3, 4, 5], [0, 3], [13, CONTINUED, CONTINUED]),
        ([3, 4, 0], [0, 3], [12, CONTINUED, 0]),
        ([0, CONTINUED, 1, CONTINUED], [0, 4], [11, CONTINUED, CONTINUED, CONTINUED]),
        ([0, UNKNOWN, 1], [0, 3], [0, UNKNOWN, 1]),
        ([0, 1], [0, 1, 2], [0, 1]),
    ],
)
def test_matching(words, starts, expected):
    phrases = Phrases.build(
        np.arange(10, 14), np.array([[1, 2, -1, -1], [0, 1, -1, -1], [3, 4, -1, -1], [3, 4, 5, -1]])
    )
    assert phrases.joined(np.array(words, np.int32), np.array(starts)).tolist() == expected
