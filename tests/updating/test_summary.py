"""What training tells its user about thin or lopsided data."""

import re

import pytest

from connote_app.cli.training import train_and_report
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings, RunSettings
from connote_trainer.summary import shortfalls
from tests.updating.conftest import train


@pytest.fixture(scope="module")
def lopsided(rows):
    kind, unkind = ([row for row in rows if row["rating"] == stars] for stars in "51")
    return kind[::3][:400] + unkind[::20][:34]


def test_the_summary_shows_what_accuracy_hides(lopsided, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    store, run = str(tmp_path / "store.db"), RunSettings("cpu", 1)
    train_and_report(lopsided, Recipe(fit=FitSettings(dim=16, epochs=2)), run, store, "shop")
    summary = " ".join(capsys.readouterr().out.split())
    assert re.search(r"commoner label would have accuracy 0\.(8|9)", summary)
    assert re.search(r"Recall: [\d.]+ of positive reviews, [\d.]+ of negative reviews", summary)
    assert "Too few labels: 34 negative." in summary
    assert "hundreds of negative reviews, or to start from a larger model with --from MODEL" in summary

    train_and_report(lopsided[:50], Recipe(start_from="shop"), run, store, "shop")
    summary = " ".join(capsys.readouterr().out.split())
    assert re.search(r"Started from shop@1, and carried over [1-9][\d,]+ words", summary)
    assert "Few labels: 50 positive and 0 negative. The scorer leans on what shop@1 knew" in summary


def test_python_users_are_told_in_their_own_spelling(lopsided, capsys):
    train(lopsided, dim=16, epochs=2, progress=True)
    assert "start from a larger model with `start_from`" in capsys.readouterr().err


def test_only_what_is_short_is_named(rows, sample_tables):
    assert shortfalls(sample_tables) == []
    unlabelled = train([{"text": row["text"]} for row in rows[:100]], dim=8, epochs=1)
    assert "needs both positive and negative reviews" in shortfalls(unlabelled.tables)[0]
