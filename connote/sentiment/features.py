"""The hashed n-grams of reviews. Stored weights depend on these hashes: they must never change."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from connote.arrays import Array, ArrayGroup
from connote.jit import inline, kernel
from connote.text import WORD, Units, scan
from connote.text.scanner import chain

UNIGRAM, BIGRAM, TRIGRAM, DOMAINS = range(4)
"""A unit's features: the n-grams that end at it, then the unit itself at each level below the root."""
ABSENT = 0
"""The slot of a feature that the review has had before, or that does not apply. It has no weight."""

_NEGATORS = (
    "not no never cannot without nothing hardly barely aint arent cant couldnt didnt doesnt dont hadnt hasnt "
    "havent isnt shouldnt wasnt werent wont wouldnt 不 没 沒 无 無 未"
)
_CLOSERS = "and because but for however 但"
_SCOPE, _CUE_SLOTS = 4, 1 << 12
_NEGATED, _FIRST_NODE = np.uint64(1), 2
_BEFORE = np.uint64(2**63), np.uint64(2**62)
"""Stands for the units before a review's first."""
_FILTER_BITS = 256
"""Bits a feature in the filter that spots repeats. One new feature in 500 is mistaken for a repeat."""


@dataclass(frozen=True)
class Negation(ArrayGroup):
    """Words that set how many of the following words are negated, each at the slot that its key ends in."""

    prefix = "negation"
    keys: Array
    scopes: Array

    @classmethod
    def built_in(cls) -> Self:
        cues = cls(np.zeros(_CUE_SLOTS, np.uint64), np.zeros(_CUE_SLOTS, np.int64))
        for words, scope in ((_NEGATORS, _SCOPE), (_CLOSERS, 0)):
            keys = scan([words]).keys
            cues.keys[keys % _CUE_SLOTS], cues.scopes[keys % _CUE_SLOTS] = keys, scope
        return cues


@dataclass(frozen=True)
class Features:
    slots: Array
    """A row for each unit. Review `r` owns rows `starts[r]:starts[r + 1]`."""
    starts: Array
    lengths: Array
    """Each review's number of distinct trigrams, so that repeating a sentence changes nothing."""
    negated: Array

    @property
    def flat(self) -> tuple[Array, Array]:
        """The slots end to end, and where each review's start."""
        return self.slots.reshape(-1), self.starts * self.slots.shape[1]

    @property
    def evidence_scale(self) -> Array:
        """Evidence grows more slowly than a review's length, as its words say the same thing again."""
        return ((self.lengths + 1) / 100) ** -0.6

    @property
    def fullness(self) -> Array:
        """Near 0 for a word, which decides alone however kind its domain is, and near 1 for a review."""
        return self.lengths / (self.lengths + 8)

    @property
    def brevity(self) -> Array:
        """How far each word counts for what it says alone."""
        return (1 - self.fullness) ** 2


def features_of(units: Units, lineages: Array, negation: Negation, size: int) -> Features:
    """`lineages` has a row for each review, and `size`, a power of two, is the number of slots."""
    slots = np.empty((len(units.keys), DOMAINS + lineages.shape[1]), np.uint32)
    features = Features(
        slots, units.starts, np.empty(len(lineages), np.int64), np.empty(len(slots), np.bool_)
    )
    cues, seen = (negation.keys, negation.scopes), np.empty(size // 64, np.uint64)
    _hash(
        units.keys,
        units.flags,
        units.starts,
        lineages,
        *cues,
        seen,
        slots,
        features.lengths,
        features.negated,
    )
    return features


@kernel
def word_slots(keys: Array, node: int, negated: bool, size: int) -> Array:
    """Where `features_of` puts these words at one node."""
    slots = np.empty(len(keys), np.int64)
    for at in range(len(keys)):
        key = chain(_NEGATED, keys[at]) if negated else keys[at]
        slots[at] = (_at_node(key, node) if node else key) & np.uint64(size - 1)
    return slots


@inline
def _at_node(key: np.uint64, node: int) -> np.uint64:
    return chain(np.uint64(_FIRST_NODE + node), key)


@inline
def _if_new(key: np.uint64, mask: np.uint64, seen: Array, seen_mask: np.uint64) -> np.uint64:
    """The key's slot, or `ABSENT` if its bit in `seen` was set already."""
    place, bit = (key >> np.uint64(6)) & seen_mask, np.uint64(1) << (key & np.uint64(63))
    before = seen[place]
    seen[place] = before | bit
    return np.uint64(ABSENT) if before & bit else key & mask


@kernel
def _hash(
    keys: Array,
    flags: Array,
    starts: Array,
    lineages: Array,
    cue_keys: Array,
    cue_scopes: Array,
    seen: Array,
    slots: Array,
    lengths: Array,
    negated: Array,
) -> None:
    mask, cue_mask = np.uint64(64 * len(seen) - 1), np.uint64(len(cue_keys) - 1)
    for review in range(len(lengths)):
        first, stop = np.uint64(starts[review]), np.uint64(starts[review + 1])
        seen_size = 1
        while seen_size < len(seen) and 64 * seen_size < _FILTER_BITS * DOMAINS * (stop - first):
            seen_size *= 2
        for place in range(seen_size):
            seen[place] = 0
        seen_mask = np.uint64(seen_size - 1)

        last, last_two = _BEFORE
        scope = length = 0
        for at in range(first, stop):
            key = keys[at]
            scope *= flags[at] & WORD
            negated[at] = scope > 0
            word = chain(_NEGATED, key) if scope > 0 else key
            scope = cue_scopes[key & cue_mask] if cue_keys[key & cue_mask] == key else scope - 1
            last, last_two, last_three = key, chain(last, key), chain(last_two, key)
            unigram, bigram = _if_new(word, mask, seen, seen_mask), _if_new(last_two, mask, seen, seen_mask)
            trigram = _if_new(last_three, mask, seen, seen_mask)
            length += trigram != ABSENT
            # No n-gram marks the start, or the reviews that open with "not" would sink "not bad".
            slots[at, UNIGRAM] = unigram
            slots[at, BIGRAM] = bigram * np.uint64(at > first)
            slots[at, TRIGRAM] = trigram * np.uint64(at > first + 1)
            for level in range(lineages.shape[1]):
                node = lineages[review, level]
                applies = (unigram != ABSENT) & (node >= 0) & (scope != _SCOPE)  # "Not" is "not" everywhere.
                slots[at, DOMAINS + level] = (_at_node(word, node) & mask) * np.uint64(applies)
        lengths[review] = length
