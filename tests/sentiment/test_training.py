import json
import random
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import connote
from benchmarks.serving.harness import CONNOTE
from connote.errors import Unsupported
from connote.sentiment import Scorer
from connote_trainer.reading import ReadOptions
from connote_trainer.sentiment import train_sentiment
from connote_trainer.settings import CorpusSettings
from connote_trainer.team import Team
from tests.sentiment.helpers import ask, labels, read_rows, trained, write_rows


def test_metrics_are_plain_json(sample_tables):
    metrics = json.loads(json.dumps(sample_tables.metrics["sentiment"], allow_nan=False))
    assert min(metrics["accuracy"], metrics["macro_f1"]) > 0.93
    assert metrics["calibration_error"] < 0.03
    assert metrics["rating_mae"] < 0.7
    assert metrics["reviews"] > 500


def test_one_thread_gives_the_same_model_for_a_seed(sample_corpus, sample_tables):
    first, again, other = (
        train_sentiment(sample_corpus, sample_tables, Team(), seed)[0] for seed in (3, 3, 4)
    )
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["sentiment.weights"], other["sentiment.weights"])


def test_threads_keep_the_quality(sample_corpus, sample_tables):
    accuracy = train_sentiment(sample_corpus, sample_tables, Team(4), 0)[1]["accuracy"]
    assert accuracy == pytest.approx(sample_tables.metrics["sentiment"]["accuracy"], abs=0.015)


def test_random_labels_measure_as_chance_and_get_no_confidence(sample_file, tmp_path):
    chance = random.Random(0)
    rows = [(text, chance.choice([1, 5]), domain) for text, _, domain in read_rows(sample_file)]
    tables = trained(write_rows(tmp_path, rows), tmp_path)
    assert tables.metrics["accuracy"] == pytest.approx(0.5, abs=0.05)
    # Before calibration, the scorer is surest of the reviews that it learned from.
    texts = [" ".join(text for text, *_ in rows[first : first + 4]) for first in range(0, len(rows), 40)]
    assert all(0.35 < result["probability"] < 0.65 for result in ask(tables, texts))


@pytest.mark.parametrize("rating", ["", 3, 5])
def test_without_both_labels_there_is_no_scorer(sample_file, tmp_path, rating):
    rows = [(text, rating, domain) for text, _, domain in read_rows(sample_file)[:100]]
    reading = ReadOptions(scale=(1, 5)) if rating else ReadOptions(labels=False)
    tables = trained(write_rows(tmp_path, rows), tmp_path, reading=reading)
    assert not Scorer(tables).is_trained
    assert tables.metrics == {}
    with pytest.raises(Unsupported, match="no labels"):
        ask(tables, ["great"])
    with pytest.raises(Unsupported, match="hierarchical"):
        ask(replace(tables, method="hierarchical"), [])


def test_eight_reviews_train_without_metrics_or_a_rating(tmp_path):
    things = ["kettle", "lamp", "chair", "phone"]
    rows = [(f"This {thing} is great and I love it", "positive") for thing in things]
    rows += [(f"This {thing} is awful and I hate it", "negative") for thing in things]
    tables = trained(write_rows(tmp_path, rows, ("text", "label")), tmp_path)
    good, bad = ask(tables, ["great, love it", "an awful toaster, I hate it"])
    assert (good["label"], bad["label"], good["rating"], good["scale"]) == (
        "positive",
        "negative",
        None,
        None,
    )
    assert tables.metrics == {"negative_labels": 4, "positive_labels": 4}


def test_ratings_are_on_the_training_scale(sample_file, tmp_path):
    rows = [(text, 2 * int(rating), domain) for text, rating, domain in read_rows(sample_file)[::3]]
    tables = trained(write_rows(tmp_path, rows), tmp_path, reading=ReadOptions(scale=(1, 10)))
    good, bad = ask(tables, ["Wonderful, I love it.", "Awful, a waste of money."])
    assert 1 <= bad["rating"] < 4.5 < 7.5 < good["rating"] <= 10


def test_a_kind_domain_does_not_turn_blame_into_praise(sample_file, tmp_path):
    rows = [row for at, row in enumerate(read_rows(sample_file)) if int(row[1]) > 3 or at % 12 == 0]
    rows = [row for row in rows if int(row[1]) > 3 or "Knives" not in row[2]]
    tables = trained(write_rows(tmp_path, rows), tmp_path)
    for domain in (None, "Knives"):
        assert labels(tables, ["terrible", "Awful.", "great"], domain) == ["negative", "negative", "positive"]


def test_a_domain_without_labels_borrows_from_its_relatives(sample_file, tmp_path):
    rows = [(text, "" if "Films" in at else rating, at) for text, rating, at in read_rows(sample_file)]
    tables = trained(write_rows(tmp_path, rows), tmp_path)
    assert labels(tables, ["lightweight", "unpredictable"], "Films") == ["negative", "positive"]


def test_a_word_without_labels_gets_its_side_from_the_embeddings(sample_file, tmp_path):
    rows = read_rows(sample_file)
    for known, new in (("wonderful", "spiffing"), ("horrible", "grotty")):
        rows += [(text.replace(known, new), "", domain) for text, _, domain in rows if known in text]
    tables = trained(write_rows(tmp_path, rows), tmp_path, epochs=15)
    spiffing, grotty = (
        result["explanation"][0] for result in ask(tables, ["spiffing", "grotty"], explain=True)
    )
    assert grotty["weight"] < -0.2 < 0.2 < spiffing["weight"]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "dse", "corpus": CorpusSettings(max_depth=1), "dim": 16},
        {"corpus": CorpusSettings(stem=True, stop_words=True)},
    ],
    ids=["dse", "stems and stop words"],
)
def test_other_settings_still_read_negation(sample_file, tmp_path, options):
    tables = trained(sample_file, tmp_path, **options)
    assert tables.metrics["accuracy"] > 0.93
    # The sample never negates these words, so no n-gram of it gives the answer.
    texts = ["it is never terrible", "it is never wonderful", "it is terrible", "it is wonderful"]
    assert labels(tables, texts, "Tech") == ["positive", "negative", "negative", "positive"]


def test_the_language_is_the_corpus_s_own(tmp_path):
    chance = random.Random(0)
    things = ["ce couteau", "le livre", "cet appareil", "mon oreiller", "ce film", "le clavier"]
    sides = {5: ["excellent", "parfait", "vraiment génial"], 1: ["nul", "décevant", "vraiment mauvais"]}
    rows = [
        (f"Pour {price} euros, je trouve que {chance.choice(things)} est {chance.choice(words)}", rating)
        for price in range(200)
        for rating, words in sides.items()
    ]
    tables = trained(write_rows(tmp_path, rows, ("text", "rating")), tmp_path)
    texts = [
        "Ce stylo est parfait",
        "Décevant",
        "I thought that the story was told very well, and would go again",
    ]
    assert labels(tables, texts) == ["positive", "negative", "unknown"]


def test_the_summary_says_how_many_reviews_each_figure_is_from(sample_file, tmp_path):
    file = write_rows(tmp_path, read_rows(sample_file)[::8])
    command = [*CONNOTE, "train", file, "--epochs=1", "--store", tmp_path / "store.db"]
    output = " ".join(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    metrics = connote.load(store=str(tmp_path / "store.db")).tables.metrics
    held_out, judged = metrics["held_out_reviews"], metrics["sentiment"]["reviews"]
    assert judged > 2 * held_out
    assert f"On {held_out} held-out reviews: log-likelihood" in output
    assert f"On {judged} held-out reviews with labels: sentiment accuracy" in output
