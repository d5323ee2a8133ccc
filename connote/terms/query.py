"""Answers questions about a domain's words from the stored tables."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from connote.arrays import Array
from connote.errors import InputError, Unsupported
from connote.limits import check_choice
from connote.tables import Embeddings, Tables
from connote.terms.comparison import Comparison
from connote.terms.deviation import own_vocabulary
from connote.terms.polarity import polarity_of
from connote.terms.sides import Side, sides
from connote.terms.statistics import Shifts
from connote.terms.stored import Commonality, Polarity, Snippets

Kind = Literal["deviation", "meaning", "polarity"]

_FINDINGS = {
    "deviation": "any word is the domain's own",
    "meaning": "any word means something else",
    "polarity": "any word's sentiment differs",
}
_REMEMBERED = 64


@dataclass(frozen=True)
class Ranking:
    words: Array
    columns: dict[str, Array | None]
    other: int
    """The node compared with."""
    note: str | None


class Terms:
    def __init__(self, tables: Tables) -> None:
        arrays = tables.arrays
        self._tables = tables
        self._lineages = tables.taxonomy.lineages
        self._embeddings = Embeddings.read(arrays)
        self._commonality = Commonality.read(arrays) if Commonality.is_in(arrays) else None
        self._polarity = Polarity.read(arrays) if Polarity.is_in(arrays) else None
        self._snippets = Snippets.read(arrays) if Snippets.is_in(arrays) else None
        self._rankings: dict[tuple[int, Kind, int], Ranking] = {}

    def p_common(self, node: int, words: Array) -> Array | None:
        """At the root, and in a `dse` model, this is the word's p(z_w = 1)."""
        if self._commonality:
            return self._commonality.at(self._lineages[node], words)
        return None if self._tables.p_common is None else self._tables.p_common.take(words)

    def polarity(self, node: int, words: Array) -> Array | None:
        """From -1 to 1, and 0 for a neutral word."""
        return self._polarity.at(self._lineages[node], words) if self._polarity else None

    def examples(self, node: int, word: int) -> list[str]:
        return self._snippets.of(node, word) if self._snippets else []

    @property
    def kinds(self) -> list[Kind]:
        """The rankings that this model can give."""
        able = (True, self._tables.method == "joint", self._polarity is not None)
        return [kind for kind, can in zip(get_args(Kind), able, strict=True) if can]

    def rank(self, node: int, kind: Kind, k: int, other: int | None = None) -> Ranking:
        """The top `k` words of a domain against `other`, which by default is the rest of its parent."""
        check_choice("kind", kind, get_args(Kind))
        if kind not in self.kinds:
            method = self._tables.method
            cause = (
                "was trained without positive and negative reviews"
                if method != "hierarchical" and kind == "polarity"
                else f"is {method}"
            )
            needs = "`joint` on rated reviews" if kind == "polarity" else "`joint`"
            raise Unsupported(
                f"This model {cause}, so it cannot rank by {kind}. Train {needs}.", param="kind"
            )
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
        key = node, kind, parent if other is None else other
        if (whole := self._rankings.get(key)) is None:
            if len(self._rankings) >= _REMEMBERED:
                self._rankings.clear()
            whole = self._rankings[key] = self._rank_all(*key)
        columns = {
            name: None if values is None else values[:k].copy() for name, values in whole.columns.items()
        }
        return replace(whole, words=whole.words[:k].copy(), columns=columns)

    def _rank_all(self, node: int, kind: Kind, other: int) -> Ranking:
        tables = self._tables
        if tables.method == "joint":
            comparison = Comparison(tables, node, other)
            here, there = comparison.here, comparison.there
            shifts = self._joint_shifts(comparison, kind)
            is_stored = other == tables.taxonomy[node].parent
            p_common = self.p_common(node, here.words) if is_stored else comparison.p_common()
        else:
            here, there = sides(tables, node, other, self._embeddings.word[self._embeddings.span(node)])
            shifts = self._published_shifts(here, there, kind)
            p_common = self.p_common(node, here.words)

        ours, theirs = self._side_polarity(here), self._side_polarity(there)
        listed = np.flatnonzero(shifts.listed) if shifts else np.zeros(0, np.intp)
        score = shifts.score if shifts else np.zeros(len(here.words))
        order = listed[np.argsort(-score[listed], kind="stable")]
        columns = {
            "score": score,
            "count": here.counts,
            "count_against": there.counts,
            "p_common": p_common,
            "polarity": ours,
            "polarity_against": theirs,
            "direction": None,
        }
        if kind == "polarity" and ours is not None and theirs is not None:
            columns["direction"] = np.where(ours > theirs, "more positive", "more negative")
        note = (
            f"There is too little data to show that {_FINDINGS[kind]}: nothing stands out from chance in "
            f"{here.size:,} reviews against {there.size:,}."
        )
        top = {name: None if values is None else values[order] for name, values in columns.items()}
        return Ranking(here.words[order], top, other, None if len(order) else note)

    def _joint_shifts(self, comparison: Comparison, kind: Kind) -> Shifts | None:
        here, there = comparison.here, comparison.there
        if kind == "deviation":
            shifts = own_vocabulary(here, there, self._distances(here, there))
        elif test := comparison.meaning if kind == "meaning" else comparison.leaning:
            shifts = test.shifts()
        else:
            return None
        return Shifts(shifts.score, shifts.listed & ~comparison.is_grammar)

    def _published_shifts(self, here: Side, there: Side, kind: Kind) -> Shifts:
        """The papers rank every word, with no test against chance."""
        words, rows, p_common = here.words, self._embeddings, self._tables.p_common
        if kind == "polarity" and self._polarity:
            ours, theirs = (self._polarity.at(self._lineages[side.node], words) for side in (here, there))
            score = np.abs(ours - theirs)
        elif self._tables.method == "dse" and p_common is not None:
            # A domain's rows are its own vectors. Where the other side has none, the common vector stands in.
            theirs = rows.root[words]
            found, entries = rows.find(there.node, words)
            theirs[found] = rows.offset[entries]
            score = (1 - p_common[words]) * np.linalg.norm(rows.offset[rows.span(here.node)] - theirs, axis=1)
        else:
            score = self._distances(here, there)
        return Shifts(score, np.ones(len(words), bool))

    def _distances(self, here: Side, there: Side) -> Array:
        ours, theirs = (self._embeddings.at(self._lineages[side.node], side.words) for side in (here, there))
        return np.linalg.norm(ours - theirs, axis=1)

    def _side_polarity(self, side: Side) -> Array | None:
        whole = self.polarity(side.node, side.words)
        if whole is None or side.without is None or self._tables.method != "joint":
            return whole
        return polarity_of(side.positive, side.rated, side.expected, whole)
