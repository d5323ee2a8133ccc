"""The step of `dse`."""

import math
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote_trainer.cpu.rows import add_combination, add_scaled, as_rows, dot, load, prefetch, sigmoid, store
from connote_trainer.cpu.workspace import Workspace
from connote_trainer.fit.plan import BLOCK
from connote_trainer.fit.state import BEGIN, END, FIRST, LABEL, NODE, Batch, Layout, Rates, aligned_rows

_COMMON, _OWN = range(2)
_LABEL, _NEGATIVES = range(2)
"""A position's partners are the sentiment direction, then its negatives, then its context words."""


def step(workspace: Workspace, layout: Layout, batch: Batch, rates: Rates) -> None:
    """For each block, the E-step and then one gradient step of the M-step (Shi et al., Eq. 11 to 15).

    Under its common or its domain's own vector `u`, a position with `n` context words `j` has likelihood

        Π σ(u·v[j]) · (Π σ(-u·v[k]))^n · p(label | σ(u·s))^weight

    where `k` runs over its group's negatives. Each vector's gradient is weighted by its posterior.
    """
    partners = _NEGATIVES + batch.negatives.shape[2] + 2 * rates.window
    u = as_rows(aligned_rows(2 * BLOCK, workspace.width))
    most = max(partners, 2 * BLOCK)
    terms = np.zeros(most, np.int32), np.zeros(most, np.float32)
    scratch = (u, np.zeros((BLOCK, partners), np.int32), np.zeros((BLOCK, partners, 2), np.float32), terms)
    _step(workspace.tables, workspace.p_common, workspace.posteriors, layout.slots, batch, rates, scratch)


@inline
def _own_row(slots: Array, word: int, node: int) -> int:
    """A review at the root has only the common vector."""
    return max(slots[word, node], word)


@inline
def _posterior(prior: float, chances: Array, i: int, draws: int, seen: int, label: int, weight: Any) -> Any:
    """The chance that position `i` is common. Products stand in for sums of logarithms."""
    common = own = 1.0
    for p in range(_NEGATIVES, _NEGATIVES + draws):
        common *= 1 - chances[i, p, _COMMON]
        own *= 1 - chances[i, p, _OWN]
    log_ratio = seen * math.log(common / own)
    log_ratio += weight * math.log(
        (1 - label - chances[i, _LABEL, _COMMON]) / (1 - label - chances[i, _LABEL, _OWN])
    )
    common, own = np.float64(prior), 1.0 - prior
    for p in range(_NEGATIVES + draws, _NEGATIVES + draws + seen):
        common *= chances[i, p, _COMMON]
        own *= chances[i, p, _OWN]
    return np.float32(common / (common + own * math.exp(-log_ratio)))


@inline
def _list_pull(terms: Any, count: int, errors: Array, i: int, partner: int) -> int:
    """List how position `i`'s two vectors pull at a partner. Return the new number of terms."""
    rows, weights = terms
    for side in (_COMMON, _OWN):
        rows[count + side], weights[count + side] = 2 * i + side, errors[i, partner, side]
    return count + 2


@kernel
def _step(
    tables: Any, p_common: Array, posteriors: Array, slots: Array, batch: Batch, rates: Rates, scratch: Any
) -> None:
    vectors, contexts, direction = tables
    words, blocks, negatives = batch
    u, partners, errors, terms = scratch
    rows, weights = terms
    _, groups, draws = negatives.shape
    window, one, first_context = rates.window, np.float32(1), _NEGATIVES + draws

    for block in range(len(blocks)):
        first, begin, end = blocks[block, FIRST], blocks[block, BEGIN], blocks[block, END]
        node, label, size = blocks[block, NODE], blocks[block, LABEL], min(BLOCK, end - first)
        weight = rates.sentiment_weight if label >= 0 else np.float32(0)
        coming = min(block + 1, len(blocks) - 1)

        for i in range(size):
            at, word = first + i, words[first + i]
            for k in range(draws):
                partners[i, _NEGATIVES + k] = negatives[block, i * groups // BLOCK, k]
            count = first_context
            for j in range(max(begin, at - window), min(end, at + window + 1)):
                if j != at:
                    partners[i, count] = words[j]
                    count += 1
            partners[i, _LABEL] = count  # The label needs no row, so its cell holds the number of partners.

            common, own = load(vectors, word), load(vectors, _own_row(slots, word, node))
            store(u, 2 * i + _COMMON, common)
            store(u, 2 * i + _OWN, own)
            prefetch(vectors, words[min(at + size, len(words) - 1)])
            for p in range(count):
                v = load(contexts, partners[i, p]) if p else load(direction, 0)
                errors[i, p, _COMMON], errors[i, p, _OWN] = dot(common, v), dot(own, v)

        flat = errors.reshape(-1)
        for cell in range(len(flat)):
            flat[cell] = sigmoid(flat[cell])

        for i in range(size):
            word, count, posterior = words[first + i], partners[i, _LABEL], one
            prefetch(
                vectors, _own_row(slots, words[min(first + size + i, len(words) - 1)], blocks[coming, NODE])
            )
            if slots[word, node] >= 0:
                posterior = _posterior(
                    p_common[word], errors, i, draws, count - first_context, max(label, 0), weight
                )
                posteriors[word, 0] += posterior
                posteriors[word, 1] += 1
            for p in range(count):
                target = np.float32(label if p == _LABEL else p >= first_context)
                times = (
                    weight
                    if p == _LABEL
                    else one
                    if p >= first_context
                    else np.float32(count - first_context)
                )
                errors[i, p, _COMMON] = posterior * times * (target - errors[i, p, _COMMON])
                errors[i, p, _OWN] = (one - posterior) * times * (target - errors[i, p, _OWN])

        for i in range(size):
            prefetch(contexts, words[min(first + size + window + i, len(words) - 1)])
            word, count = words[first + i], partners[i, _LABEL] - _NEGATIVES
            for side in (_COMMON, _OWN):
                row, rate = (_own_row(slots, word, node), rates.offset_rate) if side else (word, rates.rate)
                for p in range(count):
                    rows[p], weights[p] = partners[i, _NEGATIVES + p], errors[i, _NEGATIVES + p, side]
                add_combination(vectors, row, rate, contexts, terms, count)
                add_scaled(vectors, row, rate * errors[i, _LABEL, side], load(direction, 0))

        count = 0
        for i in range(size):
            count = _list_pull(terms, count, errors, i, _LABEL)
        add_combination(direction, 0, rates.direction_rate, u, terms, count)

        for group in range(groups):
            members = range(group * BLOCK // groups, min(size, (group + 1) * BLOCK // groups))
            for k in range(draws):
                prefetch(contexts, negatives[coming, group, k])
                count = 0
                for i in members:
                    count = _list_pull(terms, count, errors, i, _NEGATIVES + k)
                if count:
                    add_combination(contexts, negatives[block, group, k], rates.rate, u, terms, count)

        for j in range(max(begin, first - window), min(end, first + size + window)):
            count = 0
            for at in range(max(first, j - window), min(first + size, j + window + 1)):
                if at != j:
                    place = j - max(begin, at - window) - (j > at)
                    count = _list_pull(terms, count, errors, at - first, first_context + place)
            add_combination(contexts, words[j], rates.rate, u, terms, count)
