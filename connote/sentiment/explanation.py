"""The words that moved a score."""

from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.queries.sentiment import Span
from connote.sentiment.clauses import NEGATED, NEGATOR, OPENS_CLAUSE, Clauses
from connote.sentiment.features import BIGRAM, TRIGRAM, UNIGRAM
from connote.text import CONTINUED, WORD, PlacedUnits

MOST_SPANS = 12
_LEAST_WEIGHT = 0.005


def explanations(
    texts: Sequence[str],
    units: PlacedUnits,
    contributions: Array,
    clauses: Clauses,
    terms: Array,
) -> list[list[Span]]:
    """For each text, its heaviest spans, heaviest first. A span is a term, or a negator with its scope."""
    moved = _unit_weights(contributions, (units.flags & WORD) | (clauses.valences != 0))
    # A negator stands before the words that it governs or, in some languages, after them.
    negating = (clauses.moods == NEGATED) | (clauses.marks & NEGATOR > 0)
    joined = negating & np.roll(negating, 1) & (clauses.marks & OPENS_CLAUSE == 0)
    opens = ~joined & (terms != CONTINUED)
    firsts = np.flatnonzero(opens)
    lasts = np.append(firsts[1:], len(opens))[: len(firsts)] - 1
    weights = np.bincount(np.cumsum(opens) - 1, moved)
    bounds = firsts.searchsorted(units.starts)

    explained: list[list[Span]] = []
    for text, offset, first, stop in zip(texts, units.text_starts, bounds, bounds[1:], strict=False):
        spans = first + np.argsort(-np.abs(weights[first:stop]), kind="stable")[:MOST_SPANS]
        spans = spans[np.abs(weights[spans]) >= _LEAST_WEIGHT]
        starts, ends = units.begins[firsts[spans]] - offset, units.ends[lasts[spans]] - offset
        explained.append(
            [
                {"text": text[start:end], "start": start, "end": end, "weight": round(weight, 4)}
                for start, end, weight in zip(
                    starts.tolist(), ends.tolist(), weights[spans].tolist(), strict=True
                )
            ]
        )
    return explained


def _unit_weights(weights: Array, is_word: Array) -> Array:
    """Share each n-gram's weight among the words in it. None reaches back past the start of its review."""
    moved = weights[:, UNIGRAM].copy()
    for order, column in ((2, BIGRAM), (3, TRIGRAM)):
        share = weights[:, column] / np.maximum(sum(np.roll(is_word, back) for back in range(order)), 1)
        moved += sum(np.roll(share, -back) for back in range(order))
    return moved * is_word
