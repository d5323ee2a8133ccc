"""Connote as a Python user meets it."""

import gc
import inspect
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

import connote
from connote.errors import InputError, for_python
from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe

QUICK = {"dim": 16, "epochs": 2, "threads": 1, "progress": False}


@pytest.fixture(scope="module")
def frame(sample_file):
    return pd.read_csv(sample_file).head(1500).rename(columns={"text": "said", "category": "shelf"})


@pytest.fixture(scope="module")
def model(frame):
    return connote.train(connote.read(frame, text="said", domain="shelf"), **QUICK)


def test_every_kind_of_source_gives_the_same_model(frame, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("reviews.csv", index=False)
    for source in ("reviews.csv", pl.from_pandas(frame), iter(frame.to_dict("records"))):
        again = connote.train(source, text="said", domain="shelf", **QUICK)
        np.testing.assert_array_equal(again.embed("a sharp blade")[0], model.embed("a sharp blade")[0])
    assert [path.name for path in tmp_path.iterdir()] == ["reviews.csv"]


def test_a_model_answers_alike_from_memory_a_file_and_a_store(model, tmp_path):
    saved = connote.load(file=model.save(tmp_path / "shop.connote"))
    published = connote.publish(saved, "shop", store=tmp_path / "s.db")
    assert (published.model, published.live) == ("shop@1", True)
    with connote.load(store=tmp_path / "s.db") as stored:
        for other in (saved, stored):
            assert other.neighbors("sharp") | {"model": model.name} == model.neighbors("sharp")
    with pytest.raises(InputError, match="closed"):
        stored.domains()
    with pytest.raises(InputError, match="overwrite=True"):
        model.save(tmp_path / "shop.connote")


def test_reviews_take_their_folder_with_them(frame, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    reviews = connote.read(frame, text="said")
    assert len(reviews) == reviews.report.kept and f"{len(reviews):,} of 1,500" in repr(reviews)
    with pytest.raises(InputError, match="read already"):
        connote.train(reviews, text="said")
    del reviews
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_progress_is_shown_or_handed_over(frame, capsys):
    steps = []
    connote.train(frame, text="said", **QUICK | {"progress": lambda *step: steps.append(step)})
    assert steps[0] == ("Reading", None) and 1.0 in {done for _, done in steps}
    assert capsys.readouterr() == ("", "")
    connote.train(frame, text="said", **QUICK | {"progress": True})
    assert "Fitting on CPU" in capsys.readouterr().err


def test_evaluating_and_scoring_take_a_frame(sample_model, frame):
    figures = connote.evaluate(sample_model, frame.head(300), text="said", domain="shelf")["overall"]
    assert figures["sentiment"]["macro_f1"] > 0.8
    stream = io.BytesIO()
    summary = connote.score_file(sample_model, frame.head(9), stream, text="said", domain_column="shelf")
    scored = pd.read_csv(io.BytesIO(stream.getvalue()))
    reviews = [{"text": row.said, "domain": row.shelf} for row in frame.head(9).itertuples()]
    assert list(scored.connote_label) == [
        each["label"] for each in sample_model.sentiment(reviews)["results"]
    ]
    assert summary["rows"] == 9


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Name it with `text`"),
        ({"text": "said", "dims": 3}, "Did you mean: dim"),
        ({"text": "said", "min_count": 0}, "min_count must be 1 or more"),
        ({"text": "said", "method": "lda"}, "one of joint, dse, hierarchical"),
    ],
)
def test_errors_name_options_as_python_spells_them(frame, options, words):
    with pytest.raises(connote.ConnoteError, match=words) as failure:
        connote.train(frame, progress=False, **options)
    assert "--" not in str(failure.value) and not hasattr(failure.value, "status")


def test_only_options_are_respelt():
    assert for_python("add --scale a.csv=1-5.") == "add `scale='a.csv=1-5'`."
    message = "Pass --no-labels, --scale 1-10 or --catalog FILE; the model's '--x' and `connote a --b` stay."
    assert for_python(message) == (
        "Pass `labels=False`, `scale='1-10'` or `catalog`; the model's '--x' and `connote a --b` stay."
    )


def test_public_functions_explain_their_parameters():
    methods = [each for name, each in inspect.getmembers(connote.Model, inspect.isfunction) if name[0] != "_"]
    for function in [*(getattr(connote, name) for name in connote.__all__[2:]), *methods]:
        for name in inspect.signature(function).parameters.keys() - {"self", "options"}:
            assert f"{name}: " in function.__doc__, function
    assert all(f"{name}: " in connote.train.__doc__ for name in ("dim", "text", "min_count", "device"))


def test_a_review_keeps_its_identity_in_the_corpus(tmp_path):
    rows = [{"text": "Good one. " * n + f"Number {n}!", "product_id": f"p{n % 2}"} for n in range(1, 7)]
    corpus = prepare(rows, Recipe(), tmp_path / "corpus")
    sentences = np.diff(corpus.sentence_starts.searchsorted(corpus.unit_starts))
    assert sorted(corpus.rows) == [1, 2, 3, 4, 5, 6] and list(sentences) == list(corpus.rows + 1)
    assert len(set(zip(corpus.rows % 2, corpus.products, strict=True))) == len(set(corpus.products)) == 2
    assert not any(b"Good one" in file.read_bytes() for file in (tmp_path / "corpus").iterdir())
