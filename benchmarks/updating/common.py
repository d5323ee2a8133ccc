"""The reviews, and how a model of them is trained and judged."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import connote
from benchmarks.common import AMAZON_TRAIN, SHARED
from benchmarks.vectors import figures
from connote import Model

CORPORA = ("amazon24", "blitzer", "clothing")
_AT_ONCE = 256

Rows = Iterator[tuple[str, dict[str, float]]]
"""Each row's name, and its figures by column."""


def shuffled(corpus: str, seed: int) -> pd.DataFrame:
    """Distinct reviews, as `text`, `category` and a `label` or a `rating`."""
    if corpus == "clothing":
        columns = {"Review Text": "text", "Department Name": "category", "Rating": "rating"}
        reviews = pd.read_csv(SHARED / "data/clothing.csv.gz", usecols=list(columns)).rename(columns=columns)
    else:
        file = AMAZON_TRAIN if corpus == "amazon24" else SHARED / "data/blitzer/corpus.parquet"
        reviews = pd.read_parquet(file).rename(columns={"domain": "category"})
    return reviews.dropna().drop_duplicates("text").sample(frac=1, random_state=seed)


def train(reviews: Any, seed: int, **options: Any) -> tuple[Model, float]:
    """The model, and the CPU seconds of the whole run, from reading to the last stage."""
    started = time.process_time()
    model = connote.train(reviews, seed=seed, threads=1, device="cpu", progress=False, **options)
    return model, time.process_time() - started


def labelled(reviews: pd.DataFrame) -> tuple[list[str], np.ndarray]:
    """The texts that are not neutral, and their labels."""
    if "rating" in reviews:
        reviews = reviews[reviews.rating != 3]
        return reviews.text.tolist(), np.where(reviews.rating > 3, "positive", "negative")
    is_positive = reviews.label.astype(str).isin(["1", "positive"])
    return reviews.text.tolist(), np.where(is_positive, "positive", "negative")


def answers(model: Model, texts: list[str]) -> np.ndarray:
    pieces = (texts[first : first + _AT_ONCE] for first in range(0, len(texts), _AT_ONCE))
    return np.array([result["label"] for piece in pieces for result in model.sentiment(piece)["results"]])


def macro_f1(labels: np.ndarray, said: np.ndarray) -> float:
    return f1_score(labels, said, labels=["negative", "positive"], average="macro")


def synonym_share(model: Model, among: Model | None = None) -> float:
    """Of the listed words that `among` has, so that two models can be judged on the same ones."""
    known = set((among or model).tables.words) & set(model.tables.words)
    queries = [word for word in figures.synonyms() if word in known]
    pieces = (queries[first : first + _AT_ONCE] for first in range(0, len(queries), _AT_ONCE))
    found = (row for piece in pieces for row in model.neighbors_batch(piece)["results"])
    return figures.synonym_share({row["word"]: [each["word"] for each in row["results"]] for row in found})
