"""Finds where text mentions terms and topics. Training counts with this, and queries mark with it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.text import CONTINUED, Lexicon, Phrases, Units


class Mentions(NamedTuple):
    """Each covers units `first:stop`. They are in order of `first`, with a phrase before its first word."""

    first: Array
    stop: Array
    term: Array

    def where(self, chosen: Array) -> "Mentions":
        return Mentions(self.first[chosen], self.stop[chosen], self.term[chosen])

    def longest(self, wanted: Array) -> "Mentions":
        """Those of the terms in a mask, less those that start inside an earlier one."""
        return self.where(_apart(self.first, self.stop, self.term, wanted))

    def texts(self, units: Units) -> Array:
        """The text that each is in."""
        return np.repeat(np.arange(len(units.starts) - 1), np.diff(self.first.searchsorted(units.starts)))


def find_terms(arrays: Mapping[str, Array], units: Units) -> Mentions:
    """Every phrase of the model and every word, inside a phrase or not."""
    words = Lexicon.read(arrays).words_of(units)
    return Mentions(*_spans(words, Phrases.of(arrays).joined(words, units.starts)))


def find_words(arrays: Mapping[str, Array], units: Units) -> Mentions:
    words = Lexicon.read(arrays).words_of(units)
    return Mentions(*_spans(words, words))


@inline
def _end(terms: Array, at: int) -> int:
    at += 1
    while at < len(terms) and terms[at] == CONTINUED:
        at += 1
    return at


@kernel
def _spans(words: Array, terms: Array) -> tuple[Array, Array, Array]:
    first, stop, term = np.empty((3, 2 * len(words)), np.int32)
    found = 0
    for at in range(len(words)):
        if terms[at] >= 0 and terms[at] != words[at]:
            first[found], stop[found], term[found] = at, _end(terms, at), terms[at]
            found += 1
        if words[at] >= 0:
            first[found], stop[found], term[found] = at, _end(words, at), words[at]
            found += 1
    return first[:found], stop[:found], term[:found]


@kernel
def _apart(first: Array, stop: Array, term: Array, wanted: Array) -> Array:
    chosen = np.empty(len(first), np.int64)
    found = free = 0
    for mention in range(len(first)):
        if wanted[term[mention]] and first[mention] >= free:
            chosen[found], free = mention, stop[mention]
            found += 1
    return chosen[:found]
