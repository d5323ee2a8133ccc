"""The order of work. It follows from the seed alone, so a fit can resume at any chunk."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan

_FINAL_RATE = 1e-3


@dataclass(frozen=True)
class Chunk:
    """A run of reviews, with the seed for its sampling and its learning rate."""

    first: int
    stop: int
    seed: int
    rate: float = 0.0


@dataclass(frozen=True)
class Round:
    """The chunks between two visits of the loop to the whole tables."""

    chunks: list[Chunk]
    tokens: int
    ends_epoch: bool


def rounds(corpus: Corpus, plan: FitPlan, chunk_tokens: int, round_chunks: int) -> Iterator[Round]:
    """The corpus is already shuffled, so an epoch only reorders its chunks. The rate falls linearly."""
    spans = list(corpus.chunks(chunk_tokens, corpus.held_out))
    total = plan.epochs * len(spans)
    for epoch in range(plan.epochs):
        random = np.random.default_rng([plan.seed, epoch])
        seeds = random.integers(2**62, size=len(spans)).tolist()
        chunks = []
        for place, span in enumerate(random.permutation(len(spans))):
            first, stop = spans[span]
            left = max(1 - (epoch * len(spans) + place) / total, _FINAL_RATE)
            chunks.append(Chunk(first, stop, seeds[place], plan.learning_rate * left))
        count = -(-len(chunks) // round_chunks)
        for number in range(count):
            part = chunks[number * len(chunks) // count : (number + 1) * len(chunks) // count]
            tokens = sum(int(corpus.starts[chunk.stop] - corpus.starts[chunk.first]) for chunk in part)
            yield Round(part, tokens, number == count - 1)
