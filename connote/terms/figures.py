"""What a model has stored about a word in a domain."""

from collections.abc import Iterator

import numpy as np

from connote.arrays import Array, as_column
from connote.tables import Tables, Usage
from connote.terms.stored import Commonality, Polarity, Snippets

Figure = float | None


class WordFigures:
    def __init__(self, tables: Tables) -> None:
        arrays = tables.arrays
        self._tables, self._lineages, self._usage = tables, tables.taxonomy.lineages, Usage.read(arrays)
        self._commonality = Commonality.read(arrays) if Commonality.is_in(arrays) else None
        self._polarity = Polarity.read(arrays) if Polarity.is_in(arrays) else None
        self._snippets = Snippets.read(arrays) if Snippets.is_in(arrays) else None
        self.has_polarity = self._polarity is not None

    def counts(self, node: int, words: Array) -> Array:
        return self._usage.counts(node, words)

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

    def p_common_column(self, node: int, words: Array) -> list[Figure]:
        return as_column(self.p_common(node, words), len(words))

    def across_domains(self, word: int) -> Iterator[tuple[int, int, Figure, Figure]]:
        """Each node that uses the word, with its count, `p_common` and polarity there.

        The root is always one, as it also has the words that only an earlier model saw.
        """
        commonality, polarity = self._commonality, self._polarity
        everywhere = self.p_common_column(0, np.array([word], np.int32))[0]
        for node, lineage in enumerate(self._lineages):
            if (entry := self._usage.entry(node, word)) is not None or not node:
                p_common = commonality.of(lineage, word) if commonality else everywhere
                yield (
                    node,
                    0 if entry is None else self._usage.count.item(entry),
                    p_common,
                    polarity.of(lineage, word) if polarity else None,
                )
