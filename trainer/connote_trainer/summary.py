"""What a person should know of a model that has just been trained."""

from collections.abc import Iterator, Mapping
from typing import Any

from connote.methods import method_of
from connote.tables import Tables

_ENOUGH_LABELS = 200
"""Of each class. With fewer, the scorer misses much of it, and its recall rests on a few dozen reviews."""


def figures(tables: Tables) -> Iterator[str]:
    """Each with its own number of reviews: a small corpus sets aside more of them to judge the scorer."""
    metrics = tables.metrics
    if (likelihood := metrics.get("log_likelihood")) is not None:
        yield f"On {metrics['held_out_reviews']:,} held-out reviews: log-likelihood {likelihood:.3f}"
    if "accuracy" in (sentiment := metrics.get("sentiment", {})):
        yield (
            f"On {sentiment['reviews']:,} held-out reviews with labels: "
            f"sentiment accuracy {sentiment['accuracy']:.3f}, macro-F1 {sentiment['macro_f1']:.3f}"
        )
        yield f"  Always giving the commoner label would have accuracy {sentiment['majority_accuracy']:.3f}"
        yield f"  Recall: {', '.join(_recall(sentiment, side) for side in ('positive', 'negative'))}"


def _recall(sentiment: Mapping[str, Any], side: str) -> str:
    recall = sentiment.get(f"recall_{side}")
    return f"no {side} review was held out" if recall is None else f"{recall:.3f} of {side} reviews"


def shortfalls(tables: Tables) -> list[str]:
    """What the reviews had too little of, and what would help."""
    if not method_of(tables).learns_sentiment:
        return []
    sentiment = tables.metrics.get("sentiment", {})
    if "positive_labels" not in sentiment:
        return [
            "There is no sentiment scorer, which needs both positive and negative reviews. "
            "Add some with ratings or labels, or start from a model that has a scorer with --from MODEL."
        ]
    counts = {side: sentiment[f"{side}_labels"] for side in ("positive", "negative")}
    short = {side: count for side, count in counts.items() if count < _ENOUGH_LABELS}
    if not short:
        return []
    found = " and ".join(f"{count} {side}" for side, count in short.items())
    wanted = " and ".join(short)
    if base := tables.settings.get("base"):
        return [
            f"Few labels: {found}. The scorer leans on what {base['model']} knew. "
            f"With some hundreds of {wanted} reviews, it could be measured well on these reviews."
        ]
    return [
        f"Too few labels: {found}. The scorer will miss such reviews more often than its accuracy suggests. "
        f"It would help to have some hundreds of {wanted} reviews, or to start from a larger model with "
        "--from MODEL."
    ]
