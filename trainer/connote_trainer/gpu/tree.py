"""The step of `joint` and `hierarchical`. `connote_trainer.cpu.tree` gives its objective."""

import torch
import triton
import triton.language as tl

from connote_trainer.fit import plan
from connote_trainer.fit.state import Batch, Layout, Rates, Weights
from connote_trainer.gpu.rows import (
    BLOCK,
    Tile,
    add_rows,
    load_paces,
    load_rows,
    own_blocks,
    read_block,
    sigmoid,
    tile,
)

WARPS = 4


def step(
    weights: Weights, layout: Layout, batch: Batch, rates: Rates, paces: torch.Tensor, programs: int
) -> None:
    draws = batch.negatives.shape[2]
    _step[(programs,)](
        *weights[:3],
        layout.slots,
        layout.lineages,
        layout.label_bias,
        paces,
        *batch,
        len(batch.blocks),
        *map(float, rates[:4]),
        NODES=layout.slots.shape[1],
        DEPTH=layout.lineages.shape[1],
        WIDTH=weights.vectors.shape[1],
        WINDOW=rates.window,
        SPAN=tile(plan.BLOCK + 2 * rates.window),
        DRAWS=draws,
        DRAW_TILE=tile(draws),
        num_warps=WARPS,
        num_stages=1,
    )


@triton.jit
def _offset_rows(slots: Tile, lineage: Tile, level: Tile, words: Tile, NODES: tl.constexpr) -> Tile:
    node = tl.load(lineage + level + tl.zeros_like(words))
    return tl.load(slots + words.to(tl.int64) * NODES + node, (words >= 0) & (node >= 0), -1)


@triton.jit
def _compose(
    vectors: Tile,
    slots: Tile,
    lineage: Tile,
    words: Tile,
    NODES: tl.constexpr,
    DEPTH: tl.constexpr,
    WIDTH: tl.constexpr,
) -> Tile:
    u = load_rows(vectors, words, WIDTH)
    for level in tl.static_range(DEPTH):
        u += load_rows(vectors, _offset_rows(slots, lineage, level, words, NODES), WIDTH)
    return u


@triton.jit
def _descend(
    vectors: Tile,
    slots: Tile,
    lineage: Tile,
    words: Tile,
    gradient: Tile,
    rate: Tile,
    offset_rate: Tile,
    NODES: tl.constexpr,
    DEPTH: tl.constexpr,
    WIDTH: tl.constexpr,
) -> None:
    add_rows(vectors, words, rate * gradient, WIDTH)
    for level in tl.static_range(DEPTH):
        add_rows(vectors, _offset_rows(slots, lineage, level, words, NODES), offset_rate * gradient, WIDTH)


@triton.jit(do_not_specialize=["count"])
def _step(
    vectors: Tile, contexts: Tile, direction: Tile, slots: Tile, lineages: Tile, label_bias: Tile,
    paces: Tile, stream: Tile, blocks: Tile, draws: Tile, count: Tile, rate: Tile, offset_rate: Tile,
    direction_rate: Tile, sentiment_weight: Tile, NODES: tl.constexpr, DEPTH: tl.constexpr,
    WIDTH: tl.constexpr, WINDOW: tl.constexpr, SPAN: tl.constexpr, DRAWS: tl.constexpr,
    DRAW_TILE: tl.constexpr,
) -> None:  # fmt: skip
    i, j, k, only = tl.arange(0, BLOCK), tl.arange(0, SPAN) - WINDOW, tl.arange(0, DRAW_TILE), tl.arange(0, 1)
    apart = tl.abs(i[:, None] - j[None, :])
    band = ((apart > 0) & (apart <= WINDOW)).to(tl.float32)

    start, stop = own_blocks(count)
    for block in range(start, stop):
        first, begin, end, node, label = read_block(blocks, block)
        lineage = lineages + node * DEPTH
        words = tl.load(stream + first + i, first + i < end, -1)
        around = tl.load(
            stream + first + j, (first + j >= begin) & (first + j < end) & (j < BLOCK + WINDOW), -1
        )
        negatives = tl.load(draws + block * DRAWS + k, k < DRAWS, -1)

        h = tl.dot(band, load_rows(contexts, around, WIDTH)) * (0.5 / WINDOW)
        u = _compose(vectors, slots, lineage, words, NODES, DEPTH, WIDTH)
        u_negative = _compose(vectors, slots, lineage, negatives, NODES, DEPTH, WIDTH)
        s = load_rows(direction, only, WIDTH)

        real = (words >= 0)[:, None]
        word_error = tl.where(real, 1 - sigmoid(tl.sum(u * h, 1, keep_dims=True)), 0.0)
        felt = sigmoid(tl.sum(u * s, 1, keep_dims=True) + tl.load(label_bias + node))
        label_error = tl.where(real, tl.where(label >= 0, sentiment_weight, 0.0) * (label - felt), 0.0)
        counted = real & (negatives[None, :] != words[:, None])
        negative_error = tl.where(counted, -sigmoid(tl.dot(h, tl.trans(u_negative))), 0.0)

        h_gradient = word_error * u + tl.dot(negative_error, u_negative)
        gradient = load_paces(paces, words) * (word_error * h + label_error * s)
        _descend(vectors, slots, lineage, words, gradient, rate, offset_rate, NODES, DEPTH, WIDTH)
        gradient = load_paces(paces, negatives) * tl.dot(tl.trans(negative_error), h)
        _descend(vectors, slots, lineage, negatives, gradient, rate, offset_rate, NODES, DEPTH, WIDTH)
        add_rows(
            contexts, around, rate * load_paces(paces, around) * tl.dot(tl.trans(band), h_gradient), WIDTH
        )
        if direction_rate != 0:
            add_rows(direction, only, direction_rate * tl.sum(label_error * u, 0, keep_dims=True), WIDTH)
        tl.debug_barrier()
