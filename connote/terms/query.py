"""Answers questions about a domain's words from the stored tables."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from connote.arrays import Array
from connote.errors import InputError, Unsupported
from connote.limits import check_choice
from connote.tables import Embeddings, Predictor, Tables, Usage
from connote.terms.stored import Commonality
from connote.vectors import Vectors

Kind = Literal["deviation", "meaning", "polarity"]


@dataclass(frozen=True)
class Ranking:
    words: Array
    columns: dict[str, Array | None]
    other: int
    note: str | None


class Terms:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._usage = Usage.read(tables.arrays)
        self._embeddings = Embeddings.read(tables.arrays)

    def p_common(self, node: int, words: Array) -> Array | None:
        tables = self._tables
        if tables.p_common is None:
            return None
        if node == 0 or tables.method == "dse":
            return tables.p_common[words]
        stored = Commonality.read(tables.arrays)
        return stored.lookup(stored.p_common, node, words, 1)

    def polarity(self, node: int, words: Array) -> Array | None:
        if self._tables.method == "hierarchical":
            return None
        predictor = Predictor.read(self._tables.arrays)
        vectors = predictor.root[words]
        for level in self._tables.taxonomy.lineages[node]:
            vectors += self._embeddings.lookup(self._embeddings.offset, level, words)
        return np.tanh(vectors @ predictor.direction / 2)

    def examples(self, node: int, word: int) -> list[str]:
        return []

    def rank(self, node: int, kind: Kind, k: int, other: int | None = None) -> Ranking:
        check_choice("kind", kind, get_args(Kind))
        parent = self._tables.taxonomy[node].parent
        if parent is None or other == node:
            raise InputError("Choose a domain below the root, and another to compare with.", param="domain")
        other = parent if other is None else other
        words = self._usage.word[self._usage.span(node)]
        here, there = self.polarity(node, words), self.polarity(other, words)
        if kind == "deviation":
            vectors = Vectors(self._tables)
            score = np.linalg.norm(vectors.at(node, words) - vectors.at(other, words), axis=1)
        elif kind == "polarity" and here is not None and there is not None:
            score = np.abs(here - there)
        elif kind == "meaning" and self._tables.method == "joint":
            stored = Commonality.read(self._tables.arrays)
            score = 1 - stored.lookup(stored.p_common, node, words, 1)
        else:
            raise Unsupported(f"A {self._tables.method} model cannot rank by {kind}.", param="kind")
        top = np.argsort(-score, kind="stable")[:k]
        words = words[top]
        columns = {
            "score": score[top],
            "count": self._usage.counts(node, words),
            "count_against": self._usage.counts(other, words),
            "p_common": self.p_common(node, words),
            "polarity": self.polarity(node, words),
            "polarity_against": self.polarity(other, words),
            "direction": None
            if here is None or there is None
            else np.where(here[top] > there[top], "more positive", "more negative"),
        }
        return Ranking(words, columns, other, None)
