"""Stores the reviews' sentences, or a sample of them, with an index of what they mention."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import orjson

from connote.arrays import Array, ArrayGroup
from connote.examples.packing import Postings, Records
from connote.examples.stored import SAMPLED, TONE_BITS, Record, SampleTotals, Shelf
from connote.examples.subjects import Subjects
from connote.parts import Parts
from connote.sentiment import Tone
from connote.tables import Tables
from connote.taxonomy import ROOT
from connote.text import scan
from connote.text.markup import FILLER
from connote.text.personal import masked
from connote.text.sentences import sentence_starts
from connote.topics.months import NO_DATE
from connote.topics.stored import TopicCounts, compact
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.pieces import Piece, Quota, find_sorted, over_pieces, with_ancestors

_TERMS, _TOPICS = 30, 20
"""Of each ranking, for a sample."""
_RUN_POSTINGS, _TEXTS_AT_ONCE = 1 << 22, 1_000
_SAMPLED_COLUMNS = [Tone.NEGATIVE + 1, Tone.POSITIVE + 1, TONE_BITS]


class _Found(NamedTuple):
    """Each review's distinct subjects, in order of review, with a bit for each tone that it gives them."""

    review: Array
    subject: Array
    tones: Array


def collect_examples(work: Work) -> Tables:
    tables, recipe = work.tables, work.recipe
    if work.reviews is None or not (recipe.keep_text or recipe.examples):
        return tables
    texts = (
        batch["text"][first : first + _TEXTS_AT_ONCE].to_pylist()
        for batch in work.reviews.batches()
        for first in range(0, len(batch), _TEXTS_AT_ONCE)
    )
    return tables.adding(*(_keep_all if recipe.keep_text else _keep_sample)(work, texts))


def _keep_all(work: Work, texts: Iterable[list[str]]) -> list[ArrayGroup]:
    corpus, tables = work.corpus, work.tables
    found = _find(corpus, tables, np.ones(2 * len(tables.words), bool), work.team)

    def lines_of(batch: tuple[int, list[str]]) -> Iterator[bytes]:
        first, own = batch
        return _lines(corpus, np.arange(first, first + len(own)), _sentences(own))

    return [
        Postings.pack(_runs(found, len(corpus)), work.scratch),
        Records.pack(_numbered(texts), lines_of, work.team.map, work.scratch),
        _shelf(corpus, corpus.nodes),
    ]


def _keep_sample(work: Work, texts: Iterable[list[str]]) -> list[ArrayGroup]:
    """The first few sentences for each domain's top terms and topics."""
    corpus, tables, team = work.corpus, work.tables, work.team
    keys = team.ranks.agreed(np.unique(np.fromiter(_top_subjects(tables), np.int64)))
    subjects, columns = 2 * len(tables.words), TONE_BITS + 1
    wanted = np.bincount(keys % subjects, minlength=subjects) > 0
    totals, quota, parts = np.zeros(len(keys) * columns, np.int64), Quota(len(keys) * columns, SAMPLED), []
    for found in _find(corpus, tables, wanted, team):
        own, nodes = with_ancestors(corpus.taxonomy.lineage_table, corpus.nodes[found.review])
        listed, places = find_sorted(keys, nodes * subjects + found.subject[own])
        own = own[listed]
        row, column = np.nonzero((found.tones[own] | 1 << TONE_BITS)[:, None] >> np.arange(columns) & 1)
        own, cells = own[row], places[row] * columns + column
        totals += np.bincount(cells, minlength=len(totals))
        # A topic is shown by its praise and its complaints too.
        shown = np.isin(column, _SAMPLED_COLUMNS) & (found.subject[own] >= subjects // 2) | (
            column == TONE_BITS
        )
        parts.append(np.array(found)[:, np.unique(own[shown][quota.admits(cells[shown])])])

    review, subject, tones = np.hstack(parts)
    reviews, record = np.unique(review, return_inverse=True)
    chosen = _Found(record, subject, tones)
    sentences = _mentioning(tables, _texts_of(texts, reviews), chosen, wanted)
    return [
        Postings.pack(_runs([chosen], len(reviews)), work.scratch),
        Records.pack([sentences], partial(_lines, corpus, reviews), folder=work.scratch),
        _shelf(corpus, corpus.nodes[reviews]),
        SampleTotals(keys, compact(totals.reshape(-1, columns))),
    ]


def _top_subjects(tables: Tables) -> Iterator[int]:
    """As in `SampleTotals.key`."""
    parts, terms = Parts(tables), len(tables.words)
    for node in range(len(tables.taxonomy)):
        for kind in parts.rankings.kinds if node != ROOT else ():
            yield from node * 2 * terms + parts.rankings.top(node, kind, _TERMS).words.astype(np.int64)
        for ranking in parts.topics.kinds if TopicCounts.is_in(tables.arrays) else ():
            for topic in parts.topics.rank(node, ranking, _TOPICS, None, None, None)["results"]:
                yield (node * 2 + 1) * terms + int(
                    parts.topics.of_term[parts.vocabulary.require(topic["topic"])]
                )


def _find(corpus: Corpus, tables: Tables, wanted: Array, team: Team) -> Iterator[_Found]:
    subjects = Subjects(tables)

    def find(piece: Piece) -> _Found:
        found = subjects.find(piece.units, wanted)
        tones = subjects.tones(piece.units, piece.nodes, piece.sentence_starts, found)
        packed = np.sort((found.texts(piece.units) * len(wanted) + found.term) << 8 | 1 << (tones + 1))
        firsts = np.flatnonzero(np.diff(packed >> 8, prepend=-1))
        review, subject = np.divmod(packed[firsts] >> 8, len(wanted))
        return _Found(piece.reviews.start + review, subject, np.bitwise_or.reduceat(packed & 0xFF, firsts))

    return over_pieces(corpus, find, team)


def _runs(pieces: Iterable[_Found], records: int) -> Iterator[Array]:
    waiting = [np.zeros(0, np.int64)]
    for found in pieces:
        if sum(map(len, waiting)) > _RUN_POSTINGS:
            yield np.concatenate(waiting)
            waiting = []
        waiting.append((found.subject * records + found.review) << 8 | found.tones)
    yield np.concatenate(waiting)


def _sentences(texts: list[str]) -> Iterator[list[str]]:
    """Each text's sentences as they are shown: masked, without markup, and on one line."""
    units = scan(masked(texts))
    firsts = sentence_starts(units)
    places, bounds = units.begins[firsts].tolist(), firsts.searchsorted(units.starts).tolist()
    for end, (first, stop) in zip(units.text_starts[1:].tolist(), pairwise(bounds), strict=True):
        spans = pairwise([*places[first:stop], end])
        yield [_on_one_line(units.text[slice(*span)].strip()) for span in spans]


def _on_one_line(sentence: str) -> str:
    is_plain = sentence.isprintable() and "  " not in sentence  # Most are, and splitting is slow.
    return sentence if is_plain else " ".join(sentence.replace(FILLER, "").split())


def _numbered(batches: Iterable[list[str]]) -> Iterator[tuple[int, list[str]]]:
    """Each batch after the number of its first text."""
    first = 0
    for batch in batches:
        yield first, batch
        first += len(batch)


def _texts_of(batches: Iterable[list[str]], numbers: Array) -> Iterator[list[str]]:
    for first, batch in _numbered(batches):
        inside, numbers = np.split(numbers, [numbers.searchsorted(first + len(batch))])
        yield [batch[number - first] for number in inside.tolist()]


def _mentioning(
    tables: Tables, batches: Iterable[list[str]], chosen: _Found, wanted: Array
) -> Iterator[list[str]]:
    """Of each chosen review, only the sentences that mention what it was chosen for."""
    subjects, keys = Subjects(tables), chosen.review * len(wanted) + chosen.subject
    for first, batch in _numbered(batches):
        reviews = list(_sentences(batch))
        units = scan([sentence for own in reviews for sentence in own])
        found = subjects.find(units, wanted)
        sentences = found.texts(units)
        records = first + np.repeat(np.arange(len(reviews)), np.array(list(map(len, reviews)), np.intp))
        needed = np.zeros(len(records), bool)
        needed[sentences[find_sorted(keys, records[sentences] * len(wanted) + found.term)[0]]] = True
        is_needed = iter(needed.tolist())
        yield from ([sentence for sentence in own if next(is_needed)] for own in reviews)


def _lines(corpus: Corpus, reviews: Array, sentences: Iterable[list[str]]) -> Iterator[bytes]:
    columns = corpus.labels, corpus.ratings, corpus.dates, corpus.sources, corpus.rows
    for label, rating, day, source, row, own in zip(
        *(each[reviews].tolist() for each in columns), sentences, strict=True
    ):
        known = None if math.isnan(rating) else round(rating, 4), None if day == NO_DATE else day
        yield Record(label, *known, source, row, own).as_line()


def _shelf(corpus: Corpus, nodes: Array) -> Shelf:
    return Shelf(compact(nodes), np.frombuffer(orjson.dumps(_without_folders(corpus.source_names)), np.uint8))


def _without_folders(names: list[str]) -> list[str]:
    """Every caller sees these, so they keep only as much of their paths as tells them apart."""
    paths, kept = [re.split(r"[/\\]", name) for name in names], 1
    while len({tuple(path[-kept:]) for path in paths}) < len(set(map(tuple, paths))):
        kept += 1
    return ["/".join(path[-kept:]) for path in paths]
