"""One pass over the corpus that sums, for each node and word, its reviews' contexts."""

from functools import partial
from typing import Any

import numpy as np

from connote.arrays import Array, WordsByNode
from connote.jit import kernel
from connote.tables import Predictor, Tables
from connote.terms.stored import MIN_REVIEWS, Evidence
from connote_trainer.analysis.contexts import BANDS, WIDTH, context_tables
from connote_trainer.analysis.votes import count_votes
from connote_trainer.corpus import Corpus
from connote_trainer.cpu.rows import as_rows, dot, load, store, zero
from connote_trainer.fit.state import aligned_rows
from connote_trainer.team import Team

_REVIEWS, _SQUARE = range(2)
_OFFSETS = tuple(offset for band in BANDS for offset in band)
_BAND_OF = tuple(number for number, band in enumerate(BANDS) for _ in band)
_CHUNK_TOKENS, _ROWS_AT_ONCE = 1 << 22, 1 << 12


def gather_evidence(corpus: Corpus, tables: Tables, team: Team) -> Evidence:
    usage, words = corpus.usage, len(corpus.words)
    pairs = _keep(usage, usage.count >= MIN_REVIEWS, words)
    contexts = team.ranks.agreed(context_tables(corpus, Predictor.read(tables.arrays)))
    tallies, sums = _sum_reviews(corpus, pairs, contexts, team)
    del contexts
    for node in range(len(corpus.taxonomy) - 1, 0, -1):
        span = pairs.span(node)
        _, above = pairs.find(corpus.taxonomy[node].parent or 0, pairs.word[span])
        tallies[above] += tallies[span]
        sums[above] += sums[span]
    kept = tallies[:, _REVIEWS] >= MIN_REVIEWS
    kept[:words] = True
    pairs, columns = _keep(pairs, kept, words), tallies[kept].T
    reviews, square = columns[_REVIEWS].astype(np.int32), columns[_SQUARE].astype(np.float32)
    means = _means(sums, np.flatnonzero(kept), reviews)
    del sums, tallies, columns
    return Evidence(
        pairs.start, pairs.word, reviews, *count_votes(corpus, tables, pairs, team), square, means
    )


def _sum_reviews(corpus: Corpus, pairs: WordsByNode, contexts: Array, team: Team) -> tuple[Array, Array]:
    """The team shares out the words."""
    words = len(corpus.words)
    tallies, sums = np.zeros((len(pairs.word), 2)), aligned_rows(len(pairs.word), WIDTH)

    def add(reviews: Array, mine: Array) -> None:
        text = corpus.tokens, corpus.starts, corpus.nodes
        tree = corpus.taxonomy.lineage_table, pairs.start, pairs.word
        scratch = as_rows(aligned_rows(words, WIDTH)), *np.zeros((3, words + 1), np.int32)
        rows = as_rows(contexts), as_rows(sums)
        _add_reviews(text, reviews, tree, mine, rows, tallies, scratch)

    for first, stop in corpus.chunks(_CHUNK_TOKENS):
        team.each(partial(add, first + corpus.nodes[first:stop].argsort(kind="stable")), team.split(words))
    team.ranks.sum(tallies)
    team.ranks.sum(sums)
    return tallies, sums


def _keep(pairs: WordsByNode, kept: Array, words: int) -> WordsByNode:
    """The root lists every word, so that a word's entry there is its id."""
    below = slice(int(pairs.start[1]), None)
    ends = np.concatenate([[0], kept[below].cumsum()])[pairs.start[1:] - below.start] + words
    listed = np.concatenate([np.arange(words, dtype=np.int32), pairs.word[below][kept[below]]])
    return WordsByNode(np.concatenate([[0], ends]), listed)


def _means(sums: Array, entries: Array, reviews: Array) -> Array:
    """A piece at a time, since a copy of the sums would double the peak of memory."""
    means, divisors = np.empty((len(entries), WIDTH), np.float16), np.maximum(reviews, 1).astype(np.float32)
    for first in range(0, len(entries), _ROWS_AT_ONCE):
        piece = slice(first, first + _ROWS_AT_ONCE)
        means[piece] = sums[entries[piece]] / divisors[piece, None]
    return means


@kernel
def _add_reviews(
    text: Any,
    reviews: Array,
    tree: Any,
    mine: Array,
    rows: Any,
    tallies: Array,
    scratch: Any,
) -> None:
    """Add each review's mean context of each word to the deepest node above it that lists the word."""
    tokens, starts, nodes = text
    lineages, pair_starts, pair_words = tree
    contexts, sums = rows
    in_review, entries, uses, met = scratch
    node = -1
    for number in range(len(reviews)):
        review = reviews[number]
        if nodes[review] != node:
            node = nodes[review]
            for level in range(-1, lineages.shape[1]):
                above = lineages[node, level] if level >= 0 else 0
                if above >= 0:
                    for entry in range(pair_starts[above], pair_starts[above + 1]):
                        entries[pair_words[entry]] = entry

        begin, end, distinct = starts[review], starts[review + 1], 0
        for at in range(begin, end):
            word = tokens[at]
            if mine[word]:
                context = load(in_review, word) if uses[word] else zero(sums)
                for neighbor in range(len(_OFFSETS)):
                    if begin <= at + _OFFSETS[neighbor] < end:
                        context += load(
                            contexts, _BAND_OF[neighbor] * len(mine) + tokens[at + _OFFSETS[neighbor]]
                        )
                store(in_review, word, context)
                met[distinct] = word
                distinct += uses[word] == 0
                uses[word] += 1

        for place in range(distinct):
            word = met[place]
            entry, context = entries[word], np.float32(1 / uses[word]) * load(in_review, word)
            uses[word] = 0
            store(sums, entry, load(sums, entry) + context)
            tallies[entry, _REVIEWS] += 1
            tallies[entry, _SQUARE] += dot(context, context)
