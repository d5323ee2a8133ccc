"""Small and lopsided corpora, with and without a base. Each figure is the mean of three samples."""

import numpy as np
import pandas as pd

from benchmarks.common import print_table
from benchmarks.sentiment.models import amazon_model, clothing_split, measure, trained
from benchmarks.sentiment.peers import balanced_tfidf
from benchmarks.sentiment.reviews import measure_peer
from benchmarks.sentiment.templates import PLAIN_BLAME, filled

SEEDS, SIZES = range(3), (300, 2_000, 16_000)
LOPSIDED_SIZE, LOPSIDED_SHARE = 2_000, 0.02


def peer_of(sample: pd.DataFrame):
    labelled = sample[sample.label >= 0]
    return balanced_tfidf(labelled.text.tolist(), labelled.label.to_numpy())


def base() -> None:
    train, test = clothing_split()

    def figures(sample: pd.DataFrame) -> list[float]:
        models = trained(sample, start_from=amazon_model()), trained(sample)
        measured = [*(measure(model, test) for model in models), measure_peer(peer_of(sample), test)]
        return [metrics["macro_f1"] for metrics in measured]

    rows = [
        [f"{size:,}", *np.mean([figures(train.sample(size, random_state=seed)) for seed in SEEDS], axis=0)]
        for size in SIZES
    ]
    print_table(["Reviews", "From amazon24", "With no base", "Balanced TF-IDF"], rows)


def thinned(reviews: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    negative = round(LOPSIDED_SHARE * size)
    sides = (reviews[reviews.label == 0], negative), (reviews[reviews.label == 1], size - negative)
    return pd.concat([side.sample(count, random_state=seed) for side, count in sides])


def lopsided() -> None:
    train, test = clothing_split()
    blame, figures = [text for text, _ in filled(PLAIN_BLAME)], []
    for seed in SEEDS:
        sample = thinned(train, LOPSIDED_SIZE, seed)
        model, peer = trained(sample), peer_of(sample)
        tests = test, thinned(test, (test.label == 1).sum(), seed)
        caught = np.mean([result["label"] == "negative" for result in model.sentiment(blame)["results"]])
        figures.append(
            [
                [*(measure(model, some)["macro_f1"] for some in tests), caught],
                [*(measure_peer(peer, some)["macro_f1"] for some in tests), np.mean(peer(blame) < 0.5)],
            ]
        )
    ours, theirs = np.mean(figures, axis=0)
    print_table(
        ["Scorer", "Macro-F1", "On reviews thinned alike", "Plain blame caught"],
        [["Connote", *ours], ["Balanced TF-IDF", *theirs]],
    )
