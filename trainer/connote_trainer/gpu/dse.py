"""The step of `dse`. `connote_trainer.cpu.dse` gives its objective."""

import torch
import triton
import triton.language as tl

from connote_trainer.fit import plan
from connote_trainer.fit.state import Batch, Layout, Rates, Weights
from connote_trainer.gpu.rows import (
    BLOCK,
    Tile,
    add_columns,
    load_columns,
    load_paces,
    own_blocks,
    read_block,
    sigmoid,
    tile,
)

WARPS = 8
SLICE_CELLS = 4096
"""Products pass through shared memory, so the partners' rows are taken this many numbers at a time."""


def step(
    weights: Weights, layout: Layout, batch: Batch, rates: Rates, paces: torch.Tensor, programs: int
) -> None:
    _, groups, draws = batch.negatives.shape
    width, partners = weights.vectors.shape[1], tile(plan.BLOCK + 2 * rates.window + groups * draws)
    _step[(programs,)](
        *weights,
        layout.slots,
        paces,
        *batch,
        len(batch.blocks),
        *map(float, rates[:4]),
        NODES=layout.slots.shape[1],
        WIDTH=width,
        WINDOW=rates.window,
        GROUPS=groups,
        DRAWS=draws,
        PARTNERS=partners,
        SLICE=tile(min(width, SLICE_CELLS // partners)),
        num_warps=WARPS,
        num_stages=1,
    )


@triton.jit
def _load_slice(
    vectors: Tile, contexts: Tile, direction: Tile, words: Tile, own: Tile, partners: Tile, columns: Tile,
    WIDTH: tl.constexpr,
) -> tuple[Tile, Tile, Tile, Tile]:  # fmt: skip
    return (
        load_columns(vectors, words, columns, WIDTH),
        load_columns(vectors, own, columns, WIDTH),
        load_columns(contexts, partners, columns, WIDTH),
        load_columns(direction, tl.arange(0, 1), columns, WIDTH),
    )


@triton.jit
def _fit_of(
    scores: Tile, feeling: Tile, times: Tile, targets: Tile, weight: Tile, label: Tile
) -> tuple[Tile, Tile, Tile]:
    """Return each position's log-likelihood, and the errors of its partners and its label."""
    chances, felt = sigmoid(scores), sigmoid(feeling)
    likelihood = tl.sum(times * tl.log(tl.abs(1 - targets - chances)), 1, keep_dims=True)
    return (
        likelihood + weight * tl.log(tl.abs(1 - label - felt)),
        times * (targets - chances),
        weight * (label - felt),
    )


@triton.jit(do_not_specialize=["count"])
def _step(
    vectors: Tile, contexts: Tile, direction: Tile, p_common: Tile, posteriors: Tile, slots: Tile,
    paces: Tile, stream: Tile, blocks: Tile, draws: Tile, count: Tile, rate: Tile, offset_rate: Tile,
    direction_rate: Tile, sentiment_weight: Tile, NODES: tl.constexpr, WIDTH: tl.constexpr,
    WINDOW: tl.constexpr, GROUPS: tl.constexpr, DRAWS: tl.constexpr, PARTNERS: tl.constexpr,
    SLICE: tl.constexpr,
) -> None:  # fmt: skip
    # One tile holds all of a block's partners: the words `j` of its windows, then its negatives `k`.
    i, j, only = tl.arange(0, BLOCK), tl.arange(0, PARTNERS) - WINDOW, tl.arange(0, 1)
    k = j - (BLOCK + WINDOW)
    apart = tl.abs(i[:, None] - j[None, :])
    in_window = (apart > 0) & (apart <= WINDOW)
    in_group = (k >= 0)[None, :] & ((k // DRAWS)[None, :] == (i * GROUPS // BLOCK)[:, None])
    targets = (k < 0).to(tl.float32)[None, :]

    start, stop = own_blocks(count)
    for block in range(start, stop):
        first, begin, end, node, label = read_block(blocks, block)
        words = tl.load(stream + first + i, first + i < end, -1)
        own = tl.load(slots + words.to(tl.int64) * NODES + node, words >= 0, -1)
        around = tl.load(stream + first + j, (first + j >= begin) & (first + j < end) & (k < 0), -1)
        negatives = tl.load(draws + block * (GROUPS * DRAWS) + k, (k >= 0) & (k < GROUPS * DRAWS), -1)
        partners = tl.maximum(around, negatives)

        real = (words >= 0)[:, None]
        seen = (in_window & real & (around >= 0)[None, :]).to(tl.float32)
        times = tl.where(in_group, tl.sum(seen, 1, keep_dims=True), seen)
        weight = tl.where(real, tl.where(label >= 0, sentiment_weight, 0.0), 0.0)

        common_scores, common_feeling = tl.zeros_like(times), tl.zeros_like(weight)
        own_scores, own_feeling = tl.zeros_like(times), tl.zeros_like(weight)
        for column in range(0, WIDTH, SLICE):
            columns = column + tl.arange(0, SLICE)
            common, specific, v, s = _load_slice(
                vectors, contexts, direction, words, own, partners, columns, WIDTH
            )
            common_scores = tl.dot(common, tl.trans(v), common_scores)
            own_scores = tl.dot(specific, tl.trans(v), own_scores)
            common_feeling += tl.sum(common * s, 1, keep_dims=True)
            own_feeling += tl.sum(specific * s, 1, keep_dims=True)
        liked = tl.maximum(label, 0)
        common_fit, common_errors, common_label = _fit_of(
            common_scores, common_feeling, times, targets, weight, liked
        )
        own_fit, own_errors, own_label = _fit_of(own_scores, own_feeling, times, targets, weight, liked)

        has_own = (own >= 0)[:, None]
        prior = tl.load(p_common + words[:, None], has_own, 0.5)
        posterior = tl.where(has_own, tl.sigmoid(tl.log(prior / (1 - prior)) + common_fit - own_fit), 1.0)
        tl.atomic_add(posteriors + 2 * words[:, None], posterior.to(tl.float64), has_own, sem="relaxed")
        tl.atomic_add(posteriors + 2 * words[:, None] + 1, 1.0, has_own, sem="relaxed")

        common_errors, common_label = posterior * common_errors, posterior * common_label
        own_errors, own_label = (1 - posterior) * own_errors, (1 - posterior) * own_label
        pace, partner_pace = load_paces(paces, words), load_paces(paces, partners)
        # A slice's gradient reads only that slice, so the earlier slices' changes do not reach it.
        for column in range(0, WIDTH, SLICE):
            columns = column + tl.arange(0, SLICE)
            common, specific, v, s = _load_slice(
                vectors, contexts, direction, words, own, partners, columns, WIDTH
            )
            common_gradient = tl.dot(common_errors, v) + common_label * s
            own_gradient = tl.dot(own_errors, v) + own_label * s
            v_gradient = tl.dot(tl.trans(own_errors), specific, tl.dot(tl.trans(common_errors), common))
            s_gradient = tl.sum(common_label * common + own_label * specific, 0, keep_dims=True)
            add_columns(vectors, words, columns, rate * pace * common_gradient, WIDTH)
            add_columns(vectors, own, columns, offset_rate * pace * own_gradient, WIDTH)
            add_columns(contexts, partners, columns, rate * partner_pace * v_gradient, WIDTH)
            add_columns(direction, only, columns, direction_rate * s_gradient, WIDTH)
        tl.debug_barrier()
