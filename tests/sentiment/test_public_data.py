import numpy as np
import pandas as pd

import connote
from connote_trainer.reading import ReadOptions
from tests.sentiment.helpers import ask, labels, trained


def test_english_reviews(shared, tmp_path):
    tables = trained(shared / "data/blitzer/corpus.parquet", tmp_path, epochs=2)
    assert tables.metrics["accuracy"] > 0.88
    assert tables.metrics["calibration_error"] < 0.03
    expected = {
        "no complaints": "positive",
        "not bad": "positive",
        "doesn’t work": "negative",
        "doesnt work": "negative",
        "ths prodct is terible": "negative",
        "Ce produit est vraiment nul, je ne le recommande pas.": "unknown",
        "Die Qualität war schlecht, also nie wieder": "unknown",
        "Es un desastre, no lo recomiendo a nadie": "unknown",
    }
    assert dict(zip(expected, labels(tables, list(expected)), strict=True)) == expected


def test_chinese_reviews(shared, tmp_path):
    tables = trained(shared / "data/chinese.csv.gz", tmp_path, reading=ReadOptions(domain=("cat",)))
    assert tables.metrics["accuracy"] > 0.9
    good, bad, english = ask(
        tables, ["质量很好，非常满意", "太差了", "The room was dirty and the staff were rude."], explain=True
    )
    assert [result["label"] for result in (good, bad, english)] == ["positive", "negative", "unknown"]
    assert "满意" in [span["text"] for span in good["explanation"]]


def test_a_kind_corpus_does_not_praise_every_sentence(shared):
    reviews = pd.read_parquet(shared / "data/blitzer/corpus.parquet").query("domain == 'electronics'")
    is_kind = reviews.label.astype(str).isin(["1", "positive"])
    kind = pd.concat([reviews[is_kind][:1800], reviews[~is_kind][:200]])
    model = connote.train(kind[["text", "label"]], epochs=2, threads=1, progress=False)

    def share(texts, tone):
        results = model.sentiment(texts.tolist(), sentences=True)["results"]
        return np.mean([sentence["tone"] == tone for result in results for sentence in result["sentences"]])

    unkind_unseen = reviews[~is_kind].text[200:700]
    assert share(unkind_unseen, "negative") > 2 * share(unkind_unseen, "positive")
