"""Real review files, from training to answers, with default settings."""

import csv
import io
import json
import subprocess

import pyarrow.parquet as pq
import pytest

import connote
from benchmarks.serving.harness import CONNOTE, serving
from benchmarks.vectors.__main__ import compare_texts
from connote.errors import Unsupported


def train(store, *arguments):
    done = subprocess.run(
        [*CONNOTE, "train", *arguments, "--store", store, "--json"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.drill
def test_amazon24_answers_sensibly_over_http(shared, tmp_path):
    trained = train(tmp_path / "store.db", shared / "data/amazon24/train.parquet")
    assert trained["model"] == "default@1"
    assert {"read", "fit", "total"} <= trained["seconds"].keys()
    with serving(tmp_path / "store.db") as server:

        def words(route, **query):
            return {result["word"] for result in server.client.get(route, params=query).json()["results"]}

        assert words("/v1/neighbors", word="sharp", domain="Home & Kitchen") & {
            "blade",
            "blades",
            "serrated",
            "knife",
        }
        assert words("/v1/neighbors", word="sharp", domain="Electronics") & {"focus", "sharpness", "crisp"}
        assert (
            len(
                words("/v1/terms", domain="Beauty")
                & {"hair", "skin", "mascara", "shampoo", "lashes", "makeup"}
            )
            >= 2
        )

        test, right = pq.read_table(shared / "data/amazon24/test.parquet"), 0
        for batch in test.to_batches(200):
            rows = batch.to_pylist()
            reviews = [{"text": row["text"], "domain": row["category"]} for row in rows]
            results = server.client.post("/v1/sentiment", json={"reviews": reviews}).json()["results"]
            right += sum(result["label"] == row["label"] for result, row in zip(results, rows, strict=True))
        assert right / len(test) >= 0.91

    model = connote.load(store=tmp_path / "store.db")
    for word, opposite in (("pros", "cons"), ("easier", "harder")):
        plain, alike = (model.neighbors(word, same_polarity=same)["results"] for same in (False, True))
        assert opposite in [each["word"] for each in plain]
        assert opposite not in [each["word"] for each in alike]
    assert model.neighbors("vaccum")["results"][0]["word"] == "vacuum"
    assert not any(term["word"].isdigit() for term in model.terms("Video Games", k=100)["results"])
    ours, tf_idf = (figure for _, figure in compare_texts(model, {}))
    assert ours >= 0.85 * tf_idf
    for name, labels in {
        "garbled-apostrophes.csv": ["negative"] * 4,
        "totals-row.csv": ["positive", "negative", "unknown"],
    }.items():
        connote.score_file(model, shared / "exports" / name, scored := io.BytesIO(), progress=False)
        rows = csv.DictReader(scored.getvalue().decode("utf-8-sig").splitlines())
        assert [row["connote_label"] for row in rows] == labels


@pytest.mark.drill
@pytest.mark.parametrize(
    ("file", "options", "has_labels"),
    [
        ("clothing.csv.gz", ["--domain", "Department Name", "--domain", "Class Name"], True),
        ("deep-taxonomy.csv.gz", [], False),
        ("chinese.csv.gz", [], True),
        ("blitzer/labeled.parquet", [], True),
        ("blitzer/corpus.parquet", ["--epochs=2"], True),
        (
            "native/Magazine_Subscriptions_5.json.gz",
            ["--catalog", "native/meta_Magazine_Subscriptions.json.gz"],
            True,
        ),
        ("native/amazon_reviews_us_microwave.tsv.gz", [], True),
        ("native/electronics.review", [], None),
        ("../inputs/clean.csv", [], None),
    ],
)
def test_every_file_trains_and_answers(shared, file, options, has_labels, tmp_path, monkeypatch):
    monkeypatch.chdir(shared / "data")
    train(tmp_path / "store.db", file, *options)
    model = connote.load(store=str(tmp_path / "store.db"))
    word, domains = model.tables.words[1], model.domains()["domains"]
    replies = [model.word(word), *(model.neighbors(word, domain["id"]) for domain in domains)]
    replies += [
        model.terms(domain["id"], kind) for domain in domains[1:] for kind in ("deviation", "meaning")
    ]
    assert replies[1]["results"]
    json.dumps(replies, allow_nan=False)
    assert "--catalog" not in options or len(domains) > 3
    if has_labels:
        # Always answering "positive" is right on most of these files, but its macro-F1 is under 0.5.
        assert model.tables.metrics["sentiment"]["macro_f1"] > 0.7
    elif has_labels is False:
        with pytest.raises(Unsupported):
            model.sentiment("good")
