"""The step of `joint` and `hierarchical`."""

from typing import Any

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote_trainer.cpu.rows import add_scaled, as_rows, dot, load, prefetch, sigmoid, store, zero
from connote_trainer.cpu.workspace import Workspace
from connote_trainer.fit.plan import BLOCK
from connote_trainer.fit.state import BEGIN, END, FIRST, LABEL, NODE, Batch, Layout, Rates, aligned_rows

_WORD, _LABEL, _NEGATIVES = range(3)
"""The rows of a block's scores."""


def step(workspace: Workspace, layout: Layout, batch: Batch, rates: Rates) -> None:
    """For each block, one step up the gradient of the sum over its positions `i` of

        log σ(u[i]·h[i]) + Σ log σ(-u[k]·h[i]) + weight · log p(label | σ(u[i]·s + bias))

    `u` is a word's vector at the review's node, `h[i]` is the sum of the context vectors around `i` over
    twice the window, and `k` runs over the block's negatives. Context vectors learn `2 · window` times
    as fast, as in word2vec's CBOW.
    """
    negatives = np.ascontiguousarray(batch.negatives[:, 0])
    targets, width = BLOCK + negatives.shape[1], workspace.width
    scratch = tuple(as_rows(aligned_rows(rows, width)) for rows in (targets, BLOCK, BLOCK))
    paths = np.empty((2, targets, 2 + layout.lineages.shape[1]), np.int32)
    scores = np.zeros((_NEGATIVES + negatives.shape[1], BLOCK), np.float32)
    _step(workspace.tables, layout, batch.words, batch.blocks, negatives, rates, scratch, paths, scores)


@inline
def _find_path(
    slots: Array, lineages: Array, word: int, node: int, paths: Array, side: int, target: int
) -> None:
    """List the rows that add up to the word's vector at the node, ending with -1."""
    paths[side, target, 0] = word
    length = 1
    for level in range(lineages.shape[1]):
        row = slots[word, lineages[node, level]] if lineages[node, level] >= 0 else -1
        paths[side, target, length] = row
        length += row >= 0
    paths[side, target, length] = -1


@inline
def _prefetch(vectors: Array, paths: Array, side: int, target: int) -> None:
    level = 0
    while paths[side, target, level] >= 0:
        prefetch(vectors, paths[side, target, level])
        level += 1


@inline
def _compose(vectors: Array, paths: Array, side: int, target: int) -> Any:
    vector, level = load(vectors, paths[side, target, 0]), 1
    while paths[side, target, level] >= 0:
        vector += load(vectors, paths[side, target, level])
        level += 1
    return vector


@inline
def _descend(vectors: Array, paths: Array, side: int, target: int, gradient: Any, rates: Rates) -> None:
    add_scaled(vectors, paths[side, target, 0], rates.rate, gradient)
    level = 1
    while paths[side, target, level] >= 0:
        add_scaled(vectors, paths[side, target, level], rates.offset_rate, gradient)
        level += 1


@kernel
def _step(
    tables: Any,
    layout: Layout,
    words: Array,
    blocks: Array,
    negatives: Array,
    rates: Rates,
    scratch: Any,
    paths: Array,
    errors: Array,
) -> None:
    vectors, contexts, direction = tables
    u, h, h_gradient = scratch
    slots, lineages = layout.slots, layout.lineages
    window, draws = rates.window, negatives.shape[1]
    scale, one = np.float32(0.5 / window), np.float32(1)

    for block in range(-1, len(blocks)):
        # Look up the next block's rows now, so that they can arrive while this one is computed.
        side, coming = block & 1, min(block + 1, len(blocks) - 1)
        next_first, next_end = blocks[coming, FIRST], blocks[coming, END]
        for target in range(BLOCK + draws):
            word = (
                words[min(next_first + target, next_end - 1)]
                if target < BLOCK
                else negatives[coming, target - BLOCK]
            )
            _find_path(slots, lineages, word, blocks[coming, NODE], paths, 1 - side, target)
        if block < 0:
            continue

        first, begin, end = blocks[block, FIRST], blocks[block, BEGIN], blocks[block, END]
        size, label, s = min(BLOCK, end - first), blocks[block, LABEL], load(direction, 0)
        for k in range(draws):
            store(u, BLOCK + k, _compose(vectors, paths, side, BLOCK + k))

        around = zero(contexts)
        for at in range(max(begin, first - window), min(end, first + window)):
            around += load(contexts, words[at])
        for i in range(size):
            at = first + i
            if at + window < end:
                around += load(contexts, words[at + window])
            store(h, i, scale * (around - load(contexts, words[at])))
            if at - window >= begin:
                around -= load(contexts, words[at - window])

        for i in range(size):
            _prefetch(vectors, paths, 1 - side, i)
            context, vector = load(h, i), _compose(vectors, paths, side, i)
            store(u, i, vector)
            errors[_WORD, i] = dot(vector, context)
            errors[_LABEL, i] = dot(vector, s) + layout.label_bias[blocks[block, NODE]]
            for k in range(draws):
                errors[_NEGATIVES + k, i] = dot(load(u, BLOCK + k), context)

        flat = errors.reshape(-1)
        for cell in range(len(flat)):
            flat[cell] = -sigmoid(flat[cell])
        weight = rates.sentiment_weight if label >= 0 else np.float32(0)

        s_gradient = zero(direction)
        for i in range(size):
            prefetch(contexts, words[min(first + size + window + i, len(words) - 1)])
            word_error, label_error = one + errors[_WORD, i], weight * (np.float32(label) + errors[_LABEL, i])
            gradient = word_error * load(u, i)
            for k in range(draws):
                if negatives[block, k] == words[first + i]:
                    errors[_NEGATIVES + k, i] = 0
                gradient += errors[_NEGATIVES + k, i] * load(u, BLOCK + k)
            store(h_gradient, i, gradient)
            s_gradient += label_error * load(u, i)
            _descend(vectors, paths, side, i, word_error * load(h, i) + label_error * s, rates)
        for k in range(draws):
            _prefetch(vectors, paths, 1 - side, BLOCK + k)
            gradient = zero(vectors)
            for i in range(size):
                gradient += errors[_NEGATIVES + k, i] * load(h, i)
            _descend(vectors, paths, side, BLOCK + k, gradient, rates)
        if rates.direction_rate:
            add_scaled(direction, 0, rates.direction_rate, s_gradient)

        around = zero(contexts)
        for i in range(-window, size + window):
            if i + window < size:
                around += load(h_gradient, i + window)
            if begin <= first + i < end:
                gradient = around - load(h_gradient, i) if 0 <= i < size else around
                add_scaled(contexts, words[first + i], rates.rate, gradient)
            if i - window >= 0:
                around -= load(h_gradient, i - window)
