"""Marks the topics that a scored text mentions."""

from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.queries.sentiment import Sentiment
from connote.sentiment import Scorer
from connote.sentiment.parts import TextParts
from connote.tables import Tables
from connote.text import scan
from connote.topics.mentions import find_terms
from connote.topics.query import Topics
from connote.topics.stored import NO_TOPIC

_TEXTS_AT_ONCE = 1_000


def mark_topics(
    tables: Tables,
    topics: Topics,
    scorer: Scorer,
    texts: Sequence[str],
    nodes: Array,
    results: list[Sentiment],
) -> None:
    """Add to each result's `targets` the mentions of its own domain's topics."""
    for span in (slice(first, first + _TEXTS_AT_ONCE) for first in range(0, len(texts), _TEXTS_AT_ONCE)):
        units = scan(texts[span])
        found = find_terms(tables.arrays, units).longest(topics.of_term != NO_TOPIC)
        owners, names = nodes[span][found.texts(units)], np.empty_like(found.term)
        for node in np.unique(owners).tolist():
            names[owners == node] = topics.names(node, topics.of_term[found.term[owners == node]])
        found, listed = found.where(names != NO_TOPIC), iter(names[names != NO_TOPIC].tolist())

        readable = np.array([result["label"] != "unknown" for result in results[span]])
        parts = TextParts(texts[span], units, scorer.opinions(units, nodes[span]), readable)
        for result, mentions in zip(results[span], parts.mentions(found.first, found.stop), strict=True):
            for mention in mentions:
                mention["topic"] = tables.words[next(listed)]
            result["targets"] = sorted(
                [*result.get("targets", ()), *mentions], key=lambda each: each["start"]
            )
