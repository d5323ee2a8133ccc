"""A corpus that grows: do stored vectors stay valid, and is the model as good as a fresh one?"""

import numpy as np
import pandas as pd

from benchmarks.updating.common import Rows, answers, labelled, macro_f1, shuffled, synonym_share, train
from connote import Model

_JUDGED, _GROWTH, _UPDATES = 2_000, 9 / 8, 10


def growth(corpus: str, seed: int) -> Rows:
    judged, reviews = _split(corpus, seed)
    train(reviews[:500], seed, start_from=train(reviews[:400], seed)[0])  # Loads the compiled code.
    fresh, fresh_seconds = train(reviews, seed)
    yield "Fresh", {"CPU seconds": fresh_seconds, **_quality(fresh, fresh, judged)}
    sizes = reviews.category.value_counts()
    added = sizes.index[len(sizes) // 2]
    for name, before in (
        ("An eighth more reviews", reviews[: int(len(reviews) / _GROWTH)]),
        ("A new category", reviews[reviews.category != added]),
    ):
        old = train(before, seed)[0]
        new, seconds = train(reviews, seed, start_from=old)
        stored = judged[judged.category.isin(before.category)]
        yield name, {"CPU seconds": seconds, **_quality(new, fresh, judged), **_kept(old, new, stored)}


def chain(corpus: str, seed: int) -> Rows:
    """Each update adds an eighth, so the corpus more than triples."""
    judged, reviews = _split(corpus, seed)
    first, *sizes = (int(len(reviews) / _GROWTH**left) for left in range(_UPDATES, -1, -1))
    model = oldest = train(reviews[:first], seed)[0]
    steps = []
    for size in sizes:
        old, model = model, train(reviews[:size], seed, start_from=model)[0]
        steps.append(_kept(old, model, judged))
    fresh = train(reviews, seed)[0]
    yield "Fresh", _quality(fresh, fresh, judged)
    yield "After ten updates", {**_quality(model, fresh, judged), **_kept(oldest, model, judged)}
    yield "The worst single update", {name: min(step[name] for step in steps) for name in steps[0]}


def _split(corpus: str, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    reviews = shuffled(corpus, seed)
    return reviews[:_JUDGED], reviews[_JUDGED:]


def _quality(model: Model, fresh: Model, judged: pd.DataFrame) -> dict[str, float]:
    texts, labels = labelled(judged)
    return {
        "Synonyms": synonym_share(model, fresh),
        "Macro-F1": macro_f1(labels, answers(model, texts)),
        "Log-likelihood": model.tables.metrics["log_likelihood"],
    }


def _kept(old: Model, new: Model, judged: pd.DataFrame) -> dict[str, float]:
    """Whether a text's new vector is nearest to its own old one, among those of all the judged texts."""
    before, after = (model.embed(judged.text.tolist())[0] for model in (old, new))
    cosines = after @ before.T
    in_domain = [
        (old.embed(texts.tolist(), name)[0] * new.embed(texts.tolist(), name)[0]).sum(axis=1)
        for name, texts in judged.groupby("category").text
    ]
    return {
        "Find their old vector": float(np.mean(cosines.argmax(axis=1) == np.arange(len(cosines)))),
        "Cosine": float(cosines.diagonal().mean()),
        "Cosine in their domain": float(np.concatenate(in_domain).mean()),
    }
