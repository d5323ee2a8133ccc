"""Sentences, targets and templates with the amazon24 model, beside VADER and DistilBERT.

The peers judge a target by its sentence. Their neutral band is the best on a sample of the `dev` split.
"""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score, f1_score

from benchmarks.common import SHARED, print_table, timed
from benchmarks.sentiment.models import amazon_model, amazon_split, trained
from benchmarks.sentiment.peers import distilbert, distilbert_pipeline, vader
from benchmarks.sentiment.templates import HELD_OUT, TUNING, filled
from connote import Model

PEERS = {"VADER": vader, "DistilBERT": distilbert}
SIDES = ["negative", "positive"]
KIND_CORPORA = {"Grocery & Gourmet Food": ("food", "food"), "Electronics": ("gadgets", "laptops")}
"""Each category's sources of sentences and of targets."""
KIND_SIZES = 240, 1_760
DEV_SAMPLE, TIMED_SAMPLE = 1_000, 500


def rows_of(name: str, split: str) -> pd.DataFrame:
    table = pd.read_parquet(SHARED / f"data/opinions/{name}.parquet")
    return table[table.split == split]


def balanced_accuracy(rows: pd.DataFrame) -> float:
    """An answer of `unknown`, which has no probability, is wrong."""
    rows = rows[rows.label.isin(SIDES)]
    truth = rows.label == "positive"
    return balanced_accuracy_score(truth, np.where(rows.probability.isna(), ~truth, rows.probability >= 0.5))


def macro_f1(labels: pd.Series, tones: np.ndarray) -> float:
    """An answer of `mixed` or `unknown` is wrong."""
    return f1_score(labels, tones, labels=[*SIDES, "neutral"], average="macro")


def banded(probability: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.where(probability < low, "negative", np.where(probability > high, "positive", "neutral"))


def sentences() -> None:
    dev, test = (rows_of("sentences", split).query("label != 'mixed'") for split in ("dev", "test"))
    results = amazon_model().sentiment(test[["text", "domain"]].to_dict("records"))["results"]
    answers = {"Connote": test.assign(**pd.DataFrame(results, index=test.index)[["tone", "probability"]])}
    dev = dev.sample(DEV_SAMPLE, random_state=0)
    for name, peer in PEERS.items():
        known, probability = peer(dev.text.tolist()), peer(test.text.tolist())
        edges = np.unique(np.quantile(known, np.linspace(0.05, 0.75, 15)))
        band = max(product(edges, edges), key=lambda band: macro_f1(dev.label, banded(known, *band)))
        answers[name] = test.assign(probability=probability, tone=banded(probability, *band))
    rows = [
        [
            name,
            source,
            balanced_accuracy(own),
            macro_f1(own.label, own.tone),
            (abs(own.probability[own.label == "neutral"] - 0.5) > 0.4).mean(),
        ]
        for source in sorted(set(test.source))
        for name, answer in answers.items()
        for own in [answer[answer.source == source]]
    ]
    print_table(["Scorer", "Source", "Balanced accuracy", "Macro-F1 with neutral", "Neutral, yet sure"], rows)


def asking_for_targets(rows: pd.DataFrame) -> list[dict]:
    return [{"text": row.text, "domain": row.domain, "targets": [row.target]} for row in rows.itertuples()]


def target_probabilities(model: Model, rows: pd.DataFrame) -> np.ndarray:
    results = model.sentiment(asking_for_targets(rows))["results"]
    found = [
        next((found["probability"] for found in result["targets"] if found["end"] > start), None)
        for result, start in zip(results, rows.start, strict=True)
    ]
    return np.array(found, float)


def targets() -> None:
    test = rows_of("targets", "test")
    answers = {"Connote": target_probabilities(amazon_model(), test)}
    answers |= {name: peer(test.text.tolist()) for name, peer in PEERS.items()}
    both = test.groupby("text").label.transform(lambda labels: set(SIDES) <= set(labels)).astype(bool)
    groups = {source: test.source == source for source in sorted(set(test.source))}
    groups[f"Both praise and blame ({(both & test.label.isin(SIDES)).sum()} targets)"] = both
    rows = [
        [name, *(balanced_accuracy(test.assign(probability=answer)[group]) for group in groups.values())]
        for name, answer in answers.items()
    ]
    print_table(["Scorer", *groups], rows)


def kind() -> None:
    """With models of one category's few and mostly kind reviews, as a shop has them."""
    train, rows = amazon_split()[0], []
    for category, sources in KIND_CORPORA.items():
        own = train[train.category.str.endswith(category)]
        sides = (own[own.label == side].sample(size, random_state=1) for side, size in enumerate(KIND_SIZES))
        model = trained(pd.concat(sides))
        said, named = (
            rows_of(name, "test").query(f"source == '{source}'").assign(domain=None)
            for name, source in zip(("sentences", "targets"), sources, strict=True)
        )
        results = pd.DataFrame(model.sentiment(said.text.tolist())["results"], index=said.index)
        named["probability"] = target_probabilities(model, named)
        rows.append(
            [category, *map(balanced_accuracy, (said.assign(probability=results.probability), named))]
        )
    print_table(["2,000 reviews, 88% positive", "Sentences", "Targets"], rows)


def templates() -> None:
    def ours(texts: list[str]) -> np.ndarray:
        return np.array(
            [result["probability"] for result in amazon_model().sentiment(texts)["results"]], float
        )

    for title, suite in (("Written after tuning", HELD_OUT), ("Used in tuning", TUNING)):
        cases = pd.DataFrame(
            [(kind, *case) for kind, own in suite.items() for case in filled(own)],
            columns=["kind", "text", "side"],
        )
        rows = []
        for name, scorer in {"Connote": ours, **PEERS}.items():
            right = pd.Series(np.sign(scorer(cases.text.tolist()) - 0.5)) == cases.side
            rows.append([name, *right.groupby(cases.kind, sort=False).mean(), right.mean()])
        print_table([title, *suite, "All"], rows)


def sentence_speed() -> None:
    """On one thread. DistilBERT gets the sentences in batches of like length."""
    rows = rows_of("targets", "test").drop_duplicates("text").sample(TIMED_SAMPLE, random_state=0)
    model, reviews, pipeline = amazon_model(), asking_for_targets(rows), distilbert_pipeline()
    ours = min(timed(lambda: model.sentiment(reviews, sentences=True))[1] for _ in range(5))
    theirs = min(timed(lambda: pipeline(sorted(rows.text, key=len)))[1] for _ in range(2))
    table = [["Connote, with sentences and a target", ours], ["DistilBERT", theirs]]
    print_table(
        ["Scorer", "Sentences/s", "Ratio"],
        [[name, f"{len(rows) / taken:,.0f}", f"{theirs / taken:,.0f}"] for name, taken in table],
    )
