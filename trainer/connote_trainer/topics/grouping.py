"""Joins a topic's forms and synonyms. Two topics kept apart mislead less than two things taken for one."""

from collections import defaultdict

import numpy as np
from rapidfuzz.distance.Levenshtein import distance
from Stemmer import Stemmer

from connote.arrays import Array
from connote.languages import profile_of
from connote.methods import vectors_of
from connote.tables import Usage, unit_length
from connote.taxonomy import ROOT
from connote.text import WORD
from connote.topics.mentions import find_terms
from connote.topics.stored import NO_TOPIC, Grouping
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.pieces import SAMPLE_UNITS, Piece, find_sorted, over_pieces
from connote_trainer.topics.roles import NOUN, VAGUE, Roles

_SAME_LETTERS = 3
"""Forms of a word share at least this many first letters."""
_SLIP_SHARE = 0.05
_FORM_COSINE = 0.5
_USES, _SYNONYM_COSINES = (30, 400), (0.9, 0.72)
"""The rarer a term, the rougher its vector, so the closer a synonym must be."""
_NEAREST = 2
_SAME_DOMAINS = 0.75
_SIDE_BY_SIDE = 0.007
"""Terms that are side by side in this share of the rarer one's uses are two things: "bass and treble"."""
_ROWS_AT_ONCE = 1 << 10


def group_terms(corpus: Corpus, roles: Roles, judged: Array, team: Team) -> Grouping:
    """Group the `judged` terms, and add the other nouns that are forms of them. Commoner terms lead."""
    topic = np.full(len(corpus.words), NO_TOPIC, np.int32)
    topic[judged] = judged
    for leader, form in _forms(roles, judged):
        if topic[leader] == leader and topic[form] in (form, NO_TOPIC):
            topic[topic == form] = topic[form] = leader

    leaders = judged[(topic[judged] == judged) & (corpus.counts[judged] >= min(_USES))]
    pairs = _close_pairs(leaders, _directions(roles, leaders))
    least = np.interp(corpus.counts[pairs].min(axis=1), _USES, _SYNONYM_COSINES)
    alike = (_cosines(roles, pairs) > least) & (_overlap(roles, pairs) > _SAME_DOMAINS)
    topic, pairs = team.ranks.agreed((topic, pairs[alike]))
    for leader, synonym in pairs[_stand_apart(corpus, roles, topic, pairs, team)].tolist():
        if topic[leader] == leader and topic[synonym] == synonym:
            topic[topic == synonym] = leader
    terms = np.flatnonzero(topic != NO_TOPIC).astype(np.int32)
    return Grouping(terms, topic[terms])


def _directions(roles: Roles, terms: Array) -> Array:
    return unit_length(vectors_of(roles.tables).at(ROOT, terms))


def _cosines(roles: Roles, pairs: Array) -> Array:
    return np.einsum("ij,ij->i", *(_directions(roles, side) for side in pairs.T))


def _forms(roles: Roles, judged: Array) -> list[list[int]]:
    """Pairs that have one stem, or differ by a slip of the pen and are used much alike."""
    words, language = roles.tables.words, profile_of(roles.tables.settings.get("language"))
    stem = Stemmer(language.stemmer).stemWord if language.stemmer else str
    alike = defaultdict(list)
    for noun in np.flatnonzero(roles.have(NOUN) & ~roles.have(VAGUE)).tolist():
        alike[words[noun][:_SAME_LETTERS]].append((noun, words[noun], stem(words[noun])))
    pairs, least, counts = [], [], roles.tables.counts
    for term in judged.tolist():
        word, own_stem = words[term], stem(words[term])
        for other, spelling, other_stem in alike[word[:_SAME_LETTERS]]:
            edits = distance(word, spelling)
            if other != term and own_stem == other_stem:
                least.append(_FORM_COSINE if edits > 1 else -1)
            elif edits <= len(word) // 4 and counts[other] < _SLIP_SHARE * counts[term]:
                least.append(_FORM_COSINE)
            else:
                continue
            pairs.append((term, other))
    found = np.array(pairs, np.int32).reshape(-1, 2)
    return found[_cosines(roles, found) > least].tolist()


def _close_pairs(terms: Array, directions: Array) -> Array:
    """The terms that are among each other's nearest, in order and with the commoner first."""
    near = set[tuple[int, int]]()
    for first in range(0, len(terms), _ROWS_AT_ONCE):
        cosines = directions[first : first + _ROWS_AT_ONCE] @ directions.T
        for row, column in zip(*np.nonzero(cosines > min(_SYNONYM_COSINES)), strict=True):
            if (cosines[row] > cosines[row, column]).sum() <= _NEAREST:  # One of those is the term itself.
                near.add((terms[first + row], terms[column]))
    return np.array(sorted((a, b) for a, b in near if a < b and (b, a) in near), np.int64).reshape(-1, 2)


def _overlap(roles: Roles, pairs: Array) -> Array:
    """From 0 to 1, how far the two terms of each pair are used in the same domains."""
    tree, usage = roles.tables.taxonomy, Usage.read(roles.tables.arrays)
    uses = np.array([usage.counts(node, pairs.ravel()) for node in range(len(tree))], np.int64)
    for node in range(1, len(tree)):
        uses[tree[node].parent] -= uses[node]
    shares = (uses / uses.sum(axis=0)).reshape(len(tree), -1, 2)
    return np.sqrt(shares.prod(axis=2)).sum(axis=0)


def _stand_apart(corpus: Corpus, roles: Roles, topic: Array, pairs: Array, team: Team) -> Array:
    terms, wanted = len(topic), np.isin(topic, pairs)
    keys = pairs[:, 0] * terms + pairs[:, 1]

    def count(piece: Piece) -> Array:
        found = find_terms(roles.tables.arrays, piece.units).longest(wanted)
        topics = topic[found.term].astype(np.int64)
        is_word = piece.units.flags[found.stop[:-1]] & WORD > 0
        near = np.flatnonzero((found.first[1:] - found.stop[:-1] <= 2) & is_word)
        lesser, greater = np.sort([topics[near], topics[near + 1]], axis=0)
        together = np.bincount(find_sorted(keys, lesser * terms + greater)[1], minlength=len(keys))
        return np.array([together, np.bincount(topics, minlength=terms)[pairs].min(axis=1)])

    together, uses = np.zeros((2, len(keys))) + sum(over_pieces(corpus, count, team, SAMPLE_UNITS))
    return together < _SIDE_BY_SIDE * uses
