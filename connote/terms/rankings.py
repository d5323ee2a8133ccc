"""Puts a method's findings in order, and keeps the latest rankings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from connote.arrays import Array, as_column
from connote.errors import InputError, Unsupported
from connote.queries.terms import Kind
from connote.tables import Tables
from connote.terms.figures import WordFigures
from connote.terms.sides import Side

if TYPE_CHECKING:
    from connote.methods import Method

_CLAIMS = {
    "deviation": "any word is the domain's own",
    "meaning": "any word means something else",
    "polarity": "any word's sentiment differs",
}
_REMEMBERED = 64


@dataclass(frozen=True)
class Ranking:
    words: Array
    columns: dict[str, Array | None]
    kinder: Array | None
    """In a ranking by polarity, whether each word is more positive here."""
    other: int
    """The node compared with."""
    note: str | None

    def top(self, k: int) -> "Ranking":
        columns = {name: None if values is None else values[:k] for name, values in self.columns.items()}
        kinder = None if self.kinder is None else self.kinder[:k]
        return replace(self, words=self.words[:k].copy(), columns=columns, kinder=kinder)

    def rows(self, spellings: Sequence[str]) -> list[dict[str, Any]]:
        direction = None if self.kinder is None else np.where(self.kinder, "more positive", "more negative")
        arrays = {**self.columns, "direction": direction}
        columns = {name: as_column(values, len(self.words)) for name, values in arrays.items()}
        return [
            {"word": spellings[word], **{name: values[place] for name, values in columns.items()}}
            for place, word in enumerate(self.words.tolist())
        ]


class Rankings:
    def __init__(self, tables: Tables, figures: WordFigures, method: "type[Method]") -> None:
        self._tables, self._figures, self._method = tables, figures, method
        self.kinds = [kind for kind in method.kinds if kind != "polarity" or figures.has_polarity]
        """The rankings that this model can give."""
        self._latest: dict[tuple[int, Kind, int], Ranking] = {}

    def top(self, node: int, kind: Kind, k: int, other: int | None = None) -> Ranking:
        """The top `k` words of a domain against `other`, which by default is the rest of its parent."""
        self._require(kind)
        key = node, kind, self._opponent(node, other)
        if (whole := self._latest.get(key)) is None:
            if len(self._latest) >= _REMEMBERED:
                self._latest.clear()
            whole = self._latest[key] = self._rank(*key)
        return whole.top(k)

    def _require(self, kind: Kind) -> None:
        if kind not in self.kinds:
            unlabelled, method = kind in self._method.kinds, self._method.name
            cause = "was trained without positive and negative reviews" if unlabelled else f"is {method}"
            needs = "`joint` on rated reviews" if kind == "polarity" else "`joint`"
            raise Unsupported(
                f"This model {cause}, so it cannot rank by {kind}. Train {needs}.", param="kind"
            )

    def _opponent(self, node: int, other: int | None) -> int:
        taxonomy = self._tables.taxonomy
        parent = taxonomy[node].parent
        if parent is None:
            advice = (
                "Name a domain below it. A category without a node of its own counts as its parent."
                if len(taxonomy) > 1
                else "This model has no other domain: train with --domain, or a lower --min-reviews."
            )
            raise InputError(f"The whole corpus has nothing to be compared with. {advice}", param="domain")
        if other == node:
            raise InputError(
                f"Both names stand for {taxonomy[node].name!r}. Compare it with another domain.",
                param="against",
            )
        return parent if other is None else other

    def _rank(self, node: int, kind: Kind, other: int) -> Ranking:
        found = self._method.findings(self._tables, self._figures, kind, node, other)
        here, there, shifts = found.here, found.there, found.shifts
        listed = np.flatnonzero(shifts.listed) if shifts else np.zeros(0, np.intp)
        score = shifts.score if shifts else np.zeros(len(here.words))
        order = listed[np.argsort(-score[listed], kind="stable")]
        columns = {
            "score": score,
            "count": here.counts,
            "count_against": there.counts,
            "p_common": found.p_common,
            "polarity": found.polarity,
            "polarity_against": found.polarity_against,
        }
        kinder = None
        if kind == "polarity" and found.polarity is not None and found.polarity_against is not None:
            kinder = (found.polarity > found.polarity_against)[order]
        ordered = {name: None if values is None else values[order] for name, values in columns.items()}
        return Ranking(
            here.words[order], ordered, kinder, other, None if len(order) else _why_empty(kind, here, there)
        )


def _why_empty(kind: Kind, here: Side, there: Side) -> str:
    """Name what is short."""
    smaller = "This domain" if here.size <= there.size else "The other side"
    if not min(here.size, there.size):
        lack = f"{smaller} had no reviews in training."
    elif kind == "polarity":
        lack = "It takes dozens of uses of a word on each side, among both positive and negative reviews."
    else:
        lack = f"{smaller} needs more reviews, unless the two are alike."
    return (
        f"There is too little data to show that {_CLAIMS[kind]}: nothing stands out from chance in "
        f"{here.size:,} reviews against {there.size:,}. {lack}"
    )
