"""A word's vector in a domain. `connote.methods.vectors_of` chooses the class for a model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from connote.arrays import Array
from connote.errors import Problem, Unsupported
from connote.queries.vectors import Representation
from connote.tables import Embeddings, Tables, unit_length

Guess = dict[int, float]
"""Terms that stand in for an unknown word, each with its share. It is empty if nothing fits."""


class Found(NamedTuple):
    ids: Array
    """Of the known words, in order. Each of the others has a guess or an error, by its place."""
    guesses: dict[int, Guess]
    errors: dict[int, Problem]


class TreeVectors:
    """A vector is the root's row plus the offsets on the way down."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._embeddings = Embeddings.read(tables.arrays)
        self._lineages = tables.taxonomy.lineages

    def at(self, node: int, words: Array, representation: Representation | None = None) -> Array:
        if representation:
            message = (
                f"Only dse models have representations to choose from; this one is {self._tables.method}."
            )
            raise Unsupported(message, param="representation")
        return self._embeddings.at(self._lineages[node], words)

    def one(self, node: int, word: int) -> Array:
        """`at` for one word, in a fraction of its time."""
        rows = self._embeddings
        vector = rows.root[word].astype(np.float32)
        for above in self._lineages[node]:
            if (entry := rows.entry(above, word)) is not None:
                vector += rows.offset[entry]
        return vector

    def of_found(self, node: int, found: Found, representation: Representation | None = None) -> Array:
        """A row for each word that was sought: zeros if it is neither known nor guessed."""
        known, others = self.at(node, found.ids, representation), [*found.guesses, *found.errors]
        if not others:
            return known
        rows = np.zeros((len(known) + len(others), known.shape[1]), known.dtype)
        rows[np.delete(np.arange(len(rows)), others)] = known
        rows[list(found.guesses)] = self.mixed(node, list(found.guesses.values()), representation)
        return rows

    def mixed(
        self, node: int, terms: Sequence[int | Guess], representation: Representation | None = None
    ) -> Array:
        """A guess has the mean direction and the mean length of its terms."""
        guesses = [{term: 1.0} if isinstance(term, int) else term for term in terms]
        vectors = self.at(
            node, np.array([term for guess in guesses for term in guess], np.int32), representation
        )
        mixes, first = np.empty((len(guesses), vectors.shape[1]), np.float32), 0
        for mix, guess in zip(mixes, guesses, strict=True):
            shares, parts = np.array(list(guess.values())), vectors[first : first + len(guess)]
            mix[:] = unit_length(shares @ unit_length(parts)) * (shares @ np.linalg.norm(parts, axis=1))
            first += len(guess)
        return mixes


class DseVectors(TreeVectors):
    """The root rows are the common vectors, and each domain's rows are its specific ones."""

    def at(self, node: int, words: Array, representation: Representation | None = None) -> Array:
        embeddings = self._embeddings
        common = embeddings.root[words]
        if representation == "common":
            return common
        specific = embeddings.lookup(embeddings.offset, node, words)
        if representation != "concatenated" and self._tables.p_common is not None:
            p_common = self._tables.p_common[words, None]
            common, specific = common * p_common, specific * (1 - p_common)
        return np.hstack([common, specific])

    def one(self, node: int, word: int) -> Array:
        return self.at(node, np.array([word], np.int32))[0]
