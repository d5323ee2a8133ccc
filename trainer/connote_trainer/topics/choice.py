"""Chooses each domain's topics: the nouns that its reviewers judge, other than the product itself."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.queries.topics import MAX_TOPICS
from connote.topics.mentions import find_terms
from connote.topics.stored import LEAST_PEOPLE, NO_TOPIC, Grouping
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.grouping import group_terms
from connote_trainer.topics.pieces import Piece, over_pieces
from connote_trainer.topics.roles import JUDGED, NOUN, POINTED, VAGUE, Roles
from connote_trainer.topics.tally import Tally, summed

_USES, _JUDGED, _POINTED = range(3)
_JUDGED_SHARE, _POINTED_SHARE = 0.1, 0.15
"""Of a topic's uses, at least the first share judge it, and under the second call it "this" or "my"."""


@dataclass(frozen=True)
class Choice:
    grouping: Grouping
    keys: Array
    """`node * terms + topic` for each topic that a node lists, in order."""
    names: Array


def choose_topics(corpus: Corpus, roles: Roles, team: Team) -> Choice:
    terms, tally = len(corpus.words), Tally(corpus, len(corpus.words), 3)
    keys, rows = _count_places(corpus, roles, tally, team)
    nodes, named = np.divmod(keys, terms)
    candidates = _best(nodes, rows, _is_judged(rows) & ~_is_product(rows))
    grouping = group_terms(corpus, roles, np.unique(named[candidates]), team)

    topics = grouping.by_term(terms)[named]
    members = np.flatnonzero(topics != NO_TOPIC)
    members = members[np.argsort(-rows[members, _JUDGED], kind="stable")]
    grouped = tally.keys(nodes[members], topics[members])
    names = named[members[np.unique(grouped, return_index=True)[1]]]
    keys, sums = summed(grouped, np.column_stack([rows, _is_judged(rows)])[members])
    chosen = _best(keys // terms, sums, (_is_judged(sums) | (sums[:, -1] > 0)) & ~_is_product(sums))
    kept = np.isin(grouping.topic, keys[chosen] % terms)
    return Choice(Grouping(grouping.term[kept], grouping.topic[kept]), keys[chosen], names[chosen])


def _count_places(corpus: Corpus, roles: Roles, tally: Tally, team: Team) -> tuple[Array, Array]:
    nouns = roles.have(NOUN) & ~roles.have(VAGUE)
    wanted = nouns | nouns[roles.last_words]  # A phrase hides its noun, or "angry birds" would judge birds.

    def count(piece: Piece) -> tuple[Array, Array]:
        found = find_terms(roles.tables.arrays, piece.units).longest(wanted)
        found = found.where(nouns[found.term])
        places = roles.places(piece.units, found)
        rows = np.column_stack([np.ones(len(places), bool), places[:, JUDGED], places[:, POINTED]])
        return summed(tally.keys(piece.nodes[found.texts(piece.units)], found.term), rows)

    for keys, rows in over_pieces(corpus, count, team):
        tally.add(keys, rows)
    return tally.by_subtree()


def _is_judged(rows: Array) -> Array:
    return rows[:, _JUDGED] >= np.maximum(_JUDGED_SHARE * rows[:, _USES], LEAST_PEOPLE)


def _is_product(rows: Array) -> Array:
    """Beyond chance, or a few uses of "my hard drive" would hide that topic."""
    return rows[:, _POINTED] - np.sqrt(rows[:, _POINTED]) >= _POINTED_SHARE * rows[:, _USES]


def _best(nodes: Array, rows: Array, allowed: Array) -> Array:
    """The places of each node's most judged rows, in order."""
    places = np.flatnonzero(allowed)
    places = places[np.lexsort((-rows[places, _JUDGED], nodes[places]))]
    rank = np.arange(len(places)) - nodes[places].searchsorted(nodes[places])
    return np.sort(places[rank < MAX_TOPICS])
