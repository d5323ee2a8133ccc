"""Makes the tables of topics."""

from itertools import compress

import numpy as np

from connote.arrays import Array
from connote.tables import Tables
from connote.topics.months import NO_MONTH, months_of
from connote.topics.stored import NO_TOPIC, Reasons, Runs, TopicCounts, Trends, Volumes, compact
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.choice import Choice, choose_topics
from connote_trainer.topics.counting import Counted, count_topics
from connote_trainer.topics.pieces import find_sorted
from connote_trainer.topics.reasons import find_reasons, spelt
from connote_trainer.topics.roles import Roles, learn_roles
from connote_trainer.topics.sharing import are_shared
from connote_trainer.topics.tally import Tally, summed


def find_topics(work: Work) -> Tables:
    corpus, team = work.corpus, work.team
    roles = learn_roles(corpus, work.tables, team)
    terms, nodes = len(corpus.words), len(corpus.taxonomy)
    months = np.unique(months_of(np.unique(corpus.dates)))
    choice = choose_topics(corpus, roles, team)
    counted = count_topics(corpus, roles.tables, choice, months, team)

    monthly_keys, monthly = counted.by_month.by_subtree()
    pairs, month = monthly_keys // len(months), months[monthly_keys % len(months)]
    keys, counts = summed(pairs, monthly)
    names = np.full(len(keys), NO_TOPIC, np.int32)
    mentioned, entries = find_sorted(keys, choice.keys)
    names[entries] = choice.names[mentioned]
    table = TopicCounts(
        Runs.starts(keys // terms, nodes), (keys % terms).astype(np.int32), compact(counts), names
    )

    owners = keys.searchsorted(pairs)
    dated = (month != NO_MONTH) & (names[owners] != NO_TOPIC)
    trends = Trends(
        Runs.starts(owners[dated], len(keys)), month[dated].astype(np.int16), compact(monthly[dated])
    )
    reasons = _reasons(corpus, roles, choice, counted, keys.searchsorted(choice.keys), counts, team)
    return work.tables.adding(
        roles.named(), choice.grouping, table, trends, _volumes(corpus, months), reasons
    )


def _volumes(corpus: Corpus, months: Array) -> Volumes:
    tally = Tally(corpus, len(months), 1)
    for first, stop in corpus.chunks(1 << 22):
        month = months.searchsorted(months_of(corpus.dates[first:stop]))
        tally.add(tally.keys(corpus.nodes[first:stop], month), np.ones((stop - first, 1), bool))
    keys, counts = tally.by_subtree()
    nodes, month = keys // len(months), months[keys % len(months)]
    dated = month != NO_MONTH
    return Volumes(
        Runs.starts(nodes[dated], len(corpus.taxonomy)), month[dated].astype(np.int16), compact(counts[dated])
    )


def _reasons(
    corpus: Corpus,
    roles: Roles,
    choice: Choice,
    counted: Counted,
    entries: Array,
    counts: Array,
    team: Team,
) -> Reasons:
    """`entries` has the row of `counts` for each of the choice's keys."""
    order = counted.cells.argsort(kind="stable")
    cells, sampled = counted.cells[order], np.bincount(counted.cells)
    nodes = choice.keys[cells // 3] // len(corpus.words)

    def of_node(node: int) -> list[tuple[int, int, int, str]]:
        span, rows = slice(*nodes.searchsorted([node, node + 1])), []
        for reason in find_reasons(corpus, roles, cells[span], counted.clauses[order[span]]):
            entry, column = int(entries[reason.cell // 3]), reason.cell % 3
            reviews = round(reason.reviews * int(counts[entry, column]) / sampled[reason.cell])
            rows.append((entry, column, reviews, spelt(corpus.words, reason.words)))
        return sorted(rows, key=lambda row: (row[0], -row[2]))

    rows = [row for rows in team.map(of_node, np.unique(nodes).tolist()) for row in rows]
    return Reasons.of(list(compress(rows, are_shared(corpus, [row[-1] for row in rows], team))), len(counts))
