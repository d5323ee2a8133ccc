"""What counts in a neighbour's rank besides its cosine."""

from collections.abc import Collection

import numpy as np

from connote.arrays import Array
from connote.queries.neighbors import Order
from connote.tables import Filler, Tables, known_uses

HANDICAPS = 2
"""The first is for thin evidence, and the second for being filler."""

_DOUBT, _DECAY = 1.5, 0.75
"""The handicap is 0.45 for five uses, 0.08 for fifty and 0.01 for a thousand."""
_FILLER = 0.2
_LEANING, _SHARE_OF_LEANING = 0.1, 1 / 3


def handicaps(uses: Array, is_filler: Array) -> Array:
    """What to take from each term's cosine, by column, rounded as an index holds it."""
    columns = _DOUBT / np.maximum(uses, 1) ** _DECAY, _FILLER * is_filler
    return np.column_stack(columns).astype(np.float16).astype(np.float32)


class Ranking:
    """Models of format 1 and the papers' methods list no filler, and rank by the cosine alone."""

    def __init__(self, tables: Tables) -> None:
        self._counts = known_uses(tables)
        self._is_filler = Filler.read(tables.arrays).mask if Filler.is_in(tables.arrays) else None

    def handicaps(self, terms: Array, uses_here: Array) -> Array:
        """Uses in the domain bear out a term's sense there, and all its uses the rest of its vector."""
        if self._is_filler is None:
            return np.zeros((len(terms), HANDICAPS), np.float32)
        return handicaps(
            np.sqrt(self._counts[terms].astype(np.float64) * np.maximum(uses_here, 1)), self._is_filler[terms]
        )

    def applied(self, query: Collection[int], order: Order) -> int:
        """How many of the handicaps a search applies. Filler is the right company for filler."""
        if order == "similarity" or self._is_filler is None:
            return 0
        for term in query:
            if self._is_filler[term]:
                return 1
        return HANDICAPS


def feel_alike(polarities: Array, own: float) -> Array:
    """Opposites often differ only in degree: reviews with "harder" are less kind than those with "easier".

    So a word that leans keeps those that lean its way by a fair share as much, and a neutral one keeps the
    nearly neutral.
    """
    if abs(own) < _LEANING:
        return np.abs(polarities - own) <= _LEANING
    return polarities / own >= _SHARE_OF_LEANING
