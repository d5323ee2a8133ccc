"""The step of `dse`. `trainer.cpu.dse` gives its objective."""

import torch
import triton
import triton.language as tl

from trainer.fit import methods
from trainer.fit.state import Batch, Layout, Rates, Weights
from trainer.gpu.rows import (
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

WARPS = 8


def step(
    weights: Weights, layout: Layout, batch: Batch, rates: Rates, paces: torch.Tensor, programs: int
) -> None:
    _, groups, draws = batch.negatives.shape
    _step[(programs,)](
        *weights,
        layout.slots,
        paces,
        *batch,
        len(batch.blocks),
        *map(float, rates[:4]),
        NODES=layout.slots.shape[1],
        WIDTH=weights.vectors.shape[1],
        WINDOW=rates.window,
        GROUPS=groups,
        DRAWS=draws,
        PARTNERS=tile(methods.BLOCK + 2 * rates.window + groups * draws),
        num_warps=WARPS,
        num_stages=1,
    )


@triton.jit
def _fit_of(
    u: Tile, v: Tile, s: Tile, times: Tile, targets: Tile, weight: Tile, label: Tile
) -> tuple[Tile, Tile, Tile]:
    """Return each position's log-likelihood under `u`, and the errors of its partners and its label."""
    chances = sigmoid(tl.dot(u, tl.trans(v)))
    felt = sigmoid(tl.sum(u * s, 1, keep_dims=True))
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

        v, s = load_rows(contexts, partners, WIDTH), load_rows(direction, only, WIDTH)
        common, specific = load_rows(vectors, words, WIDTH), load_rows(vectors, own, WIDTH)
        common_fit, common_errors, common_label = _fit_of(
            common, v, s, times, targets, weight, tl.maximum(label, 0)
        )
        own_fit, own_errors, own_label = _fit_of(specific, v, s, times, targets, weight, tl.maximum(label, 0))

        has_own = (own >= 0)[:, None]
        prior = tl.load(p_common + words[:, None], has_own, 0.5)
        posterior = tl.where(has_own, tl.sigmoid(tl.log(prior / (1 - prior)) + common_fit - own_fit), 1.0)
        tl.atomic_add(posteriors + 2 * words[:, None], posterior.to(tl.float64), has_own, sem="relaxed")
        tl.atomic_add(posteriors + 2 * words[:, None] + 1, 1.0, has_own, sem="relaxed")

        common_errors, common_label = posterior * common_errors, posterior * common_label
        own_errors, own_label = (1 - posterior) * own_errors, (1 - posterior) * own_label
        pace = load_paces(paces, words)
        add_rows(vectors, words, rate * pace * (tl.dot(common_errors, v) + common_label * s), WIDTH)
        add_rows(vectors, own, offset_rate * pace * (tl.dot(own_errors, v) + own_label * s), WIDTH)
        v_gradient = tl.dot(tl.trans(own_errors), specific, tl.dot(tl.trans(common_errors), common))
        add_rows(contexts, partners, rate * load_paces(paces, partners) * v_gradient, WIDTH)
        s_gradient = tl.sum(common_label * common + own_label * specific, 0, keep_dims=True)
        add_rows(direction, only, direction_rate * s_gradient, WIDTH)
        tl.debug_barrier()
