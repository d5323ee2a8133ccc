"""An earlier model's scorer, moved to a new tree and a new number of slots."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.sentiment.cues import Cues
from connote.sentiment.features import salted_lineages
from connote.sentiment.judge import Drift, Judge
from connote.sentiment.language import Language
from connote.sentiment.linear import LabelModel, Linear
from connote.tables import Tables
from connote.taxonomy import ROOT, Taxonomy
from connote.text.scanner import phrase_keys
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.units import units_of

Model = TypeVar("Model", bound=Linear)

_SAMPLED, _REHEARSAL = 20_000, 0.05
_BITS_A_REVIEW, _UNITS_AT_ONCE = 4, 1 << 18


@dataclass(frozen=True)
class Studied(ArrayGroup):
    """The reviews that a scorer learnt from, so that a later one is not measured on them.

    Each sets one bit. About one other review in five finds its bit set too, so a bit proves nothing.
    """

    prefix = "studied"
    bits: Array
    reviews: Array
    """One number: how many there were, those of earlier models included."""

    @classmethod
    def of(cls, corpus: Corpus, first: int, base: "Base | None", news: float) -> Self:
        before = np.unpackbits(base.studied.bits if base and base.studied else np.zeros(1, np.uint8))
        bits = np.resize(before, max(len(before), 1 << (_BITS_A_REVIEW * len(corpus)).bit_length()))
        for begin, end in ranges(corpus.unit_starts, _UNITS_AT_ONCE, first, len(corpus)):
            bits[phrase_keys(units_of(corpus, begin, end)) % len(bits)] = 1
        return cls(np.packbits(bits), np.array([news * len(corpus) + (base.reviews if base else 0)]))

    @cached_property
    def _flags(self) -> Array:
        return np.unpackbits(self.bits) > 0

    @property
    def chance(self) -> float:
        """That a review which was never studied finds its bit set."""
        return float(self._flags.mean())

    def has(self, corpus: Corpus, span: slice) -> Array:
        pieces = ranges(corpus.unit_starts, _UNITS_AT_ONCE, span.start, span.stop)
        found = (self._flags[phrase_keys(units_of(corpus, *piece)) % len(self._flags)] for piece in pieces)
        return np.concatenate([self._flags[:0], *found])


@dataclass(frozen=True)
class News:
    """What a corpus adds to the reviews that an earlier model learnt from."""

    share: float = 1.0
    studied: Studied | None = None

    def is_new(self, corpus: Corpus, span: slice) -> Array:
        """Beyond doubt, so that they can judge a model."""
        if self.studied:
            return ~self.studied.has(corpus, span)
        return np.full(span.stop - span.start, self.share > 0.5)

    def weights(self, corpus: Corpus, span: slice) -> Array | float:
        """A review counts as far as it is likely to be new. Learning the old again skews the bias."""
        if self.studied is None:
            return 1.0
        mistaken = self.share * self.studied.chance
        doubt = mistaken / max(1 - self.share + mistaken, 1e-9)
        return np.where(self.is_new(corpus, span), 1, max(doubt, _REHEARSAL))


@dataclass(frozen=True)
class Base:
    judge: Judge
    language: Language
    cues: Cues | None
    studied: Studied | None
    """Format 1 has neither."""
    reviews: float
    """How many it learnt from."""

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
        drift = Drift(old.drift.log_odds[nodes])
        judge = Judge(moved(old.label), rating, old.cues, blend, drift, salted_lineages(taxonomy, salts))
        cues = old.cues if Cues.is_in(tables.arrays) else None
        studied = Studied.read(tables.arrays) if Studied.is_in(tables.arrays) else None
        reviews = float(studied.reviews[0]) if studied else tree[ROOT].reviews
        return cls(judge, Language.read(tables.arrays), cues, studied, reviews)

    def news(self, corpus: Corpus) -> News:
        if self.studied is None:
            return News(1 - corpus.prior.overlap if corpus.prior else 1.0)
        unmarked = 1 - self.studied.has(corpus, slice(0, min(len(corpus), _SAMPLED))).mean()
        return News(min(1.0, float(unmarked / (1 - self.studied.chance))), self.studied)


def new_salts(taxonomy: Taxonomy) -> Array:
    """From each domain's path alone. The root's is 0."""
    return np.array([zlib.crc32(d.id.encode()) + 1 if d.path else 0 for d in taxonomy.domains], np.int64)
