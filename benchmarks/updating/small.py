"""A few reviews of `clothing`, with and without the `amazon24` model, judged on other reviews of it."""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.updating.common import Rows, answers, labelled, macro_f1, shuffled, train
from connote import Model

_JUDGED, _SIZES = 6_000, (100, 300, 2_000, 16_000)
_LOPSIDED, _NEGATIVE_SHARE = 2_000, 0.02

# Model-labelled, as are the senses.
_COMPLAINTS = [
    template.format(thing)
    for template, thing in product(
        (
            *("Awful {}, I want a refund.", "Worst {} ever.", "I hate this {}.", "Terrible {}. Do not buy."),
            *(
                "This {} is junk.",
                "The {} fell apart. Very disappointed.",
                "What a waste of money this {} is.",
            ),
            *("Ugly {}, poor quality.", "I regret buying this {}.", "The {} arrived damaged and it stinks."),
            *(
                "Horrible {}!",
                "I would not recommend this {}.",
                "Useless {}, sent it back.",
                "Not a good {}.",
            ),
        ),
        ("dress", "purchase", "tablet", "jacket", "product"),
    )
]
_SENSES = {
    "tank": {"cami", "camisole", "tee", "shirt", "blouse", "tank top", "t-shirt"},
    "print": {"pattern", "patterns", "color", "colors", "floral", "embroidery"},
    "figure": {"shape", "body", "curves", "body type", "frame", "silhouette"},
    "top": {"shirt", "blouse", "tee", "tank", "tunic", "sweater"},
    "slip": {"lining", "liner", "cami", "camisole"},
    "model": {"photo", "picture", "pic", "mannequin"},
}
"""What a word is near in reviews of clothes."""


def with_base(base: Model, seed: int) -> Rows:
    reviews = shuffled("clothing", seed)
    texts, labels = labelled(reviews[:_JUDGED])
    yield (
        "The base itself",
        {"With the base": macro_f1(labels, answers(base, texts)), "Senses": _senses(base)},
    )
    for size in _SIZES:
        given = reviews[_JUDGED:][:size]
        helped, alone = train(given, seed, start_from=base)[0], train(given, seed)[0]
        said = answers(helped, texts), answers(alone, texts), _tf_idf(given, texts)
        scores = zip(("With the base", "With none", "TF-IDF"), said, strict=True)
        yield (
            f"{size:,} reviews",
            {name: macro_f1(labels, each) for name, each in scores} | {"Senses": _senses(helped)},
        )


def lopsided(seed: int) -> Rows:
    reviews = shuffled("clothing", seed)
    texts, labels = labelled(reviews[:_JUDGED])
    rest, negatives = reviews[_JUDGED:], round(_LOPSIDED * _NEGATIVE_SHARE)
    given = pd.concat([rest[rest.rating < 3][:negatives], rest[rest.rating > 3][: _LOPSIDED - negatives]])
    model = train(given, seed)[0]
    for name, answer in (
        ("Connote", lambda some: answers(model, some)),
        ("TF-IDF", lambda some: _tf_idf(given, some)),
    ):
        said, caught = answer(texts), np.mean(answer(_COMPLAINTS) == "negative")
        recall = np.mean(said[labels == "negative"] == "negative")
        yield (
            name,
            {"Macro-F1": macro_f1(labels, said), "Recall of negative": recall, "Plain complaints": caught},
        )


def _tf_idf(given: pd.DataFrame, texts: list[str]) -> np.ndarray:
    """Balanced logistic regression, on single words: pairs do worse on so few reviews."""
    classifier = make_pipeline(
        TfidfVectorizer(sublinear_tf=True), LogisticRegression(class_weight="balanced")
    )
    return classifier.fit(*labelled(given)).predict(texts)


def _senses(model: Model) -> float:
    found = (
        {result["word"] for result in model.neighbors(word, k=5)["results"]} & near
        for word, near in _SENSES.items()
    )
    return float(np.mean(list(map(bool, found))))
