"""One pass that judges every mention of a topic, counts reviews, and keeps a sample of the clauses."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment import Scorer, Tone
from connote.tables import Tables
from connote.topics.mentions import Mentions, find_terms
from connote.topics.months import months_of
from connote.topics.stored import COMPLAINTS, NO_TOPIC, PRAISE, REVIEWS
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.choice import Choice
from connote_trainer.topics.pieces import Piece, Quota, find_sorted, over_pieces, with_ancestors
from connote_trainer.topics.tally import Tally, summed

SAMPLED = 500
"""Reviews of each tone in which a topic's phrases are sought."""
_BEFORE, _AFTER = 6, 10
"""Units of its sentence that are kept around a mention."""

CLAUSE = np.dtype([("first", "i8"), ("length", "u1"), ("own", "u4"), ("negated", "u4")])
"""Some of the corpus's units, with a bit for each that is the topic's own and for each that is negated."""
_LONGEST_CLAUSE = 32


@dataclass(frozen=True)
class Counted:
    by_month: Tally
    """Its items are `topic * months + month`."""
    cells: Array
    """For each clause, `3 * place + column`, where the place is in `Choice.keys`."""
    clauses: Array


def count_topics(corpus: Corpus, tables: Tables, choice: Choice, months: Array, team: Team) -> Counted:
    """`months` are all that the corpus's dates fall in, in order."""
    terms, scorer = len(tables.words), Scorer(tables)
    topic_of = choice.grouping.by_term(terms)
    tally, quota = Tally(corpus, terms * len(months), 3), Quota(3 * len(choice.keys), SAMPLED)

    def judge(piece: Piece) -> tuple[Array, Array, Array, Array]:
        found = find_terms(tables.arrays, piece.units).longest(topic_of != NO_TOPIC)
        reviews, topics = found.texts(piece.units), topic_of[found.term]
        columns, clauses = _judged(piece, scorer, found)

        pairs, counted = summed(reviews * terms + topics, np.eye(3, dtype=bool)[columns])
        counted[:, REVIEWS] = 1
        review, topic = np.divmod(pairs, terms)
        month = months.searchsorted(months_of(corpus.dates[piece.reviews]))[review]
        keys, rows = summed(tally.keys(piece.nodes[review], topic * len(months) + month), counted > 0)

        # A review's first clause of each tone speaks for it.
        firsts = np.unique((reviews * terms + topics) * 3 + columns, return_index=True)[1]
        firsts = firsts[columns[firsts] != REVIEWS]
        own, nodes = with_ancestors(corpus.taxonomy.lineage_table, piece.nodes[reviews[firsts]])
        listed, places = find_sorted(choice.keys, nodes * terms + topics[firsts[own]])
        sampled = firsts[own[listed]]
        return keys, rows, 3 * places + columns[sampled], clauses[sampled]

    sample = []
    for keys, rows, cells, clauses in over_pieces(corpus, judge, team):
        tally.add(keys, rows)
        admitted = quota.admits(cells)
        sample.append((cells[admitted].astype(np.int32), clauses[admitted]))
    return Counted(tally, *map(np.concatenate, zip(*sample, strict=True)))


def _judged(piece: Piece, scorer: Scorer, found: Mentions) -> tuple[Array, Array]:
    """Each mention's column, which is `REVIEWS` unless it praises or complains, and its clause."""
    clauses = np.zeros(len(found.term), CLAUSE)
    if not scorer.is_trained:
        return np.full(len(clauses), REVIEWS), clauses
    opinions = piece.opinions(scorer)
    tones = opinions.of_mentions(found.first, found.stop, piece.sentence_starts).tone
    first, stop = _surroundings(
        found, np.append(piece.sentence_starts, len(piece.units.keys)), opinions.clause_starts
    )
    clauses["own"] = (1 << (found.stop - first).astype(np.int64)) - (
        1 << (found.first - first).astype(np.int64)
    )
    clauses["first"], clauses["length"] = piece.first_unit + first.astype(np.int64), stop - first
    clauses["negated"] = _as_bits(opinions.negated, first, stop)
    return np.select([tones == Tone.POSITIVE, tones == Tone.NEGATIVE], [PRAISE, COMPLAINTS], REVIEWS), clauses


def _surroundings(found: Mentions, sentences: Array, clauses: Array) -> tuple[Array, Array]:
    """The units near each mention in its sentence, short of any other clause that has a topic of its own."""
    sentence, clause = (starts.searchsorted(found.first, "right") - 1 for starts in (sentences, clauses))
    taken = np.concatenate([[-1], np.unique(clause), [len(clauses) - 1]])
    place = taken.searchsorted(clause)
    first = np.max([sentences[sentence], clauses[taken[place - 1] + 1], found.first - _BEFORE], axis=0)
    stop = np.min([sentences[sentence + 1], clauses[taken[place + 1]], found.stop + _AFTER], axis=0)
    return first, np.minimum(stop, first + _LONGEST_CLAUSE)


@kernel
def _as_bits(flags: Array, firsts: Array, stops: Array) -> Array:
    bits = np.zeros(len(firsts), np.uint32)
    for span in range(len(firsts)):
        for at in range(firsts[span], stops[span]):
            bits[span] |= flags[at] << (at - firsts[span])
    return bits
