import json
import random

import numpy as np
import pytest
from sklearn.metrics import f1_score
from typer.testing import CliRunner

from connote import evaluate
from connote.errors import InputError
from connote.store import Store
from connote_app.cli import app
from connote_trainer.evaluation.reviews import read_sample
from connote_trainer.reading import ReadOptions


@pytest.fixture(scope="module")
def rows(unseen_rows):
    return unseen_rows[::8]


def by_domain(reply):
    return {row["domain"]: row for row in (reply["overall"], *reply["domains"])}


def test_figures_are_those_of_the_sentiment_query(sample_model, rows, write):
    figures = by_domain(evaluate(sample_model, [write(rows)]))
    assert len(figures) == 10
    for domain, prefix in (("(all)", ""), ("Tech", "Tech"), ("Media > Films", "Media > Films")):
        own = [row for row in rows if row[2].startswith(prefix)]
        labelled = [row for row in own if row[1] != "3"]
        results = sample_model.sentiment([{"text": text, "domain": path} for text, _, path in labelled])
        said = np.array([result["label"] == "positive" for result in results["results"]])
        true = np.array([int(row[1]) > 3 for row in labelled])

        assert figures[domain]["reviews"] == len(own)
        sentiment = figures[domain]["sentiment"]
        assert sentiment["reviews"] == figures[domain]["baseline"]["reviews"] == len(labelled)
        assert sentiment["accuracy"] == pytest.approx(np.mean(said == true), abs=1e-4)
        assert sentiment["macro_f1"] == pytest.approx(f1_score(true, said, average="macro"), abs=1e-4)
        assert 0 < sentiment["calibration_error"] < 0.15


def test_the_baseline_learns_from_its_own_file_when_given_one(sample_model, rows, unseen_rows, write):
    others = unseen_rows[1::4]
    judged = [write(rows)]
    honest = evaluate(sample_model, judged, baseline=[write(others, name="a.csv")])
    flipped = write([(text, 6 - int(stars), path) for text, stars, path in others], name="b.csv")

    assert honest["baseline"] == {
        "training": "file",
        "folds": None,
        "reviews": sum(r[1] != "3" for r in others),
    }
    assert honest["overall"]["baseline"]["accuracy"] > 0.85
    assert honest["notes"] == []
    assert evaluate(sample_model, judged, baseline=[flipped])["overall"]["baseline"]["accuracy"] < 0.15
    assert "also in the baseline's file" in evaluate(sample_model, judged, baseline=judged)["notes"][0]


def test_cross_validation_never_sees_a_review_that_it_scores(sample_model, rows, write):
    """The labels are random, and each review is in two categories: only a leak could beat chance."""
    chance = random.Random(0)
    noise = [(text, chance.choice([1, 5])) for text, *_ in rows]
    reply = evaluate(sample_model, [write([(*row, path) for row in noise for path in ("Home", "Tech")])])

    assert reply["baseline"] == {"training": "cross-validation", "folds": 5, "reviews": len(rows)}
    assert [row["reviews"] for row in by_domain(reply).values()] == [len(rows)] * 3
    assert reply["overall"]["baseline"]["accuracy"] == pytest.approx(0.5, abs=0.08)
    assert reply["notes"] == []


def test_the_baseline_reads_unspaced_scripts(sample_model, write):
    chance = random.Random(0)
    reviews = [
        ("".join(chance.sample("这个东西我们买了用在家里面", 8)) + ending, stars, "Home")
        for ending, stars in [("很好", 5), ("太差", 1)] * 40
    ]
    assert evaluate(sample_model, [write(reviews)])["overall"]["baseline"]["accuracy"] > 0.95


def test_unknown_categories_fall_to_the_nearest_known_ancestor(sample_model, rows, write):
    paths = ["Tech > Drones > Small", "Garden", "home > KNIVES", "Films"]
    reply = evaluate(sample_model, [write([(*row[:2], paths[n % 4]) for n, row in enumerate(rows[:40])])])
    assert reply["unknown_domains"] == {"Garden": "(all)", "Tech > Drones > Small": "Tech"}
    counts = {domain: row["reviews"] for domain, row in by_domain(reply).items()}
    assert counts == {
        "(all)": 40,
        "Home": 10,
        "Home > Knives": 10,
        "Media": 10,
        "Media > Films": 10,
        "Tech": 10,
    }


@pytest.mark.parametrize("method", ["joint", "dse", "hierarchical"])
def test_scrambled_text_is_less_likely_under_every_method(train, rows, write, method):
    chance, words = random.Random(0), " ".join(row[0] for row in rows).split()
    scrambled = [(" ".join(chance.sample(words, 30)), *row[1:]) for row in rows]
    real, fake = (
        by_domain(evaluate(train(method), [write(each)], labels=False)) for each in (rows, scrambled)
    )
    assert all(fake[domain]["log_likelihood"] < real[domain]["log_likelihood"] < 0 for domain in real)


def test_an_unlabelled_file_gets_its_likelihood(sample_model, rows, write):
    reply = evaluate(sample_model, [write([(text, path) for text, _, path in rows], ("text", "category"))])
    assert reply["overall"]["sentiment"] is reply["overall"]["baseline"] is reply["baseline"] is None
    assert reply["overall"]["log_likelihood"] < 0
    assert "No review is labelled" in reply["notes"][0]


def test_a_model_without_sentiment_still_gets_the_baseline(train, rows, write):
    reply = evaluate(train("hierarchical"), [write(rows)])
    assert reply["overall"]["sentiment"] is None
    assert reply["overall"]["baseline"]["accuracy"] > 0.85
    assert "hierarchical" in reply["notes"][0]


def test_one_unreadable_review_gives_notes_and_no_invented_figure(sample_model, write):
    reply = evaluate(sample_model, [write([("Qwzx vbnmk plorth", 5, "Home")])])
    assert reply["overall"]["sentiment"]["accuracy"] == 0
    assert reply["overall"]["log_likelihood"] is reply["overall"]["baseline"] is None
    assert len(reply["notes"]) == 2


def test_a_baseline_file_with_one_label_is_refused(sample_model, rows, write):
    happy = write([row for row in rows if row[1] == "5"], name="happy.csv")
    with pytest.raises(InputError, match="both positive and negative"):
        evaluate(sample_model, [write(rows)], baseline=[happy])


def test_a_sample_of_a_sorted_file_covers_all_of_it(unseen_file):
    sample = read_sample([unseen_file], ReadOptions(), most=600)
    assert (len(sample.texts), sample.is_whole) == (600, False)
    assert np.unique(sample.categories, return_counts=True)[1] == pytest.approx([100] * 6, abs=35)


def test_the_command_takes_reading_options_and_prints_json_or_a_table(sample_tables, rows, write, tmp_path):
    store = str(tmp_path / "store.db")
    Store(store).publish("shop", sample_tables)
    file = write([*rows, ("A great drone.", 5, "Tech > Drones")], ("a", "b", "c"))
    command = ["evaluate", str(file), "--store", store, "--model", "shop@1"]
    command += ["--text", "a", "--rating", "b", "--domain", "c"]

    reply = json.loads(CliRunner().invoke(app, [*command, "--json"], catch_exceptions=False).stdout)
    assert (reply["model"], reply["overall"]["reviews"]) == ("shop@1", len(rows) + 1)
    shown = CliRunner().invoke(app, command, catch_exceptions=False).stdout
    for part in ("Home > Knives", "cross-validated", "Drones", f"{reply['overall']['log_likelihood']:.3f}"):
        assert part in shown
