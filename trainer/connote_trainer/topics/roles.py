"""Tells nouns from words that describe, by the small words that each stands beside."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.languages import NO_PROFILE, Profile, profile_of
from connote.sentiment import Scorer
from connote.sentiment.cues import Cues
from connote.tables import Tables
from connote.taxonomy import ROOT
from connote.text import WORD, Lexicon, Phrases, Units, scan
from connote.text.scanner import phrase_keys
from connote.topics.mentions import Mentions, find_terms, find_words
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.pieces import SAMPLE_UNITS, Piece, over_pieces

GRAMMAR, ARTICLE, POINTER, LINK, INTENSIFIER, NEGATOR, OPENER, VAGUE, OPINION, NOUN, DESCRIBES, KNOWN = (
    1 << bit for bit in range(12)
)
"""A term's roles, as bits. An `OPENER` comes before a clause.

An `OPINION` goes with one kind of review, as a name may. A `KNOWN` one is in the scorer's lexicon too.
"""
_MARK = GRAMMAR | OPENER

NAMED, GRADED, SAID, JUDGED, POINTED = range(5)
"""A use's places: "the lid.", "very thin", "is thin.", "the lid is" or "poor lid", "my lid"."""

_STORED = "roles.bits"
_NAMED_SHARE, _GRADED_SHARE, _SAID_SHARE = 0.08, 0.025, 0.15
_OPINION_ODDS = 1.5
_GRAMMAR_SHARE = 0.45
"""Without a profile, the commonest words that make up this much of the text are taken for grammar."""
_ARTICLES, _FRAMED_SHARE = 4, 0.15
"""And a noun is a word that stands this often between one of the very commonest and any other, or a mark."""


@dataclass(frozen=True)
class Roles:
    tables: Tables
    bits: Array

    @classmethod
    def stored_in(cls, tables: Tables) -> Self | None:
        return cls(tables, tables.arrays[_STORED]) if _STORED in tables.arrays else None

    def named(self) -> dict[str, Array]:
        return {_STORED: self.bits}

    def have(self, roles: int) -> Array:
        """A mask of the terms with any of these roles."""
        return self.bits & roles != 0

    @cached_property
    def has_links(self) -> bool:
        """Without a profile, or with its small words dropped, only opinion words can show what is judged."""
        return bool(self.have(LINK).any())

    @cached_property
    def last_words(self) -> Array:
        """Of each term. A word is its own."""
        phrases, last = Phrases.of(self.tables.arrays), np.arange(len(self.bits))
        last[phrases.term] = phrases.words[np.arange(len(phrases.term)), (phrases.words >= 0).sum(axis=1) - 1]
        return last

    def places(self, units: Units, mentions: Mentions) -> Array:
        """A row for each mention, with a column for each place."""
        words = find_words(self.tables.arrays, units)
        at_unit = _spread(self.bits, *words, units.flags)
        return _places(at_unit, units.starts, mentions.first, mentions.stop, self.has_links)


def learn_roles(corpus: Corpus, tables: Tables, team: Team) -> Roles:
    profile, terms = profile_of(tables.settings.get("language")), len(tables.words)
    bits = _listed_roles(tables, profile)
    content = bits & GRAMMAR == 0
    strong = team.ranks.agreed(content & (np.abs(odds_alone(tables, list(tables.words))) > _OPINION_ODDS))
    roles = Roles(tables, bits | strong * np.uint16(OPINION))

    def count(piece: Piece) -> Array:
        found = find_terms(tables.arrays, piece.units)
        places = roles.places(piece.units, found)
        chosen = found.term, *(found.term[places[:, place]] for place in (NAMED, GRADED, SAID))
        outside_phrases = found.longest(np.ones(terms, bool)).term
        return np.array([np.bincount(each, minlength=terms) for each in (*chosen, outside_phrases)])

    counts = sum(over_pieces(corpus, count, team, SAMPLE_UNITS), np.zeros((5, terms)))
    uses, named, graded, said, alone = counts
    if roles.has_links:
        describes = (graded >= np.maximum(_GRADED_SHARE * uses, 2)) | (
            said >= np.maximum(_SAID_SHARE * uses, 3)
        )
        describes &= content & (2 * (graded + said) > named)
        nouns = content & ~describes & (named > _NAMED_SHARE * uses)
    else:
        nouns = content & ~strong & (named > _FRAMED_SHARE * uses)
        describes = content
    opinions = strong & ~nouns
    # "Supply" seldom follows an article, since "power" does. Only its uses outside phrases can tell.
    could_be_noun = content & ~describes & (named >= _NAMED_SHARE * alone)
    phrases = Phrases.of(tables.arrays)
    nouns[phrases.term] &= _are_things(roles, phrases, nouns, could_be_noun, opinions, describes)
    bits = bits | describes * DESCRIBES | nouns * NOUN | opinions * OPINION
    return Roles(tables, bits.astype(np.uint16))


def _are_things(
    roles: Roles, phrases: Phrases, nouns: Array, could_be_noun: Array, opinions: Array, describes: Array
) -> Array:
    """ "Battery life" is a thing. "Long time", "poor quality" and "battery died" are not."""

    def has(mask: Array) -> Array:
        return np.asarray(np.append(mask, False)[phrases.words].any(axis=1))

    last, vague = roles.last_words[phrases.term], roles.have(VAGUE)
    ends_in_noun = nouns[last] | (could_be_noun[last] & ~has(opinions))
    return np.where(vague[last], has(nouns & ~vague), ends_in_noun) & ~has(opinions & describes)


def odds_alone(tables: Tables, texts: list[str]) -> Array:
    """The log-odds that each text, by itself, is praise. They are 0 in a model with no scorer."""
    scorer, units = Scorer(tables), scan(texts)
    if not scorer.is_trained:
        return np.zeros(len(texts))
    opinions = scorer.opinions(units, np.full(len(texts), ROOT, np.int32))
    return opinions.of_spans(units.starts[:-1], units.starts[1:]).log_odds


def _listed_roles(tables: Tables, profile: Profile) -> Array:
    lexicon = Lexicon.read(tables.arrays)
    bits = np.zeros(len(tables.words), np.uint16)
    for role, words in {
        GRAMMAR: profile.grammar | profile.pointers | profile.links | profile.intensifiers,
        ARTICLE: profile.determiners - profile.pointers,
        POINTER: profile.pointers,
        LINK: profile.links,
        INTENSIFIER: profile.intensifiers,
        NEGATOR: profile.negators,
        OPENER: profile.joiners | profile.turns | profile.concessions,
        VAGUE: profile.vague,
    }.items():
        bits[[word for word in map(lexicon.word, words) if word is not None]] |= role
    bits[[word[0].isdigit() or len(word) == 1 for word in tables.words]] |= VAGUE
    if not profile.spaced:
        # The segmenter glues small words to their neighbours, and leaves pieces of others.
        small = tuple(profile.grammar)
        bits[[word.startswith(tuple(profile.links)) for word in tables.words]] |= LINK
        bits[[word.startswith(small) and word.endswith(small) for word in tables.words]] |= VAGUE
    if profile is NO_PROFILE:
        bits[tables.counts.cumsum() < _GRAMMAR_SHARE * tables.counts.sum()] |= GRAMMAR
        bits[:_ARTICLES] |= ARTICLE
    if Cues.is_in(tables.arrays):
        is_listed, valences = Cues.read(tables.arrays).valences(phrase_keys(scan(list(tables.words))))
        bits[is_listed & (valences != 0)] |= KNOWN
    phrases = Phrases.of(tables.arrays)
    bits[phrases.term[np.append(bits & (GRAMMAR | VAGUE) != 0, True)[phrases.words].all(axis=1)]] |= VAGUE
    return bits


@kernel
def _spread(bits: Array, first: Array, stop: Array, word: Array, flags: Array) -> Array:
    at_unit = np.empty(len(flags), np.uint16)
    for at in range(len(flags)):
        at_unit[at] = 0 if flags[at] & WORD else _MARK
    for mention in range(len(word)):
        for at in range(first[mention], stop[mention]):
            at_unit[at] = bits[word[mention]]
    return at_unit


@inline
def _has(bits: int, roles: int) -> np.bool_:
    return np.bool_(bits & roles)


@kernel
def _places(roles: Array, starts: Array, firsts: Array, stops: Array, has_links: bool) -> Array:
    places = np.empty((len(firsts), 5), np.bool_)
    review = 0
    for mention in range(len(firsts)):
        first, stop = firsts[mention], stops[mention]
        while starts[review + 1] <= first:
            review += 1
        before = roles[first - 1] if first > starts[review] else _MARK
        earlier = roles[first - 2] if first - 1 > starts[review] else _MARK
        earliest = roles[first - 3] if first - 2 > starts[review] else _MARK
        after = roles[stop] if stop < starts[review + 1] else _MARK
        later = roles[stop + 1] if stop + 1 < starts[review + 1] else _MARK

        is_subject = _has(after, LINK) | (_has(earlier, OPENER) & _has(before, ARTICLE))
        is_rated = _has(before, OPINION) | (_has(earlier, OPINION) & _has(before, ARTICLE))
        if not has_links:
            is_subject = np.False_
            is_rated |= _has(after, OPINION) | (_has(later, OPINION) & (after & _MARK == GRAMMAR))
        is_said = _has(before, LINK) | (_has(earliest, LINK | INTENSIFIER) & _has(before, OPENER))
        places[mention, NAMED] = is_subject | (_has(before, ARTICLE | POINTER) & _has(after, GRAMMAR))
        places[mention, GRADED] = _has(before, INTENSIFIER) & ~_has(after, ARTICLE | POINTER | LINK)
        places[mention, SAID] = is_said & _has(after, OPENER)
        # In "the battery door is", it is not the battery that is judged.
        places[mention, JUDGED] = (is_subject | is_rated) & ~_has(after, NOUN)
        places[mention, POINTED] = _has(before, POINTER)
    return places
