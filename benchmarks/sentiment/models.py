"""The reviews that the parts share, and our models of them."""

from functools import cache

import numpy as np
import pandas as pd

import connote
from benchmarks.common import AMAZON_TEST, AMAZON_TRAIN, SHARED
from connote import Model
from connote.sentiment import Scorer
from connote_trainer.sentiment.metrics import sentiment_metrics

THREADS = 2


def trained(reviews: pd.DataFrame, **options: object) -> Model:
    """Train with the default settings, on stars where there are any."""
    columns = ["text", "category", "rating" if "rating" in reviews else "label"]
    return connote.train(reviews[columns], threads=THREADS, progress=False, **options)


def nodes_of(model: Model, reviews: pd.DataFrame) -> np.ndarray:
    tree = model.tables.taxonomy
    return np.array([tree.nearest(tuple(path.split(" > ")))[0] for path in reviews.category], np.int32)


def measure(model: Model, reviews: pd.DataFrame) -> dict[str, float]:
    scores = Scorer(model.tables).scores(reviews.text.tolist(), nodes_of(model, reviews))
    ratings = reviews.rating.to_numpy(float) if "rating" in reviews else None
    return sentiment_metrics(scores, reviews.label.to_numpy(), ratings)


def split(reviews: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    reviews = reviews.dropna().drop_duplicates("text").sample(frac=1, random_state=0)
    return reviews[: len(reviews) * 4 // 5], reviews[len(reviews) * 4 // 5 :]


def amazon_split() -> list[pd.DataFrame]:
    parts = map(pd.read_parquet, (AMAZON_TRAIN, AMAZON_TEST))
    return [part.assign(label=part.label.map({"negative": 0, "positive": 1})) for part in parts]


def clothing_split() -> tuple[pd.DataFrame, pd.DataFrame]:
    table = pd.read_csv(SHARED / "data/clothing.csv.gz")
    reviews = {
        "text": table["Review Text"],
        "category": table["Department Name"] + " > " + table["Class Name"],
        "rating": table.Rating,
        "label": table.Rating.map({1: 0, 2: 0, 3: -1, 4: 1, 5: 1}),
    }
    return split(pd.DataFrame(reviews))


@cache
def amazon_model() -> Model:
    return trained(amazon_split()[0])
