import lzma
import random
from dataclasses import replace

import numpy as np
import pytest

import connote
from connote.sentiment import Scorer
from connote_trainer.pipeline import learn_corpus, prepare
from connote_trainer.recipe import Recipe
from connote_trainer.sentiment import train_sentiment
from connote_trainer.settings import FitSettings
from connote_trainer.team import Team
from tests.sentiment.helpers import ask, labels, read_rows
from tests.store.freeze import RELEASES

THINGS, CATEGORIES = ("hat", "mug", "rug"), ("Aprons", "Media > Novels", "Media > Maps")
QUICK = Recipe(fit=FitSettings(dim=8, epochs=1))


@pytest.fixture
def learn(tmp_path_factory):
    def learn(rows, base=None):
        corpus = prepare(rows, QUICK, tmp_path_factory.mktemp("prior") / "corpus")
        tables = learn_corpus(corpus, QUICK, only=[])
        arrays, metrics = train_sentiment(corpus, tables, Team(), 0, base)
        return replace(tables, arrays={**tables.arrays, **arrays}, metrics=metrics)

    return learn


def shop(count, praise="snazzy", blame="grotty", negative=0.5):
    chance = random.Random(0)
    return [
        {
            "text": f"The {chance.choice(THINGS)} that I got on day {n} is {praise if good else blame}",
            "label": "positive" if good else "negative",
            "category": chance.choice(CATEGORIES),
        }
        for n in range(count)
        for good in [chance.random() > negative]
    ]


def test_a_lopsided_corpus_still_knows_plain_blame(learn):
    tables = learn(shop(1_500, negative=0.02))
    texts = ["Worst purchase ever", "Awful tablet, I want a refund", "The mug is not comfortable", "grotty"]
    assert set(labels(tables, texts)) == {"negative"}
    assert tables.metrics["majority_accuracy"] > 0.96
    assert tables.metrics["recall_negative"] == tables.metrics["recall_positive"] == 1
    assert tables.metrics["negative_labels"] + tables.metrics["positive_labels"] == 1_500


def test_labels_overrule_the_lexicon(learn):
    assert labels(learn(shop(400, praise="wicked")), ["It is wicked"]) == ["positive"]


def test_a_base_s_knowledge_follows_its_domains_into_another_tree(learn, sample_tables):
    alone, built = learn(shop(200)), learn(shop(200), sample_tables)
    assert built.taxonomy.resolve("Novels") != sample_tables.taxonomy.resolve("Novels")
    texts = ["unpredictable", "the autofocus is erratic", "snazzy", "grotty"]
    assert labels(built, texts, "Novels") == ["positive", "negative", "positive", "negative"]
    assert labels(alone, texts[:1], "Novels") == ["unknown"]


def test_a_small_base_under_a_large_corpus(learn, sample_file):
    rows = [{"text": text, "rating": stars} for text, stars, _ in read_rows(sample_file)]
    base = learn(shop(200))
    built = learn(rows, base)
    assert len(built.arrays["sentiment.weights"]) > len(base.arrays["sentiment.weights"])
    assert labels(built, ["snazzy", "grotty", "erratic"]) == ["positive", "negative", "negative"]
    assert built.metrics["accuracy"] > 0.93


def test_evidence_moves_a_base(learn, sample_tables):
    assert labels(sample_tables, ["erratic"]) == ["negative"]
    assert labels(learn(shop(600, praise="erratic"), sample_tables), ["erratic"]) == ["positive"]


def test_without_labels_the_base_s_scorer_is_carried_over(learn, sample_tables):
    rows = shop(100)
    built = learn([{"text": row["text"], "category": row["category"]} for row in rows], sample_tables)
    texts = ["unpredictable", "The plot is not good, but I love the cast."]
    before, after = (ask(tables, texts, "Novels") for tables in (sample_tables, built))
    assert after == before


@pytest.mark.parametrize("has_labels", [True, False])
def test_a_model_of_the_first_release_is_a_base(learn, tmp_path, has_labels):
    (tmp_path / "old.db").write_bytes(lzma.decompress((RELEASES / "0.1.0.db.xz").read_bytes()))
    old = connote.load(store=tmp_path / "old.db")
    [result] = old.sentiment(["Love the lens, hate the zoom."], targets=["lens", "zoom"])["results"]
    assert [part["probability"] > 0.5 for part in result["targets"]] == [True, False]

    built = learn([row if has_labels else row | {"label": ""} for row in shop(200)], old.tables)
    texts = ["unpredictable", "Nobody would enjoy this", "👍"]
    assert labels(built, texts, "Novels") == ["positive", "negative", "positive"]


def test_an_update_is_not_measured_on_what_its_base_has_learnt(learn, sample_tables):
    rows = shop(2_000)
    base = learn(rows[:1_000], sample_tables)
    assert 100 < learn(rows, base).metrics["reviews"] < 0.6 * learn(rows).metrics["reviews"]
    again = learn(rows[:1_000], base)
    assert "accuracy" not in again.metrics
    texts, nodes = [row["text"] for row in rows[::50]], np.zeros(40, np.int32)
    before, after = (Scorer(tables).scores(texts, nodes).probability for tables in (base, again))
    assert after == pytest.approx(before, abs=0.05)


def test_a_small_corpus_that_holds_its_base_s_reviews_loses_nothing_to_a_fresh_run(learn):
    rows = shop(1_100)
    assert learn(rows, learn(rows[:1_000])).metrics == learn(rows).metrics
