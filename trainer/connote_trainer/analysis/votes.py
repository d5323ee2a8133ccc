"""Counts how often each word is used to praise, judging a use by the words around it."""

from typing import NamedTuple

import numpy as np

from connote.arrays import Array, WordsByNode
from connote.jit import kernel
from connote.sentiment import Scorer, Tone
from connote.tables import Tables
from connote.text.scanner import chain
from connote.topics.mentions import find_terms
from connote.topics.stored import NO_TOPIC, Grouping
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.pieces import Piece, find_sorted, over_pieces
from connote_trainer.topics.roles import DESCRIBES, GRAMMAR, Roles
from connote_trainer.topics.tally import Tally

_LABEL_ODDS = 2.0
"""What a review's label is worth against the log-odds of a word's clause."""
_PLAIN_WORTH = 0.1
"""A word that does not describe mostly names what is liked or not, so it needs much evidence: "refund"."""
_PRODUCT_SLOTS = 1 << 22


class Votes(NamedTuple):
    """The columns of `Evidence` that bear these names."""

    rated: Array
    positive: Array
    expected: Array


def count_votes(corpus: Corpus, tables: Tables, pairs: WordsByNode, team: Team) -> Votes:
    """Only a word that describes has votes below the root. A topic has none: it is a thing, liked or not."""
    roles, scorer, terms = Roles.stored_in(tables), Scorer(tables), len(corpus.words)
    columns, tally = np.zeros((3, len(pairs.word)), np.float32), Tally(corpus, terms, 2, np.float64)
    if roles is None or not scorer.is_trained:
        return Votes(*columns)
    describes, is_topic = roles.have(DESCRIBES), Grouping.read(tables.arrays).by_term(terms) != NO_TOPIC
    votes = ~roles.have(GRAMMAR) & (describes | ~is_topic)
    # Where a domain's reviews all have one label or none, they cannot show which words lean.
    labelled = [np.bincount(corpus.nodes, corpus.labels == label, len(corpus.taxonomy)) for label in (0, 1)]
    has_both_labels = np.all(labelled, axis=0)

    def judge(piece: Piece) -> tuple[Array, Array, Array]:
        found = find_terms(tables.arrays, piece.units)
        reviews = found.texts(piece.units)
        firsts = _first_uses(reviews, found.term, votes)
        found, reviews = found.where(firsts), piece.reviews.start + reviews[firsts]
        opinions = piece.opinions(scorer)
        clause = opinions.of_mentions(found.first, found.stop, piece.sentence_starts)
        labels = corpus.labels[reviews]
        is_positive = clause.log_odds + np.array([-_LABEL_ODDS, _LABEL_ODDS, 0])[labels] > 0
        told = has_both_labels[corpus.nodes[reviews]] & ((labels >= 0) | (clause.tone != Tone.NEUTRAL))
        # "Not scary", said in blame, shows that "scary" praises.
        return reviews[told], found.term[told], (is_positive ^ opinions.negated[found.first])[told]

    seen = np.zeros((_PRODUCT_SLOTS, 2), np.uint32)
    for reviews, words, is_positive in over_pieces(corpus, judge, team):
        weights = _weights(seen, words, corpus.products[reviews])
        tally.add(tally.keys(corpus.nodes[reviews], words), np.column_stack([weights, weights * is_positive]))

    # A word is expected to praise as often as all the words of its reviews' own domains do.
    keys, sums = tally.in_order()
    nodes, words = np.divmod(keys, terms)
    rated, positive = (np.bincount(nodes, column) for column in sums.T)
    sums = np.column_stack([sums, sums[:, 0] * positive[nodes] / rated[nodes]])
    sums[~describes[words]] *= _PLAIN_WORTH
    tally = Tally(corpus, terms, 3, np.float64)
    tally.add(tally.keys(nodes * describes[words], words), sums)

    keys, sums = tally.by_subtree()
    owners = np.repeat(np.arange(len(corpus.taxonomy)), np.diff(pairs.start))
    listed, entries = find_sorted(tally.keys(owners, pairs.word), keys)
    columns[:, entries] = sums[listed].T
    return Votes(*columns)


@kernel
def _first_uses(reviews: Array, terms: Array, wanted: Array) -> Array:
    last, is_first = np.full(len(wanted), -1, np.int32), np.empty(len(terms), np.bool_)
    for at, term in enumerate(terms):
        is_first[at] = wanted[term] & (last[term] != reviews[at])
        last[term] = reviews[at]
    return is_first


@kernel
def _weights(seen: Array, words: Array, products: Array) -> Array:
    """The n-th review of one product to use a word counts 1 / √n, so a hundred of them count as 19.

    A slot of `seen` holds the latest pair's tag and count. Only pairs that seldom recur get forgotten.
    """
    weights = np.ones(len(words), np.float32)
    for at in range(len(words)):
        if products[at]:
            key = chain(products[at], np.uint64(words[at]))
            slot, tag = key & np.uint64(len(seen) - 1), np.uint32(key >> np.uint64(32))
            seen[slot, 1] = seen[slot, 1] + 1 if seen[slot, 0] == tag else 1
            seen[slot, 0] = tag
            weights[at] = seen[slot, 1] ** -0.5
    return weights
