"""The hashed n-grams of reviews. Stored weights depend on these hashes: they must never change."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.sentiment.clauses import IDLE, MOOD, NEGATOR, Clauses, clauses_of
from connote.sentiment.cues import Cues
from connote.taxonomy import Taxonomy
from connote.text import Units
from connote.text.scanner import chain

UNIGRAM, BIGRAM, TRIGRAM, DOMAINS = range(4)
"""A unit's features: the n-grams that end at it, then the unit itself at each level below the root."""
ABSENT = 0
"""The slot of a feature that does not apply. It has no weight."""
REPEATED = 1 << 31
"""Is set in a slot that the review has had before. A clause counts it again, and the review does not."""

_FIRST_NODE = 2
_BEFORE = np.uint64(2**63), np.uint64(2**62)
"""Stands for the units before a review's first."""
_FILTER_BITS = 256
"""Bits a feature in the filter that spots repeats. One new feature in 500 is mistaken for a repeat."""


@dataclass(frozen=True)
class Features:
    slots: Array
    """A row for each unit. Review `r` owns rows `starts[r]:starts[r + 1]`."""
    starts: Array
    lengths: Array
    """Each review's number of distinct trigrams, so that repeating a sentence changes nothing."""
    clauses: Clauses

    def distinct(self) -> tuple[Array, Array]:
        """The slots end to end with repeats made `ABSENT`, and where each review's start."""
        slots = self.slots.reshape(-1)
        return slots * (slots < REPEATED), self.starts * self.slots.shape[1]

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


def salted_lineages(taxonomy: Taxonomy, salts: Array) -> Array:
    """Row `n` lists the salts of the nodes from below the root down to `n`, padded with -1.

    A salt sets a domain's features apart. It follows the domain from a model to those that start from it.
    """
    return np.where(taxonomy.lineage_table < 0, -1, salts[taxonomy.lineage_table])


def features_of(units: Units, lineages: Array, cues: Cues, size: int) -> Features:
    """`lineages` has a row of salts for each review, and `size`, a power of two, is the number of slots."""
    slots = np.empty((len(units.keys), DOMAINS + lineages.shape[1]), np.uint32)
    clauses, lengths = clauses_of(units, cues), np.empty(len(lineages), np.int64)
    _hash(units.keys, clauses.marks, units.starts, lineages, np.empty(size // 64, np.uint64), slots, lengths)
    return Features(slots, units.starts, lengths, clauses)


@kernel
def word_slots(keys: Array, salt: int, mood: int, size: int) -> Array:
    """Where `features_of` puts these words in one domain. The root's salt is 0."""
    slots = np.empty(len(keys), np.int64)
    for at in range(len(keys)):
        key = _in_mood(keys[at], mood)
        slots[at] = (_in_domain(key, salt) if salt else key) & np.uint64(size - 1)
    return slots


@inline
def _in_mood(key: np.uint64, mood: int) -> np.uint64:
    # Moods count down from 1, to keep clear of the domains.
    return chain(np.uint64(2 - np.int64(mood)), key) if mood else key


@inline
def _in_domain(key: np.uint64, salt: int) -> np.uint64:
    return chain(np.uint64(_FIRST_NODE + salt), key)


@inline
def _slot(key: np.uint64, mask: np.uint64, seen: Array, seen_mask: np.uint64) -> np.uint64:
    """The key's slot, which is `REPEATED` if its bit in `seen` was set already."""
    place, bit = (key >> np.uint64(6)) & seen_mask, key & np.uint64(63)
    before = seen[place]
    seen[place] = before | np.uint64(1) << bit
    return key & mask | (before >> bit & np.uint64(1)) * np.uint64(REPEATED)


@kernel
def _hash(
    keys: Array, marks: Array, starts: Array, lineages: Array, seen: Array, slots: Array, lengths: Array
) -> None:
    mask = np.uint64(64 * len(seen) - 1)
    for review in range(len(lengths)):
        first, stop = np.uint64(starts[review]), np.uint64(starts[review + 1])
        seen_size = 1
        while seen_size < len(seen) and 64 * seen_size < _FILTER_BITS * DOMAINS * (stop - first):
            seen_size *= 2
        for place in range(seen_size):
            seen[place] = 0
        seen_mask = np.uint64(seen_size - 1)

        last, last_two = _BEFORE
        length = 0
        for at in range(first, stop):
            mood = marks[at] & MOOD
            word = _in_mood(keys[at], mood)
            key = word if mood == IDLE else keys[at]
            last, last_two, last_three = key, chain(last, key), chain(last_two, key)
            unigram, bigram = _slot(word, mask, seen, seen_mask), _slot(last_two, mask, seen, seen_mask)
            trigram = _slot(last_three, mask, seen, seen_mask)
            length += int((trigram != ABSENT) & (trigram < REPEATED))
            # No n-gram marks the start, or the reviews that open with "not" would sink "not bad".
            slots[at, UNIGRAM] = unigram
            slots[at, BIGRAM] = bigram * np.uint64(at > first)
            slots[at, TRIGRAM] = trigram * np.uint64(at > first + 1)
            for level in range(lineages.shape[1]):
                salt = lineages[review, level]
                applies = (salt >= 0) & (marks[at] & NEGATOR == 0)  # "Not" is "not" everywhere.
                slot = _in_domain(word, salt) & mask | unigram & np.uint64(REPEATED)
                slots[at, DOMAINS + level] = slot * np.uint64(applies)
        lengths[review] = length
