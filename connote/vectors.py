"""A word's vector in a domain, under each method's representations."""

from typing import Literal, get_args

import numpy as np

from connote.arrays import Array
from connote.errors import Unsupported
from connote.limits import check_choice
from connote.tables import Embeddings, Tables

Representation = Literal["weighted", "concatenated", "common"]


class Vectors:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._embeddings = Embeddings.read(tables.arrays)
        self._lineages = tables.taxonomy.lineages

    def at(self, node: int, words: Array, representation: Representation | None = None) -> Array:
        if self._tables.method == "dse":
            check_choice("representation", representation or "weighted", get_args(Representation))
            return self._dse(node, words, representation or "weighted")
        if representation:
            message = (
                f"Only dse models have representations to choose from; this one is {self._tables.method}."
            )
            raise Unsupported(message, param="representation")
        return self._embeddings.at(self._lineages[node], words)

    def _dse(self, node: int, words: Array, representation: Representation) -> Array:
        """The root rows are the common vectors, and each domain's rows are its specific ones."""
        embeddings = self._embeddings
        common = embeddings.root[words]
        if representation == "common":
            return common
        specific = embeddings.lookup(embeddings.offset, node, words)
        if representation == "weighted" and self._tables.p_common is not None:
            p_common = self._tables.p_common[words, None]
            common, specific = common * p_common, specific * (1 - p_common)
        return np.hstack([common, specific])
