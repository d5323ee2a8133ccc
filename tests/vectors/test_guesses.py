import pytest

from connote.errors import UnknownWord
from connote.tables import unit_length


def direction(model, word, domain=None):
    return unit_length(model.vectors(word, domain, guess=True)["results"][0]["vector"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("labtop", "laptop"),
        ("lptop", "laptop"),
        ("Lapttop", "laptop"),
        ("latpop", "laptop"),
        ("laaaaaptop", "laptop"),
        ("laptop's", "laptop"),
        ("airfryer", "air fryer"),
        ("unscrubbed", "scrubbed"),
    ],
)
@pytest.mark.parametrize("domain", [None, "Games"])
def test_a_guess_is_the_word_that_was_meant(shop, typed, meant, domain):
    assert direction(shop, typed, domain) @ direction(shop, meant, domain) > 0.99


@pytest.mark.parametrize("typed", ["kettleconsole", "kettle console", "ketle-console"])
def test_parts_count_alike(shop, typed):
    both = unit_length(direction(shop, "kettle") + direction(shop, "console"))
    assert direction(shop, typed) @ both > 0.99


def test_only_a_request_gets_a_guess_and_it_is_marked(shop):
    words = ["labtop", "laptop", "qqqqxx", "12345", ""]
    plain, guessed = (shop.vectors(words, guess=guess)["results"] for guess in (False, True))
    assert ["error" in result for result in plain] == [True, False, True, True, True]
    assert not any("guessed" in result for result in plain)
    assert [result.get("guessed") for result in guessed] == [True, False, None, None, None]
    assert ["error" in result for result in guessed] == [False, False, True, True, True]
    for word, guess in (("labtop", False), ("qqqqxx", True)):
        with pytest.raises(UnknownWord):
            shop.neighbors(word, guess=guess)


def test_the_neighbours_of_a_guess_begin_with_what_was_meant(shop):
    reply = shop.neighbors("labtop", guess=True)
    assert (reply["guessed"], reply["results"][0]["word"]) == (True, "laptop")
    batch = shop.neighbors_batch(["laptop", "labtop"], guess=True)["results"]
    assert [row["results"] for row in batch] == [shop.neighbors("laptop")["results"], reply["results"]]
    assert [row["guessed"] for row in batch] == [False, True]
    assert shop.neighbors("laptop", negative="ketle", guess=True)["results"] != batch[0]["results"]


def test_a_rare_misspelling_finds_its_word(shop):
    assert shop.neighbors("skilet")["results"][0]["word"] == "skillet"
    assert direction(shop, "skilet") @ direction(shop, "skillet") > 0.8


def test_unseen_words_count_in_a_text(shop):
    vectors, known = shop.embed(["the labtop and a kettle", "the laptop and a kettle", "qqqqxx", ""])
    assert vectors[0] @ vectors[1] > 0.999
    assert known.tolist() == [4, 5, 0, 0]
    assert not vectors[2:].any()


def test_suggestions_for_two_words_consider_both(shop):
    def suggested(typed):
        return shop.vectors(typed)["results"][0]["error"]["candidates"]

    assert suggested("stainles steal")[0] == "stainless steel"
    assert suggested("scrubed consol") == ["scrubbed", "console"]
