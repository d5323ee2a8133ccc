"""Subsamples reviews, cuts them into blocks and draws their negatives, all on the device."""

from typing import NamedTuple

import torch
from torch import Tensor

from connote_trainer.fit.plan import BLOCK, FitPlan
from connote_trainer.fit.state import Batch, Layout


class Shard(NamedTuple):
    """A chunk of the corpus on the device."""

    tokens: Tensor
    starts: Tensor
    nodes: Tensor
    labels: Tensor


def sample(shard: Shard, layout: Layout, plan: FitPlan, seed: int) -> Batch:
    device = shard.tokens.device
    random = torch.Generator(device).manual_seed(seed)
    kept = torch.rand(len(shard.tokens), generator=random, device=device) < layout.keep[shard.tokens]
    places = kept.nonzero()[:, 0]
    bounds = torch.searchsorted(places, shard.starts)

    sizes = (bounds.diff() + BLOCK - 1) // BLOCK
    review = torch.repeat_interleave(sizes)
    begin, number = (
        bounds[review],
        torch.arange(len(review), device=device) - (sizes.cumsum(0) - sizes)[review],
    )
    columns = (begin + BLOCK * number, begin, bounds[1:][review], shard.nodes[review], shard.labels[review])

    shape = (len(review), plan.negative_groups, plan.negatives)
    draws = torch.randint(len(layout.noise), shape, generator=random, device=device)
    return Batch(shard.tokens[places], torch.stack(columns, dim=1).int(), layout.noise[draws])
