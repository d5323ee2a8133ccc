import numpy as np
import pytest

from connote.errors import InputError, Unsupported
from connote_trainer.settings import CorpusSettings

PAPER = CorpusSettings(min_words=5, stem=True, stop_words=True)


def vector(model, word, domain=None, representation=None):
    return model.vectors(word, domain, representation)["results"][0]["vector"]


def test_its_domains_are_the_top_level_categories(train):
    model = train("dse")
    assert [domain["path"] for domain in model.domains()["domains"]] == ["(all)", "Home", "Media", "Tech"]
    assert model.vectors("sharp", "Cameras")["domain"] == "Tech"


@pytest.mark.parametrize("domain", ["Home", "Media", "Tech"])
@pytest.mark.parametrize("word", ["sharp", "great"])
def test_representations_follow_equation_16(train, word, domain):
    model = train("dse")
    common, specific = np.split(vector(model, word, domain, "concatenated"), 2)
    p_common = model.vectors(word, domain)["results"][0]["p_common"]

    assert len(common) == 200
    assert not np.allclose(common, specific)
    np.testing.assert_array_equal(common, vector(model, word, None, "common"))
    weighted = np.concatenate([common * p_common, specific * (1 - p_common)])
    np.testing.assert_allclose(vector(model, word, domain, "weighted"), weighted, atol=5e-4)
    np.testing.assert_array_equal(vector(model, word, domain), vector(model, word, domain, "weighted"))


def test_a_word_has_one_p_common_for_all_of_its_domains(train):
    reply = train("dse").word("sharp")
    assert {row["p_common"] for row in reply["domains"]} == {reply["p_common"]}
    assert 0 < reply["p_common"] < 0.4  # It starts at a half.


def test_the_sentiment_direction_tells_a_words_domains_apart(train):
    polarity = {
        word: {row["domain"]: row["polarity"] for row in train("dse").word(word)["domains"]}
        for word in ("lightweight", "unpredictable", "excellent", "terrible")
    }
    assert polarity["lightweight"]["Tech"] > 0 > polarity["lightweight"]["Media"]
    assert polarity["unpredictable"]["Media"] > 0 > polarity["unpredictable"]["Tech"]
    assert min(polarity["excellent"].values()) > 0 > max(polarity["terrible"].values())


def test_every_seen_spelling_finds_its_stem(train):
    stemmed, plain = train("dse", PAPER), train("dse")
    for spelling in ("slices", "Slice", " SLICES "):
        np.testing.assert_array_equal(vector(stemmed, spelling, "Home"), vector(stemmed, "slice", "Home"))
    assert stemmed.word("slices")["count"] == plain.word("slice")["count"] + plain.word("slices")["count"]
    assert stemmed.word("battery")["word"] == "battery"  # Shown as people spell it, not as "batteri".


def test_stop_words_are_left_out(train):
    assert vector(train("dse"), "the") is not None
    assert vector(train("dse", PAPER), "the") is None


def test_short_reviews_do_not_train_the_vectors(train, write, unseen_rows):
    file = write([*unseen_rows[::10], *[(f"zebra crossing {n}", 5, "Home > Knives") for n in range(30)]])
    assert train("dse", file=file, epochs=1).word("zebra")["count"] == 30
    counts = train("dse", PAPER, file, epochs=1).tables
    assert dict(zip(counts.words, counts.counts, strict=True)).get("zebra", 0) == 0


def test_it_answers_sentiment_and_says_that_it_cannot_rank_by_meaning(train):
    model = train("dse")
    results = model.sentiment(["This knife is excellent.", "A waste of money."], "Home")["results"]
    assert [result["label"] for result in results] == ["positive", "negative"]
    with pytest.raises(Unsupported, match="dse"):
        model.terms("Home", "meaning")


def test_an_unknown_representation_is_refused(train):
    with pytest.raises(InputError, match="weighted, concatenated, common"):
        train("dse").vectors("sharp", "Home", "mixed")
