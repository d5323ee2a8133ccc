"""Runs chunks on plain threads that update the shared tables without locks."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from trainer.corpus import Corpus
from trainer.cpu import dse, tree
from trainer.cpu.sampler import sample
from trainer.fit.methods import Method
from trainer.fit.schedule import Chunk
from trainer.fit.state import Rates, Weights, make_layout

STEPS = {"tree": tree.step, "dse": dse.step}


class CpuDevice:
    def __init__(self, corpus: Corpus, method: Method, weights: Weights, threads: int) -> None:
        self.name = f"CPU, {threads} thread{'s' * (threads > 1)}"
        self.chunk_tokens = min(1 << 16, max(1 << 10, corpus.fitted_tokens // 32))
        self.weights = weights
        self._corpus, self._method, self._threads = corpus, method, threads
        self._layout = make_layout(corpus, method)

    def train(self, chunks: Sequence[Chunk], stop: threading.Event) -> int:
        waiting = iter(chunks)

        def work() -> int:
            done = 0
            while not stop.is_set() and (chunk := next(waiting, None)):
                batch = sample(self._corpus, self._layout, self._method, chunk)
                if len(batch.blocks):
                    STEPS[self._method.step](
                        self.weights, self._layout, batch, Rates.of(self._method, chunk.rate)
                    )
                done += 1
            return done

        with ThreadPoolExecutor(self._threads) as pool:
            return sum(worker.result() for worker in [pool.submit(work) for _ in range(self._threads)])

    def fetch(self) -> Weights:
        return self.weights
