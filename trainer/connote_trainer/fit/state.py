"""What a fit learns, and the fixed tables that its steps read. Fields hold NumPy arrays or torch tensors."""

from typing import Any, NamedTuple

import numpy as np

from connote.arrays import Array, WordsByNode
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import BLOCK, FitPlan

FIRST, BEGIN, END, NODE, LABEL = range(5)
"""The columns of `Batch.blocks`: a block's first position, and the span, node and label of its review."""

_CACHE_LINE = 16
"""In float32s."""


class Weights(NamedTuple):
    vectors: Any
    """Each word's root (or common) row, then the nodes' own rows."""
    contexts: Any
    direction: Any
    """One row: the sentiment direction."""
    p_common: Any
    """`dse` only, as is `posteriors`."""
    posteriors: Any
    """Per word, the sum of this epoch's posteriors and their number."""


class Layout(NamedTuple):
    slots: Any
    """`slots[word, node]` is the node's own row in `vectors`, or -1."""
    lineages: Any
    label_bias: Any
    """The log-odds of a positive review at each node, so that a kind domain does not shift its words."""
    keep: Any
    """Each word's chance of surviving subsampling."""
    noise: Any
    """Words in proportion to their count to the power 3/4. Its length is a power of two."""


class Batch(NamedTuple):
    """Subsampled reviews, cut into blocks."""

    words: Any
    blocks: Any
    negatives: Any
    """By block, group and draw."""


class Rates(NamedTuple):
    rate: np.float32
    offset_rate: np.float32
    direction_rate: np.float32
    sentiment_weight: np.float32
    window: int

    @classmethod
    def of(cls, plan: FitPlan, rate: float) -> "Rates":
        values = (rate, rate * plan.offset_pace, rate * plan.direction_pace, plan.sentiment_weight)
        own, offset, direction, weight = map(np.float32, values)
        return cls(own, offset, direction, weight, plan.window)


def own_rows(corpus: Corpus, plan: FitPlan) -> WordsByNode:
    """The (node, word) pairs that get a row, in the order in which they follow the root's rows."""
    usage = corpus.usage
    kept = usage.count >= plan.min_uses
    kept[usage.span(0)] = False
    return WordsByNode(np.concatenate([[0], np.cumsum(kept)])[usage.start], usage.word[kept])


def make_layout(corpus: Corpus, plan: FitPlan) -> Layout:
    words, rows = len(corpus.words), own_rows(corpus, plan)
    slots = np.full((words, len(corpus.taxonomy)), -1, np.int32)
    for node in range(len(corpus.taxonomy)):
        span = rows.span(node)
        slots[rows.word[span], node] = words + np.arange(span.start, span.stop)

    bias = _label_odds(corpus) if plan.discounts_kind_domains else np.zeros(len(corpus.taxonomy))
    keep = keep_chances(corpus.counts, plan.subsample)
    return Layout(
        slots, corpus.taxonomy.lineage_table, bias.astype(np.float32), keep, noise_table(corpus.counts)
    )


def keep_chances(counts: Array, subsample: float) -> Array:
    """word2vec's formula, which gensim shares."""
    rarity = (subsample or 1) * counts.sum() / np.maximum(counts, 1)
    return np.minimum(np.sqrt(rarity) + rarity, 1).astype(np.float32)


def noise_table(counts: Array) -> Array:
    bounds = np.cumsum(counts**0.75)
    ends = np.rint(bounds / bounds[-1] * (1 << (16 * len(counts)).bit_length())).astype(int)
    return np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))


def uses_per_block(corpus: Corpus, plan: FitPlan, layout: Layout) -> Array:
    """How often a block is expected to change each word's rows, as one of its words or its negatives."""
    kept = corpus.counts * layout.keep
    drawn = np.bincount(layout.noise, minlength=len(kept)) / len(layout.noise)
    return BLOCK * kept / kept.sum() + plan.negative_groups * plan.negatives * drawn


def _label_odds(corpus: Corpus) -> Array:
    """Weighted by length, since every occurrence predicts its review's label."""
    tokens = np.zeros(3 * len(corpus.taxonomy))
    for first, stop in corpus.chunks(1 << 24, corpus.held_out):
        cells = 3 * corpus.nodes[first:stop] + corpus.labels[first:stop] + 1
        tokens += np.bincount(cells, np.diff(corpus.starts[first : stop + 1]), len(tokens))
    _, negative, positive = tokens.reshape(-1, 3).T + 100
    return np.log(positive / negative)


def aligned_rows(rows: int, dim: int) -> Array:
    """Zeroed rows that start on cache lines. The padding stays zero, since all that is added to it is."""
    width = -(-dim // _CACHE_LINE) * _CACHE_LINE
    memory = np.zeros(rows * width + _CACHE_LINE, np.float32)
    skip = -memory.ctypes.data // 4 % _CACHE_LINE
    return memory[skip : skip + rows * width].reshape(rows, width)


def initial_weights(corpus: Corpus, plan: FitPlan) -> Weights:
    random, words, dim = np.random.default_rng(plan.seed), len(corpus.words), plan.dim
    rows = own_rows(corpus, plan)
    vectors, contexts = aligned_rows(words + len(rows.word), dim), aligned_rows(words, dim)
    direction = aligned_rows(1, dim)
    direction[0, :dim] = random.choice([-1, 1], dim) / np.sqrt(dim)
    # As in word2vec, the side that predicts starts at random and the side that is predicted at zero.
    start = (random.random((words, dim), np.float32) - 0.5) * (2 / dim)
    if plan.is_mixture:
        vectors[:words, :dim], vectors[words:, :dim] = start, start[rows.word]
    else:
        contexts[:, :dim] = start
    return Weights(vectors, contexts, direction, np.full(words, 0.5, np.float32), np.zeros((words, 2)))
