"""Sentiment beside fastText and scikit-learn: `python -m benchmarks.sentiment.reviews [PART...]`.

The parts are amazon, speed, clothing, chinese and small. All run by default.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import AMAZON_TEST, AMAZON_TRAIN, SHARED, print_table, timed
from benchmarks.sentiment.peers import Predict, fasttext_bigrams, nb_svm, tfidf_svm
from connote.sentiment import Scorer, Scores
from connote.tables import Tables
from connote_trainer.fit.loop import Run
from connote_trainer.pipeline import learn
from connote_trainer.sentiment.metrics import sentiment_metrics

THREADS = 2
SMALL_DOMAINS, SMALL_SIZE = ("Home & Kitchen", "Electronics", "Movies & TV"), 200
HEADER = ["Scorer", "Accuracy", "Macro-F1", "Calibration error", "Unknown"]


def trained(reviews: pd.DataFrame, folder: Path) -> Tables:
    """Train with the default settings, on stars where there are any."""
    columns = ["text", "category", "rating" if "rating" in reviews else "label"]
    reviews[columns].to_parquet(folder / "train.parquet")
    return learn([folder / "train.parquet"], run=Run(threads=THREADS)).tables


def nodes_of(tables: Tables, reviews: pd.DataFrame) -> np.ndarray:
    """A category that training never met is scored at the root."""
    paths = (tuple(category.split(" > ")) for category in reviews.category)
    return np.array([tables.taxonomy.nodes.get(path, 0) for path in paths], np.int32)


def measure(tables: Tables, reviews: pd.DataFrame) -> dict[str, float]:
    scores = Scorer(tables).scores(reviews.text.tolist(), nodes_of(tables, reviews))
    ratings = reviews.rating.to_numpy(float) if "rating" in reviews else None
    return sentiment_metrics(scores, reviews.label.to_numpy(), ratings)


def row(name: str, metrics: dict[str, float]) -> list[str]:
    names = "accuracy", "macro_f1", "calibration_error", "unknown"
    return [name, *(f"{metrics[name]:.4f}" if name in metrics else "" for name in names)]


def peer_row(name: str, predict: Predict, reviews: pd.DataFrame) -> list[str]:
    probability, everything = predict(reviews.text.tolist()), np.ones(len(reviews), bool)
    metrics = sentiment_metrics(Scores(probability, everything, everything, None), reviews.label.to_numpy())
    del metrics["unknown"]
    if "SVM" in name:
        del metrics["calibration_error"]
    return row(name, metrics)


def split(reviews: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    reviews = reviews.dropna().drop_duplicates("text").sample(frac=1, random_state=0)
    return reviews[: len(reviews) * 4 // 5], reviews[len(reviews) * 4 // 5 :]


def amazon_split() -> list[pd.DataFrame]:
    parts = map(pd.read_parquet, (AMAZON_TRAIN, AMAZON_TEST))
    return [part.assign(label=part.label.map({"negative": 0, "positive": 1})) for part in parts]


def amazon(folder: Path) -> None:
    train, test = amazon_split()
    tables, known = trained(train, folder), (train.text.tolist(), train.label.to_numpy())
    rows = [
        row("Connote", measure(tables, test)),
        row("Connote, no domain given", measure(tables, test.assign(category=""))),
        peer_row("fastText, bigrams", fasttext_bigrams(*known, folder, THREADS), test),
        peer_row("NB-SVM, 1- to 3-grams", nb_svm(*known), test),
    ]
    print_table(HEADER, rows)


def speed(folder: Path) -> None:
    """From raw text, on one thread: the best of five turns each."""
    train, test = amazon_split()
    tables = trained(train, folder)
    fasttext = fasttext_bigrams(train.text.tolist(), train.label.to_numpy(), folder, THREADS)
    scorer, texts, nodes = Scorer(tables), test.text.tolist(), nodes_of(tables, test)
    works = {
        "Connote": lambda: scorer.results(texts, nodes),
        "Connote, explained": lambda: scorer.results(texts, nodes, explain=True),
        "fastText, bigrams": lambda: fasttext(texts),
    }
    seconds = np.min([[timed(work)[1] for work in works.values()] for _ in range(5)], axis=0)
    accuracies = [measure(tables, test)["accuracy"]] * 2 + [peer_row("", fasttext, test)[1]]
    rows = [
        [name, f"{len(texts) / taken:,.0f}", f"{seconds[-1] / taken:.1f}x", float(accuracy)]
        for name, taken, accuracy in zip(works, seconds, accuracies, strict=True)
    ]
    print_table(["Scorer", "Reviews/s", "Ratio", "Accuracy"], rows)


def clothing(folder: Path) -> None:
    table = pd.read_csv(SHARED / "data/clothing.csv.gz")
    category, label = (
        table["Department Name"] + " > " + table["Class Name"],
        table.Rating.map({1: 0, 2: 0, 3: -1, 4: 1, 5: 1}),
    )
    reviews = {"text": table["Review Text"], "category": category, "rating": table.Rating, "label": label}
    train, test = split(pd.DataFrame(reviews))
    ours, labelled = measure(trained(train, folder), test), train[train.label >= 0]
    known = labelled.text.tolist(), labelled.label.to_numpy()
    rows = [
        row("Connote", ours),
        peer_row("fastText, bigrams", fasttext_bigrams(*known, folder, THREADS), test),
        peer_row("TF-IDF bigrams and SVM", tfidf_svm(*known, "word", 2), test),
    ]
    print_table(HEADER, rows)
    constant = (test.rating - train.rating.median()).abs().mean()
    print_table(
        ["Rating", "Mean absolute error"], [["Connote", ours["rating_mae"]], ["The median", constant]]
    )


def chinese(folder: Path) -> None:
    table = pd.read_csv(SHARED / "data/chinese.csv.gz")
    train, test = split(table.rename(columns={"cat": "category", "review": "text"}))
    svm = tfidf_svm(train.text.tolist(), train.label.to_numpy(), "char", 3)
    ours = measure(trained(train, folder), test)
    print_table(HEADER, [row("Connote", ours), peer_row("TF-IDF character 1- to 3-grams and SVM", svm, test)])


def small(folder: Path) -> None:
    """Three domains cut to 200 training reviews each: trained alone, and with the rest of the tree."""
    train, test = amazon_split()
    cuts = [
        train[train.category.str.endswith(name)].sample(SMALL_SIZE, random_state=0) for name in SMALL_DOMAINS
    ]
    together = trained(pd.concat([train[~train.category.str.endswith(SMALL_DOMAINS)], *cuts]), folder)
    rows = []
    for name, cut in zip(SMALL_DOMAINS, cuts, strict=True):
        own = test[test.category.str.endswith(name)]
        rows.append(
            [name, *(measure(tables, own)["accuracy"] for tables in (trained(cut, folder), together))]
        )
    print_table(["Domain", "Accuracy alone", "With its relatives"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (amazon, speed, clothing, chinese, small)}
    for name in sys.argv[1:] or parts:
        print(f"## {name}\n")
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
