"""The step of `dse`."""

import math
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from trainer.cpu.rows import add_scaled, as_rows, dot, load, prefetch, sigmoid, store, zero
from trainer.fit.methods import BLOCK
from trainer.fit.state import BEGIN, END, FIRST, LABEL, NODE, Batch, Layout, Rates, Weights, aligned_rows

_COMMON, _SPECIFIC = range(2)


def step(weights: Weights, layout: Layout, batch: Batch, rates: Rates) -> None:
    """For each block, the E-step and then one gradient step of the M-step (Shi et al., Eq. 11 to 15).

    Under its common and under its domain's vector `u`, a position with `n` context words `j` has likelihood

        Π σ(u·v[j]) · (Π σ(-u·v[k]))^n · p(label | σ(u·s))^weight

    where `k` runs over its group's negatives. Each vector's gradient is weighted by its posterior.
    """
    _, groups, draws = batch.negatives.shape
    outputs, width = 1 + groups * draws + BLOCK + 2 * rates.window, weights.vectors.shape[1]
    rows = tuple(as_rows(aligned_rows(count, width)) for count in (outputs, 2 * BLOCK))
    partners = 1 + draws + 2 * rates.window
    tables = tuple(map(as_rows, weights[:3]))
    scratch = (np.empty((2, partners), np.int32), np.zeros(2 * -(-partners // 8) * 8, np.float32))
    _step(tables, weights.p_common, weights.posteriors, layout, batch, rates, rows, scratch)


@inline
def _specific_row(layout: Layout, word: int, node: int) -> int:
    """A review at the root has only the common vector."""
    row = layout.slots[word, node]
    return row if row >= 0 else word


@inline
def _posterior(prior: float, chances: Array, negatives: int, contexts: int, label: int, weight: float) -> Any:
    """`chances` holds σ under both vectors for the label, then for the negatives, then for the contexts."""
    against = seen = 1.0
    for p in range(1, 1 + negatives):
        against *= (1 - chances[2 * p + _COMMON]) / (1 - chances[2 * p + _SPECIFIC])
    for p in range(1 + negatives, 1 + negatives + contexts):
        seen *= chances[2 * p + _COMMON] / chances[2 * p + _SPECIFIC]
    felt = abs(1 - label - chances[_COMMON]) / abs(1 - label - chances[_SPECIFIC])
    log_ratio = math.log(seen * prior / (1 - prior)) + contexts * math.log(against) + weight * math.log(felt)
    return np.float32(1 / (1 + math.exp(-log_ratio)))


@kernel
def _step(
    tables: Any,
    p_common: Array,
    posteriors: Array,
    layout: Layout,
    batch: Batch,
    rates: Rates,
    rows: Any,
    scratch: Any,
) -> None:
    vectors, contexts, direction = tables
    words, blocks, negatives = batch
    v_gradient, u_gradient = rows
    partners, chances = scratch
    _, groups, draws = negatives.shape
    window, one, window_row = rates.window, np.float32(1), 1 + groups * draws

    for block in range(len(blocks)):
        first, begin, end = blocks[block, FIRST], blocks[block, BEGIN], blocks[block, END]
        node, label, size = blocks[block, NODE], blocks[block, LABEL], min(BLOCK, end - first)
        weight = rates.sentiment_weight if label >= 0 else np.float32(0)
        low, high = max(begin, first - window), min(end, first + size + window)
        coming = min(block + 1, len(blocks) - 1)

        for i in range(size):
            at, word, group = first + i, words[first + i], i * groups // BLOCK
            soon = words[min(at + 2, len(words) - 1)]
            prefetch(vectors, soon)
            prefetch(vectors, _specific_row(layout, soon, node))
            prefetch(contexts, words[min(at + window + 2, len(words) - 1)])
            for k in range(i * groups * draws // BLOCK, (i + 1) * groups * draws // BLOCK):
                prefetch(contexts, negatives[coming, k // draws, k % draws])

            # Each partner is a row of `contexts` and the row of `v_gradient` that collects for it.
            count = 1
            for k in range(draws):
                partners[0, count], partners[1, count] = negatives[block, group, k], 1 + group * draws + k
                count += 1
            for j in range(max(begin, at - window), min(end, at + window + 1)):
                if j != at:
                    partners[0, count], partners[1, count] = words[j], window_row + j - low
                    count += 1
            seen = count - 1 - draws

            specific_row = _specific_row(layout, word, node)
            common, specific = load(vectors, word), load(vectors, specific_row)
            for p in range(count):
                v = load(contexts, partners[0, p]) if p else load(direction, 0)
                chances[2 * p + _COMMON], chances[2 * p + _SPECIFIC] = dot(common, v), dot(specific, v)
            for cell in range(len(chances)):
                chances[cell] = sigmoid(chances[cell])

            posterior = one
            if specific_row != word:
                posterior = _posterior(p_common[word], chances, draws, seen, max(label, 0), weight)
                posteriors[word, 0] += posterior
                posteriors[word, 1] += 1

            for p in range(count):
                target = np.float32(label if p == 0 else p > draws)
                times = weight if p == 0 else one if p > draws else np.float32(seen)
                chances[2 * p + _COMMON] = posterior * times * (target - chances[2 * p + _COMMON])
                chances[2 * p + _SPECIFIC] = (one - posterior) * times * (target - chances[2 * p + _SPECIFIC])
                row = partners[1, p] if p else 0
                pull = load(v_gradient, row) + chances[2 * p + _COMMON] * common
                store(v_gradient, row, pull + chances[2 * p + _SPECIFIC] * specific)
            common = specific = zero(vectors)
            for p in range(count):
                v = load(contexts, partners[0, p]) if p else load(direction, 0)
                common += chances[2 * p + _COMMON] * v
                specific += chances[2 * p + _SPECIFIC] * v
            store(u_gradient, 2 * i + _COMMON, common)
            store(u_gradient, 2 * i + _SPECIFIC, specific)

        for i in range(size):
            word = words[first + i]
            add_scaled(vectors, word, rates.rate, load(u_gradient, 2 * i + _COMMON))
            add_scaled(
                vectors,
                _specific_row(layout, word, node),
                rates.offset_rate,
                load(u_gradient, 2 * i + _SPECIFIC),
            )
        add_scaled(direction, 0, rates.direction_rate, load(v_gradient, 0))
        for k in range(groups * draws):
            add_scaled(contexts, negatives[block, k // draws, k % draws], rates.rate, load(v_gradient, 1 + k))
        for j in range(low, high):
            add_scaled(contexts, words[j], rates.rate, load(v_gradient, window_row + j - low))
        for row in range(len(v_gradient)):
            store(v_gradient, row, zero(contexts))
