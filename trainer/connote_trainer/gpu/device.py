"""Runs chunks on a GPU, where hundreds of programs add to the shared tables at once."""

import threading
from collections.abc import Sequence

import numpy as np
import torch
from triton.runtime.errors import OutOfResources

from connote.arrays import Array
from connote.errors import InputError
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import Layout, Rates, Weights, make_layout, uses_per_block
from connote_trainer.gpu import dse, tree
from connote_trainer.gpu.sampler import Shard, sample

STEPS = {"tree": tree.step, "dse": dse.step}

MOST_PROGRAMS = 264
WORDS_PER_PROGRAM = 64
"""A small vocabulary gets few programs, since they would all be working on the same rows."""
CROWD = 32.0
"""A row that more programs than this are changing at once learns more slowly in proportion."""
MOST_PULL = 0.96
"""The crowd times the learning rate. At a high rate, a smaller crowd already overshoots."""


class GpuDevice:
    def __init__(self, corpus: Corpus, plan: FitPlan, weights: Weights, where: str = "cuda") -> None:
        self.name = torch.cuda.get_device_name() if where == "cuda" else "the Triton interpreter"
        self.chunk_tokens = min(1 << 22, max(1 << 10, corpus.fitted_tokens // 8))
        self._corpus, self._plan, self._where = corpus, plan, where
        layout = make_layout(corpus, plan)
        self.weights, self._layout = Weights(*map(self._upload, weights)), Layout(*map(self._upload, layout))
        self._programs = min(MOST_PROGRAMS, max(1, len(corpus.words) // WORDS_PER_PROGRAM))
        # Programs that read a row together all step from the same point, and their sum would overshoot.
        crowds = self._programs * uses_per_block(corpus, plan, layout)
        crowd = min(CROWD, MOST_PULL / plan.learning_rate)
        self._paces = self._upload((crowd / np.maximum(crowds, crowd)).astype(np.float32))
        self._shards: dict[int, Shard] = {}
        # Shards stay on the device while they fit in half of what is free. The rest are copied when needed.
        self._room = torch.cuda.mem_get_info()[0] // 2 if where == "cuda" else 0

    def train(self, chunks: Sequence[Chunk], stop: threading.Event) -> int:
        for done, chunk in enumerate(chunks):
            if stop.is_set():
                return done
            batch = sample(self._shard(chunk), self._layout, self._plan, chunk.seed)
            rates = Rates.of(self._plan, chunk.rate)
            # Every program changes the sentiment direction.
            rates = rates._replace(
                direction_rate=rates.direction_rate * np.float32(min(1, CROWD / self._programs))
            )
            try:
                STEPS[self._plan.step](self.weights, self._layout, batch, rates, self._paces, self._programs)
            except OutOfResources as error:
                message = "Too large for the GPU kernel. Lower --dim or --negatives, or use --device cpu."
                raise InputError(message) from error
        return len(chunks)

    def fetch(self) -> Weights:
        return Weights(*(table.cpu().numpy() for table in self.weights))

    def _shard(self, chunk: Chunk) -> Shard:
        if chunk.first in self._shards:
            return self._shards[chunk.first]
        corpus, reviews = self._corpus, slice(chunk.first, chunk.stop)
        starts = corpus.starts[chunk.first : chunk.stop + 1]
        parts = (
            corpus.tokens[starts[0] : starts[-1]],
            starts - starts[0],
            corpus.nodes[reviews],
            corpus.labels[reviews],
        )
        shard = Shard(*map(self._upload, parts))
        self._room -= sum(part.nbytes for part in shard)
        if self._room > 0:
            self._shards[chunk.first] = shard
        return shard

    def _upload(self, array: Array) -> torch.Tensor:
        return torch.tensor(array, device=self._where)
