"""Subsamples reviews, cuts them into blocks and draws their negatives."""

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import BLOCK, FitPlan
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import BEGIN, END, FIRST, LABEL, NODE, Batch, Layout


def sample(corpus: Corpus, layout: Layout, plan: FitPlan, chunk: Chunk) -> Batch:
    reviews, starts = slice(chunk.first, chunk.stop), corpus.starts[chunk.first : chunk.stop + 1]
    words = np.empty(starts[-1] - starts[0] + 1, np.int32)
    blocks = np.empty((len(words) // BLOCK + len(starts), 5), np.int32)
    nodes, labels = corpus.nodes[reviews], corpus.labels[reviews]
    kept, used = _cut(corpus.tokens, starts, nodes, labels, layout.keep, np.uint64(chunk.seed), words, blocks)
    shape = (used, plan.negative_groups, plan.negatives)
    draws = np.random.default_rng(chunk.seed).integers(len(layout.noise), size=shape, dtype=np.uint32)
    return Batch(words[:kept], blocks[:used], layout.noise.take(draws))


@inline
def _uniform(state: np.uint64) -> np.float32:
    return np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)


@kernel
def _cut(
    tokens: Array,
    starts: Array,
    nodes: Array,
    labels: Array,
    keep: Array,
    state: np.uint64,
    words: Array,
    blocks: Array,
) -> tuple[int, int]:
    kept = used = 0
    for review in range(len(nodes)):
        begin = kept
        for at in range(starts[review], starts[review + 1]):
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            word = tokens[np.uint64(at)]
            words[np.uint64(kept)] = word
            kept += _uniform(state) < keep[np.uint32(word)]  # No branch: it could not be predicted.
        for first in range(begin, kept, BLOCK):
            blocks[used, FIRST], blocks[used, BEGIN], blocks[used, END] = first, begin, kept
            blocks[used, NODE], blocks[used, LABEL] = nodes[review], labels[review]
            used += 1
    return kept, used
