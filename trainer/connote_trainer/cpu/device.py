"""Runs chunks on plain threads that update the shared tables without locks."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from connote_trainer.corpus import Corpus
from connote_trainer.cpu import dse, tree
from connote_trainer.cpu.sampler import sample
from connote_trainer.cpu.workspace import Workspace, shares_of_change
from connote_trainer.fit.plan import BLOCK, FitPlan
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import Rates, Weights, make_layout, uses_per_block

STEPS = {"tree": tree.step, "dse": dse.step}

IN_FLIGHT = 1 << 18
"""Tokens in the hands of all threads together. With many more, their private copies drift too far apart."""
HOT_USES = 8
"""A row that a chunk changes this often is worth a private copy."""
CURVATURE = 1.0
"""Roughly, the share of the way to its optimum that one use takes a row, at a rate of 1.

Too high only slows the hot rows. Too low makes many threads diverge.
"""


class CpuDevice:
    def __init__(self, corpus: Corpus, plan: FitPlan, weights: Weights, threads: int) -> None:
        self.name = f"CPU, {threads} thread{'s' * (threads > 1)}"
        in_flight = min(IN_FLIGHT, corpus.fitted_tokens // 16)
        self.chunk_tokens = min(1 << 16, max(1 << 10, in_flight // max(threads, 2)))
        self.weights = weights
        self._corpus, self._plan, self._threads = corpus, plan, threads
        self._layout = make_layout(corpus, plan)
        blocks = self.chunk_tokens * np.average(self._layout.keep, weights=corpus.counts) / BLOCK
        uses = blocks * uses_per_block(corpus, plan, self._layout)
        self._hot_uses = uses[: (uses >= HOT_USES).sum() if threads > 1 else 0]
        self._merging = threading.Lock()

    def train(self, chunks: Sequence[Chunk], stop: threading.Event) -> int:
        waiting = iter(chunks)

        def work() -> int:
            done, workspace = 0, Workspace(self.weights, len(self._hot_uses))
            while not stop.is_set() and (chunk := next(waiting, None)):
                self._train_chunk(workspace, chunk)
                done += 1
            with self._merging:
                self.weights.posteriors[:] += workspace.posteriors
            return done

        with ThreadPoolExecutor(self._threads) as pool:
            return sum(worker.result() for worker in [pool.submit(work) for _ in range(self._threads)])

    def _train_chunk(self, workspace: Workspace, chunk: Chunk) -> None:
        batch, rates = (
            sample(self._corpus, self._layout, self._plan, chunk),
            Rates.of(self._plan, chunk.rate),
        )
        if len(batch.blocks):
            STEPS[self._plan.step](workspace, self._layout, batch, rates)
        pulls = self._hot_uses * rates.rate, np.array([len(batch.words) * rates.direction_rate])
        workspace.merge(*(shares_of_change(CURVATURE * pull, self._threads) for pull in pulls))

    def fetch(self) -> Weights:
        return self.weights
