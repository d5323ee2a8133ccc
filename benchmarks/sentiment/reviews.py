"""Whole reviews, beside fastText and scikit-learn."""

import numpy as np
import pandas as pd

from benchmarks.common import SHARED, print_table, timed
from benchmarks.sentiment.models import (
    THREADS,
    amazon_model,
    amazon_split,
    clothing_split,
    measure,
    nodes_of,
    split,
    trained,
)
from benchmarks.sentiment.peers import FastText, Predict, nb_svm, tfidf_svm
from connote.sentiment import Scorer, Scores
from connote_trainer.sentiment.metrics import sentiment_metrics

SMALL_DOMAINS, SMALL_SIZE = ("Home & Kitchen", "Electronics", "Movies & TV"), 200
HEADER = ["Scorer", "Accuracy", "Macro-F1", "Calibration error", "Unknown"]


def row(name: str, metrics: dict[str, float]) -> list[str]:
    names = "accuracy", "macro_f1", "calibration_error", "unknown"
    return [name, *(f"{metrics[name]:.4f}" if name in metrics else "" for name in names)]


def measure_peer(predict: Predict, reviews: pd.DataFrame) -> dict[str, float]:
    probability, everything = predict(reviews.text.tolist()), np.ones(len(reviews), bool)
    return sentiment_metrics(Scores(probability, everything, everything, None), reviews.label.to_numpy())


def peer_row(name: str, predict: Predict, reviews: pd.DataFrame) -> list[str]:
    metrics = measure_peer(predict, reviews)
    del metrics["unknown"]
    if "SVM" in name:
        del metrics["calibration_error"]
    return row(name, metrics)


def amazon() -> None:
    train, test = amazon_split()
    known = train.text.tolist(), train.label.to_numpy()
    rows = [
        row("Connote", measure(amazon_model(), test)),
        row("Connote, no domain given", measure(amazon_model(), test.assign(category=""))),
        peer_row("fastText, bigrams", FastText(*known, THREADS), test),
        peer_row("NB-SVM, 1- to 3-grams", nb_svm(*known), test),
    ]
    print_table(HEADER, rows)


def speed() -> None:
    """On one thread: the best of five turns each."""
    train, test = amazon_split()
    fasttext = FastText(train.text.tolist(), train.label.to_numpy(), THREADS)
    scorer, texts, nodes = Scorer(amazon_model().tables), test.text.tolist(), nodes_of(amazon_model(), test)
    lines = [text.replace("\n", " ") for text in texts]
    works = {
        "Connote": lambda: scorer.results(texts, nodes),
        "Connote, with explanations": lambda: scorer.results(texts, nodes, explain=True),
        "fastText, with the tokenising that it needs": lambda: fasttext(texts),
        "fastText's own call": lambda: fasttext.model.predict(lines),
    }
    seconds = np.min([[timed(work)[1] for work in works.values()] for _ in range(5)], axis=0)
    rows = [
        [name, f"{len(texts) / taken:,.0f}", f"{seconds[-1] / taken:.1f}"]
        for name, taken in zip(works, seconds, strict=True)
    ]
    print_table(["Scorer", "Reviews/s", "Ratio"], rows)


def clothing() -> None:
    train, test = clothing_split()
    ours, labelled = measure(trained(train), test), train[train.label >= 0]
    known = labelled.text.tolist(), labelled.label.to_numpy()
    rows = [
        row("Connote", ours),
        peer_row("fastText, bigrams", FastText(*known, THREADS), test),
        peer_row("TF-IDF bigrams and SVM", tfidf_svm(*known, "word", 2), test),
    ]
    print_table(HEADER, rows)
    constant = (test.rating - train.rating.median()).abs().mean()
    print_table(
        ["Rating", "Mean absolute error"], [["Connote", ours["rating_mae"]], ["The median", constant]]
    )


def chinese() -> None:
    table = pd.read_csv(SHARED / "data/chinese.csv.gz")
    train, test = split(table.rename(columns={"cat": "category", "review": "text"}))
    svm = tfidf_svm(train.text.tolist(), train.label.to_numpy(), "char", 3)
    ours = measure(trained(train), test)
    print_table(HEADER, [row("Connote", ours), peer_row("TF-IDF character 1- to 3-grams and SVM", svm, test)])


def small() -> None:
    """Three domains cut to 200 training reviews each: trained alone, and with the rest of the tree."""
    train, test = amazon_split()
    cuts = [
        train[train.category.str.endswith(name)].sample(SMALL_SIZE, random_state=0) for name in SMALL_DOMAINS
    ]
    together = trained(pd.concat([train[~train.category.str.endswith(SMALL_DOMAINS)], *cuts]))
    rows = []
    for name, cut in zip(SMALL_DOMAINS, cuts, strict=True):
        own = test[test.category.str.endswith(name)]
        rows.append([name, *(measure(model, own)["accuracy"] for model in (trained(cut), together))])
    print_table(["Domain", "Accuracy alone", "With its relatives"], rows)
