"""An earlier model, matched by name with the terms and domains of a new corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from connote.arrays import Array, WordsByNode
from connote.tables import Known, Tables, known_uses
from connote.taxonomy import Taxonomy

_BY_CHANCE = 0.7
"""Other reviews, as many as the base had, repeat up to this share of the uses of its rarer terms."""


@dataclass(frozen=True)
class Prior:
    tables: Tables
    """The base, with its own ids."""
    fingerprint: str
    words: list[str]
    taxonomy: Taxonomy
    counts: Array
    """How often the given reviews mention each term."""

    @cached_property
    def terms(self) -> Array:
        """Each term's id in the base, or -1."""
        ids = {word: place for place, word in enumerate(self.tables.words)}
        return np.array([ids.get(word, -1) for word in self.words])

    @cached_property
    def nodes(self) -> Array:
        """Each domain's node in the base, or -1."""
        ids = {domain.path: node for node, domain in enumerate(self.tables.taxonomy.domains)}
        return np.array([ids.get(domain.path, -1) for domain in self.taxonomy.domains])

    def rows(self, table: Array, missing: float = 0) -> Array:
        """A table of the base with a row for each term, in the new ids and in single precision."""
        rows = table[self.terms].astype(np.float32)
        rows[self.terms < 0] = missing
        return rows

    def entries(self, pairs: WordsByNode, node: int) -> tuple[Array, Array]:
        """The terms that a table of the base lists for a new node, ascending, and their entries there."""
        if self.nodes[node] < 0:
            return np.zeros(0, np.int32), np.zeros(0, np.intp)
        found, entries = pairs.find(self.nodes[node], self.terms)
        return np.flatnonzero(found).astype(np.int32), entries

    @cached_property
    def uses(self) -> Array:
        """The evidence behind what the base knows of each term."""
        return self.rows(known_uses(self.tables))

    @cached_property
    def retained(self) -> float:
        """The share of the base's own reviews that are given again.

        A model keeps no list of its reviews. But only the same reviews repeat all of its rare terms.
        """
        counts, earlier = self.tables.counts, self.rows(self.tables.counts)
        rare = (earlier > 0) & (earlier <= np.median(counts[counts > 0]))
        repeated = np.minimum(self.counts, earlier)[rare].sum() / max(earlier[rare].sum(), 1)
        return float(np.clip((repeated - _BY_CHANCE) / (1 - _BY_CHANCE), 0, 1))

    @cached_property
    def unseen(self) -> Array:
        """Each term's mentions in those of the given reviews that the base was not trained on."""
        return self.counts - self.retained * np.minimum(self.counts, self.rows(self.tables.counts))

    @cached_property
    def repeated(self) -> Array:
        """For each term, the share of the base's evidence that the given reviews hold too."""
        return np.minimum((self.counts - self.unseen) / np.maximum(self.uses, 1), 1).astype(np.float32)

    @cached_property
    def known(self) -> Known:
        return Known((self.uses + self.unseen).astype(np.float32))

    @cached_property
    def overlap(self) -> float:
        """The share of the given reviews that the base was trained on."""
        return 1 - float(self.unseen.sum() / max(self.counts.sum(), 1))

    @cached_property
    def elsewhere(self) -> float:
        """The share of all evidence, old and new, that is not in the given reviews."""
        return 1 - float(self.counts.sum() / self.known.uses.sum())

    @cached_property
    def shares(self) -> Array:
        """How far each term moves from what the base knew to what the given reviews say.

        Where they include the base's, what they say is itself partly the old answer, so it gets more weight.
        """
        shares = np.minimum((1 + 2 * self.overlap) * self.unseen / np.maximum(self.known.uses, 1), 1)
        return np.where(self.terms < 0, 1, shares).astype(np.float32)
