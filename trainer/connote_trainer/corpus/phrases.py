"""Finds the runs of words that name one thing: "battery life", "john wayne", "lord of the rings"."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.text import UNKNOWN, Phrases
from connote.text.phrases import LONGEST_PHRASE
from connote.text.scanner import chain
from connote_trainer.corpus.people import LEAST_PEOPLE, People

_ENOUGH_USES, _DOUBT = 40, 0.05
"""A rarer run needs a stronger bond, by this much for each factor of e in its uses."""
_BONDS = np.array([0.58, 0.36, 0.29])
"""For any run ("stay away"), a pair that ends in a noun ("hot sauce"), and two nouns ("phone call")."""
_AFTER_DETERMINER, _NOUN_SHARE = 0.05, 0.03
_FREE_EDGE = 0.3
"""A run that usually goes on into more words of substance is a piece of something longer."""
_HYPHENATED = 0.2
_LONGER_SHARE = 0.06
"""Each further word leaves room for this share as many. Long names are few, and stock sentences are not."""
_BUCKETS = 1 << 23


@dataclass(frozen=True)
class Passage:
    """Reviews as word ids, end to end. A mark, an unknown word and the end of a review are `UNKNOWN`."""

    words: Array
    glued: Array
    """Whether each word follows a hyphen."""
    starts: Array
    authors: Array


class WordClasses(NamedTuple):
    """Masks over the words, with a last entry for `UNKNOWN`."""

    has_substance: Array
    is_determiner: Array


class Runs(NamedTuple):
    words: Array
    """As in `Phrases`."""
    glued: Array
    """For each word, whether people mostly join it to the one before."""
    reviews: Array


def find_phrases(passage: Passage, classes: WordClasses, least_reviews: int, most: int) -> Runs:
    """Return up to `most` phrases, those in the most reviews first."""
    finder = _Finder(passage, classes, least_reviews)
    found = [_commonest(finder.phrases(2), 2 * most)]
    found += [
        _commonest(finder.phrases(length), int(_LONGER_SHARE ** (length - 2) * most) + 1)
        for length in range(3, LONGEST_PHRASE + 1)
    ]
    runs = _commonest(Runs(*map(np.concatenate, zip(*found, strict=True))), 2 * most)
    # "theft auto" looked common, but hardly occurs outside "grand theft auto".
    first = len(classes.has_substance)
    terms = Phrases.build(first + np.arange(len(runs.words)), runs.words).joined(
        passage.words, passage.starts
    )
    places = np.flatnonzero(terms >= first)
    left = finder.reviews(places, terms[places] - first, len(runs.words))
    return _pick(runs, np.flatnonzero((left >= least_reviews) & (3 * left >= runs.reviews))[:most])


def _commonest(runs: Runs, most: int) -> Runs:
    return _pick(runs, np.argsort(-runs.reviews, kind="stable")[:most])


def _pick(runs: Runs, rows: Array) -> Runs:
    return Runs(*(column[rows] for column in runs))


class _Finder:
    def __init__(self, passage: Passage, classes: WordClasses, least_reviews: int) -> None:
        self._passage, self._least = passage, least_reviews
        words = passage.words
        self._substance, self._determiner = classes.has_substance[words], classes.is_determiner[words]
        self._counts = _count(words, len(classes.has_substance))
        # A noun can stand alone after a determiner: "the life of", "my battery."
        alone = self._determiner[:-2] & ~self._substance[2:]
        self._is_noun = _count(words[1:-1][alone], len(self._counts)) >= _NOUN_SHARE * self._counts

    def phrases(self, length: int) -> Runs:
        passage = self._passage
        places, keys = _common_runs(passage.words, self._substance, length, self._least)
        _, first, run, uses = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        words = np.full((len(uses), LONGEST_PHRASE), UNKNOWN, np.int32)
        words[:, :length] = passage.words[places[first, None] + np.arange(length)]

        def share(holds: Array, offset: int) -> Array:
            return np.bincount(run, holds[places + offset], len(uses)) / uses

        # Normalised pointwise mutual information (Bouma, 2009) of the first and the last word.
        total, last = self._counts.sum(), words[:, length - 1]
        by_chance = self._counts[words[:, 0]] / total * self._counts[last]
        bond = np.log(uses / by_chance) / np.log((total + 1) / uses)
        bond += _DOUBT * np.log(np.minimum(uses / _ENOUGH_USES, 1))
        glued = np.zeros(words.shape)
        for place in range(1, length):
            glued[:, place] = share(passage.glued, place)

        is_noun = (share(self._determiner, -1) >= _AFTER_DETERMINER) & self._is_noun[last]
        is_hyphenated = glued[:, 1] >= _HYPHENATED
        starts_with_noun = self._is_noun[words[:, 0]]
        kinds = np.select([is_noun & starts_with_noun, is_noun | is_hyphenated], [2, 1])
        needed = _BONDS[kinds] if length == 2 else _BONDS[0]
        # Grammar words join nouns, as in "pots and pans". Otherwise they make a remark: "slow and dull".
        is_named = starts_with_noun | self._is_noun[last]
        is_named |= np.all([self._substance[places[first] + place] for place in range(length)], axis=0)
        # What is always hyphenated is a word already.
        is_whole = (1 - share(self._substance, -1) >= _FREE_EDGE) & (glued.sum(axis=1) < length - 1)
        is_whole &= (1 - share(self._substance, length) >= _FREE_EDGE) | (bond >= _BONDS[0])
        reviews = self.reviews(places, run, len(uses))
        chosen = (bond >= needed) & is_named & is_whole & (reviews >= self._least)
        return _pick(Runs(words, glued > 0.5, reviews), chosen)

    def reviews(self, places: Array, things: Array, size: int) -> Array:
        """In how many reviews each thing occurs, or 0 if too few people wrote them."""
        starts, authors = places.searchsorted(self._passage.starts), self._passage.authors
        people = People(size)
        people.add(things, starts, authors)
        is_shared = people.counts >= min(self._least, LEAST_PEOPLE)
        return _count_reviews(things, starts, authors, size) * is_shared


@kernel
def _count(words: Array, size: int) -> Array:
    counts = np.zeros(size, np.int64)
    for word in words:
        if word >= 0:
            counts[word] += 1
    return counts


@kernel
def _count_reviews(things: Array, starts: Array, authors: Array, size: int) -> Array:
    """The listings of a review are adjacent, so it is a new one when the author changes."""
    counts, last_author = np.zeros(size, np.int64), np.zeros(size, np.uint64)
    for review in range(len(authors)):
        for thing in things[starts[review] : starts[review + 1]]:
            counts[thing] += last_author[thing] != authors[review]
            last_author[thing] = authors[review]
    return counts


def _common_runs(words: Array, substance: Array, length: int, least: int) -> tuple[Array, Array]:
    """The place and key of the runs that begin and end with substance, less most of those that are rare."""
    ends = substance[: len(words) - length + 1] & substance[length - 1 :]
    places = np.flatnonzero(ends).astype(np.int32)
    keys = np.ones(len(places), np.uint64)
    _key_runs(words, places, length, min(least, 255), keys, np.zeros(_BUCKETS, np.uint8))
    kept = np.flatnonzero(keys)
    return places[kept], keys[kept]


@kernel
def _key_runs(words: Array, places: Array, length: int, least: int, keys: Array, buckets: Array) -> None:
    """A run's key is 0 if it has an unknown word, or if fewer than `least` runs share its bucket."""
    mask = np.uint64(len(buckets) - 1)
    for n in range(len(places)):
        for at in range(places[n], places[n] + length):
            keys[n] = chain(keys[n], np.uint64(words[at])) if words[at] >= 0 and keys[n] else np.uint64(0)
    for key in keys:
        buckets[key & mask] += buckets[key & mask] < 255
    for n in range(len(keys)):
        keys[n] *= np.uint64(buckets[keys[n] & mask] >= least)
