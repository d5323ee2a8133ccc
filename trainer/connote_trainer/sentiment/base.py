"""An earlier model's scorer, moved to a new tree and a new number of slots."""

import zlib
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.sentiment.cues import Cues
from connote.sentiment.features import salted_lineages
from connote.sentiment.judge import Judge
from connote.sentiment.language import Language
from connote.sentiment.linear import LabelModel, Linear
from connote.tables import Tables
from connote.taxonomy import Taxonomy
from connote.text.scanner import phrase_keys
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.units import units_of

Model = TypeVar("Model", bound=Linear)

_BITS_A_REVIEW, _UNITS_AT_ONCE = 4, 1 << 18


@dataclass(frozen=True)
class Studied(ArrayGroup):
    """The reviews that a scorer learnt from, so that a later one is not measured on them.

    Each sets one bit. About one other review in five finds its bit set too, so a bit proves nothing.
    """

    prefix = "studied"
    bits: Array

    @classmethod
    def of(cls, corpus: Corpus, first: int, earlier: "Studied | None") -> Self:
        before = np.unpackbits(earlier.bits if earlier else np.zeros(1, np.uint8))
        bits = np.resize(before, max(len(before), 1 << (_BITS_A_REVIEW * len(corpus)).bit_length()))
        for begin, end in ranges(corpus.unit_starts, _UNITS_AT_ONCE, first, len(corpus)):
            bits[phrase_keys(units_of(corpus, begin, end))[corpus.labels[begin:end] >= 0] % len(bits)] = 1
        return cls(np.packbits(bits))

    def has(self, corpus: Corpus, stop: int) -> Array:
        """For each of the corpus's first reviews."""
        bits, pieces = np.unpackbits(self.bits) > 0, ranges(corpus.unit_starts, _UNITS_AT_ONCE, 0, stop)
        found = [bits[phrase_keys(units_of(corpus, *piece)) % len(bits)] for piece in pieces]
        return np.concatenate([bits[:0], *found])


@dataclass(frozen=True)
class Base:
    judge: Judge
    language: Language
    cues: Cues | None
    studied: Studied | None
    """Format 1 has neither."""

    @classmethod
    def of(cls, tables: Tables | None, taxonomy: Taxonomy, least_size: int) -> Self | None:
        """Each domain takes what the earlier model has for its path, or for the nearest ancestor."""
        if tables is None or not LabelModel.is_in(tables.arrays):
            return None
        old, tree = Judge.read(tables.arrays, tables.taxonomy), tables.taxonomy
        nodes = np.array([tree.nearest(domain.path)[0] for domain in taxonomy.domains])
        salts = np.array(
            [
                old.blend.salts[node] if tree[node].path == domain.path else salt
                for node, domain, salt in zip(nodes, taxonomy.domains, new_salts(taxonomy), strict=True)
            ]
        )
        size = max(least_size, len(old.label.weights))

        def moved(model: Model) -> Model:
            # A slot is the low bits of a hash, so a longer table is the shorter one over and over.
            copies = size // len(model.weights)
            tiled = {name: np.tile(getattr(model, name), copies) for name in ("weights", "polarities")}
            return replace(model, **tiled, gain=model.gain[nodes], bias=model.bias[nodes])

        blend = replace(old.blend, valence_gain=old.blend.valence_gain[nodes], salts=salts)
        rating = old.rating and moved(old.rating)
        judge = Judge(moved(old.label), rating, old.cues, blend, salted_lineages(taxonomy, salts))
        cues = old.cues if Cues.is_in(tables.arrays) else None
        studied = Studied.read(tables.arrays) if Studied.is_in(tables.arrays) else None
        return cls(judge, Language.read(tables.arrays), cues, studied)


def new_salts(taxonomy: Taxonomy) -> Array:
    """From each domain's path alone. The root's is 0."""
    return np.array([zlib.crc32(d.id.encode()) + 1 if d.path else 0 for d in taxonomy.domains], np.int64)
