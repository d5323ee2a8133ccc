"""Everything that one trained model consists of. The trainer makes it and the store keeps it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from connote.arrays import Array, ArrayGroup, WordsByNode, widened
from connote.taxonomy import Taxonomy


@dataclass(frozen=True)
class Tables:
    method: str
    settings: Mapping[str, Any]
    """How it was trained. Plain JSON, as are the metrics."""
    metrics: Mapping[str, Any]
    taxonomy: Taxonomy
    words: Sequence[str]
    """Commonest first. A word's place here is its id in every array."""
    counts: Array
    p_common: Array | None
    """Each word's p(z_w = 1), unless the method has no such thing."""
    arrays: Mapping[str, Array]
    """The fields of each `ArrayGroup`, by name. They may be read-only maps."""

    def adding(self, *groups: ArrayGroup | Mapping[str, Array], **metrics: Any) -> "Tables":
        arrays = dict(self.arrays)
        for group in groups:
            arrays |= group.named() if isinstance(group, ArrayGroup) else group
        return replace(self, arrays=arrays, metrics={**self.metrics, **metrics})


@dataclass(frozen=True)
class Usage(WordsByNode):
    """How often each word occurs in each node's subtree."""

    prefix = "usage"
    count: Array

    def counts(self, node: int, words: Array) -> Array:
        return self.lookup(self.count, node, words)


@dataclass(frozen=True)
class Standing(ArrayGroup):
    """How kind each node's reviews are. What the reviews do not tell is NaN."""

    prefix = "standing"
    means: Array
    """A row for each node: its share of positive reviews, and its mean rating."""
    scale: Array


@dataclass(frozen=True)
class Embeddings(WordsByNode):
    """A word's vector at a node is its root row plus its offset at each level on the way down.

    A node has an offset only for the words that it uses.
    """

    prefix = "embeddings"
    root: Array
    offset: Array

    def at(self, lineage: Sequence[int], words: Array) -> Array:
        vectors = widened(self.root.take(words, axis=0))
        for node in lineage:
            found, entries = self.find(node, words)
            rows = slice(None) if len(entries) == len(words) else found  # A mask costs two copies.
            vectors[rows] += widened(self.offset.take(entries, axis=0))
        return vectors


@dataclass(frozen=True)
class Predictor(ArrayGroup):
    """With the offsets, the model as it was fitted. It scores held-out text."""

    prefix = "predictor"
    root: Array
    contexts: Array
    direction: Array
    """The sentiment direction."""


@dataclass(frozen=True)
class Filler(ArrayGroup):
    """Which terms are grammar words, bare numbers or mere pieces of phrases."""

    prefix = "filler"
    mask: Array


@dataclass(frozen=True)
class TextWeights(ArrayGroup):
    """How much each term counts in the vector of a text."""

    prefix = "text_weights"
    weight: Array


@dataclass(frozen=True)
class Known(ArrayGroup):
    """Only in a model that started from another, where `Tables.counts` tell just part of the story."""

    prefix = "known"
    uses: Array
    """The evidence behind each term's vector: its uses in these reviews and in those of earlier models."""


def known_uses(tables: Tables) -> Array:
    return Known.read(tables.arrays).uses if Known.is_in(tables.arrays) else tables.counts


def unit_length(vectors: Array, out: Array | None = None) -> Array:
    """Scale each row to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.divide(vectors, np.maximum(lengths, 1e-12)[..., None], out=out)
