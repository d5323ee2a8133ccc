import lzma
import random

import numpy as np
import pytest

import connote
from connote.errors import InputError, Unsupported
from connote.topics.ranking import more_often
from tests.store.freeze import RELEASES
from tests.topics.conftest import BAD, GOOD, SECRET, THINGS, by_name, train


def truth(reviews, domain, thing, since=""):
    """`None` stands for a review that both praises and complains."""
    said = [
        said[thing]
        for row, said in reviews
        if row["category"].startswith(domain) and thing in said and row["date"] >= since
    ]
    complaints, praise = sum(each is not False for each in said), sum(each is not True for each in said)
    return {"reviews": len(said), "praise": praise, "complaints": complaints}


def counts(topic):
    return {name: topic[name] for name in ("reviews", "praise", "complaints")}


@pytest.mark.parametrize("domain", ["", "Bags", *THINGS])
def test_counts_are_of_reviews_and_judged_at_the_mention(shop, reviews, domain):
    topics = by_name(shop.topics(domain))
    things = {thing for row, said in reviews if row["category"].startswith(domain) for thing in said}
    assert set(topics) == things, "the product itself, and vague nouns, are no topics"
    assert {thing: counts(topics[thing]) for thing in things} == {
        thing: truth(reviews, domain, thing) for thing in things
    }
    mentions = [topic["reviews"] for topic in topics.values()]
    assert mentions == sorted(mentions, reverse=True)


def test_a_topic_joins_its_forms_and_no_other_thing(shop):
    words = {name: topic["words"] for name, topic in by_name(shop.topics("Packs")).items()}
    assert words == {
        "pocket": ["pocket", "pockets"],
        **{thing: [thing] for thing in ("zipper", "price", "fabric")},
    }


@pytest.mark.parametrize(
    ("domain", "kind", "first"),
    [("Packs", "complaints", "zipper"), ("Cases", "praise", "zipper"), ("Lamps", "complaints", "switch")],
)
def test_rankings_lead_with_what_passes_the_usual_share(shop, domain, kind, first):
    reply = shop.topics(domain, kind)
    assert reply["results"][0]["topic"] == first
    assert all(topic[kind] / topic["reviews"] > reply["usual"][kind] for topic in reply["results"])
    tones = {phrase["tone"] for topic in reply["results"] for phrase in topic["phrases"]}
    assert tones == {"positive" if kind == "praise" else "negative"}


def test_against_lists_what_one_domain_has_more_of(shop, reviews):
    reply = shop.topics("Packs", "complaints", against="Cases")
    assert reply["results"][0]["topic"] == "zipper" and not {"price", "fabric"} & set(by_name(reply))
    assert reply["results"][0]["against"] == {"total": 500, **truth(reviews, "Bags > Cases", "zipper")}


def test_a_domain_is_taken_out_of_one_that_holds_it(shop):
    def figures(domain, against):
        reply = shop.topics(domain, "complaints", against=against)
        return reply["reviews"], [(counts(topic), topic["against"]) for topic in reply["results"]]

    assert figures("Packs", "Bags") == figures("Bags", "Cases") == figures("Packs", "Cases")


def test_a_phrase_needs_five_different_people(shop, reviews):
    texts = [phrase["text"] for topic in shop.topics("Packs")["results"] for phrase in topic["phrases"]]
    assert any("terrible" in text for text in texts)
    for text in texts:
        assert len({row["user"] for row, _ in reviews if text in row["text"].lower()}) >= 5


def test_phrases_are_whole_and_belong_to_their_topic(reviews):
    chance, rows = random.Random(0), []
    for row, _ in reviews:
        lines = [
            "The strap does not work.",
            f"The strap does not look like {chance.randrange(1000)}.",
            "The strap is flimsy.",
            *(f"The {thing} is poor, useless." for thing in ("strap", "price", "fabric", "price", "fabric")),
        ]
        rows.append(row | {"text": f"{row['text']} {chance.choice(lines)}"} if row["rating"] == 1 else row)
    strap = by_name(train(rows).topics(None, "complaints"))["strap"]
    texts = {phrase["text"] for phrase in strap["phrases"]}
    assert {"strap does not work", "strap is flimsy"} <= texts
    assert not any(text.endswith(("look", "like", "useless")) for text in texts)


def test_a_compound_is_a_topic_and_a_vague_phrase_is_not(reviews):
    chance = random.Random(0)
    lines = ["A {} power supply.", "{} is the power supply.", "It was {} a long time.", *[""] * 9]
    rows = [
        row | {"text": f"{row['text']} {chance.choice(lines).format(chance.choice(GOOD + BAD))}"}
        for row, _ in reviews
    ]
    model = train(rows)
    assert "long time" in model.tables.words
    assert {"power supply", "long time"} & set(by_name(model.topics())) == {"power supply"}


@pytest.mark.parametrize(("people", "is_kept"), [(4, False), (5, True)])
def test_what_four_people_repeat_is_not_stored(reviews, people, is_kept):
    rows = [
        row | {"user": f"ann {number % people}"} if row["user"] == "ann" else row
        for number, (row, _) in enumerate(reviews)
    ]
    stored = train(rows).tables.arrays["reasons.text"].tobytes().decode()
    assert ("leaked" in stored) == is_kept, SECRET


@pytest.mark.parametrize(("period", "points", "first"), [(None, 24, "2023-01"), ("quarter", 8, "2023-Q1")])
def test_a_trend_adds_up_to_its_topic(shop, period, points, first):
    for topic in shop.topics("Bags", period=period)["results"]:
        trend = topic["trend"]
        assert (len(trend), trend[0]["period"]) == (points, first)
        assert {name: sum(point[name] for point in trend) for name in counts(topic)} == counts(topic)
        assert sum(point["total"] for point in trend) == 1000


@pytest.mark.parametrize("since", [None, "2024-10", "2024-10-01", "2024-Q4"])
def test_rising_finds_the_new_fault_and_nothing_else(shop, reviews, since):
    reply = shop.topics("Lamps", "rising", since=since)
    (bulb,) = reply["results"]
    assert (bulb["topic"], reply["since"]) == ("bulb", "2024-10")
    assert counts(bulb["recent"]) == truth(reviews, "Lamps", "bulb", "2024-10")
    assert bulb["recent"]["total"] + bulb["earlier"]["total"] == 500


@pytest.mark.parametrize(("domain", "since"), [("Bags", None), ("Lamps", "1999"), ("Lamps", "9999-12")])
def test_an_empty_list_says_why(shop, domain, since):
    reply = shop.topics(domain, "rising", since=since)
    assert reply["results"] == [] and "than chance" in reply["note"]


def test_chance_alone_seldom_lists_anything():
    chance, listed = np.random.default_rng(0), []
    for _ in range(300):
        shares = chance.uniform(0.001, 0.05, 200)
        listed.append(
            more_often(chance.binomial(300, shares), 300, chance.binomial(4000, shares), 4000).listed.sum()
        )
    assert np.mean(np.array(listed) > 0) < 0.05


@pytest.mark.parametrize(
    ("options", "param"),
    [
        ({"kind": "rising", "since": "last week"}, "since"),
        ({"kind": "rising", "since": "2024-13"}, "since"),
        ({"since": "2024-01"}, "since"),
        ({"kind": "rising", "against": "Bags"}, "against"),
        ({"against": "lamps"}, "against"),
        ({"kind": "gripes"}, "kind"),
        ({"k": 0}, "k"),
    ],
)
def test_a_bad_option_is_named(shop, options, param):
    with pytest.raises(InputError) as raised:
        shop.topics("Lamps", **options)
    assert raised.value.param == param


def test_undated_reviews_count_but_not_in_trends(reviews):
    model = train(row | {"date": ""} if number % 2 else row for number, (row, _) in enumerate(reviews))
    price = by_name(model.topics())["price"]
    assert counts(price) == truth(reviews, "", "price")
    assert sum(point["reviews"] for point in price["trend"]) == truth(reviews[::2], "", "price")["reviews"]


def test_one_category_without_dates_has_topics_and_no_trend(reviews):
    model = train({"text": row["text"], "rating": row["rating"]} for row, _ in reviews)
    reply = model.topics(kind="complaints")
    assert "switch" in by_name(reply) and reply["period"] is None and reply["results"][0]["trend"] == []
    with pytest.raises(Unsupported, match="no dates"):
        model.topics(kind="rising")


def test_a_language_without_a_profile_has_topics_too(reviews):
    letters = str.maketrans("abcdefghijklmnopqrstuvwxyz", "აბგდევზთიკლმნოპჟრსტუფქღყშჩ")
    model = train(
        row | {"text": row["text"].lower().replace(". ", "! ").translate(letters)} for row, _ in reviews
    )
    topics = by_name(model.topics("Lamps"))
    assert {thing.translate(letters) for thing in ("switch", "shade", "price", "bulb")} <= set(topics)
    assert not {word.translate(letters) for word in ("the", "is", "great", "awful")} & set(topics)
    bulb, shade = (topics[thing.translate(letters)] for thing in ("bulb", "shade"))
    assert bulb["complaints"] > bulb["praise"] and shade["praise"] > shade["complaints"]


def test_threads_do_not_change_the_tables(reviews, tmp_path):
    from connote_trainer.analysis.stage import Work
    from connote_trainer.fit.plan import FitPlan
    from connote_trainer.pipeline import learn_corpus, prepare
    from connote_trainer.recipe import Recipe
    from connote_trainer.topics import pieces
    from connote_trainer.topics.stage import find_topics

    corpus = prepare([row for row, _ in reviews], Recipe(), tmp_path / "corpus")
    tables = learn_corpus(corpus)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "_UNITS_AT_ONCE", 1_000)
        again = find_topics(Work(corpus, tables, FitPlan.of(tables), Recipe(), threads=3))
    for name, array in tables.arrays.items():
        np.testing.assert_array_equal(again.arrays[name], array, name)


@pytest.mark.parametrize("size", [3, 12])
def test_a_tiny_corpus_trains_and_says_that_it_has_no_topics(size):
    chance = random.Random(0)
    rows = [
        {"text": f"w{number} " + " ".join(chance.choices("abc", k=9)), "rating": 1 + 4 * (number % 2)}
        for number in range(size)
    ]
    model = train(rows, examples=True, min_count=1)
    assert "judge nothing often enough" in model.topics()["note"]


def test_a_model_of_release_0_1_0_says_that_it_has_no_topics(tmp_path):
    (tmp_path / "old.db").write_bytes(lzma.decompress((RELEASES / "0.1.0.db.xz").read_bytes()))
    model = connote.load(store=tmp_path / "old.db")
    for ask in (model.topics, lambda: model.sentiment("sharp", topics=True)):
        with pytest.raises(Unsupported, match="no topics"):
            ask()
    with pytest.raises(Unsupported, match="stores no sentences"):
        model.examples("sharp")
    reply = model.domains()
    assert reply["has"] == {"topics": False, "dates": False, "examples": None}
    assert reply["domains"][0]["positive_share"] is None


def test_domains_say_how_kind_their_reviews_are(reviews):
    rows = [
        row | {"rating": [3, None][number % 2]} if number % 5 == 0 else row
        for number, (row, _) in enumerate(reviews)
    ]
    reply = train(rows, method="hierarchical").domains()
    ratings = np.array(
        [row["rating"] for row in rows if row["rating"] and row["category"].startswith("Bags")]
    )
    bags = next(domain for domain in reply["domains"] if domain["path"] == "Bags")
    assert (bags["positive_share"], bags["mean_rating"]) == pytest.approx(
        ((ratings > 3).mean(), ratings.mean()), abs=1e-4
    )
    assert reply["scale"] == [1, 5]


def test_sentiment_marks_the_topics_of_each_reviews_domain(shop):
    text = "😀 The pockets are great, but the switch is awful."
    packs, lamps = shop.sentiment(
        [{"text": text, "domain": each} for each in ("Packs", "Lamps")], topics=True
    )["results"]
    assert [
        (each["topic"], text[each["start"] : each["end"]], each["tone"])
        for each in packs["targets"] + lamps["targets"]
    ] == [
        ("pocket", "pockets", "positive"),
        ("switch", "switch", "negative"),
    ]


def test_the_sample_shows_what_was_put_into_it(sample_model):
    assert "zipper" in by_name(sample_model.topics("Bedding", "complaints", 5))
    assert "customer service" in by_name(sample_model.topics())
    assert list(by_name(sample_model.topics("Laptops", "rising"))) == ["charger"]
