"""One contract for both devices. Without a GPU, the Triton kernels run under the interpreter."""

import numpy as np
import pytest
import torch

from connote_trainer.cpu import sampler
from connote_trainer.fit.plan import BLOCK
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import Batch, Layout, make_layout
from connote_trainer.methods import choose_plan
from connote_trainer.settings import FitSettings
from tests.fit.reference import CASES, run_in_triton, run_on_cpu, step_error

WHERE = "cuda" if torch.cuda.is_available() else "cpu"


@pytest.mark.parametrize("case", CASES, ids=str)
def test_numba_step_matches_the_reference(case):
    assert step_error(run_on_cpu, *case) < 2e-4


@pytest.mark.parametrize("case", CASES, ids=str)
def test_triton_step_matches_the_reference(case):
    # A GPU multiplies in tf32.
    assert step_error(run_in_triton, *case) < (1e-2 if WHERE == "cuda" else 2e-4)


def sample_with_numba(corpus, layout, plan, seed):
    return sampler.sample(corpus, layout, plan, Chunk(0, len(corpus), seed))


def sample_with_torch(corpus, layout, plan, seed):
    from connote_trainer.gpu.sampler import Shard, sample

    def upload(arrays):
        return (torch.tensor(array, device=WHERE) for array in arrays)

    shard = Shard(*upload([corpus.tokens, corpus.starts, corpus.nodes, corpus.labels]))
    return Batch(*(part.cpu().numpy() for part in sample(shard, Layout(*upload(layout)), plan, seed)))


@pytest.mark.parametrize("sample", [sample_with_numba, sample_with_torch])
class TestSampler:
    def test_blocks_cover_each_review_once(self, sample, sample_corpus):
        corpus, plan = sample_corpus, choose_plan(FitSettings(subsample=0), 1)
        batch = sample(corpus, make_layout(corpus, plan), plan, 1)
        reviews = zip(corpus.starts[:-1], corpus.starts[1:], corpus.nodes, corpus.labels, strict=True)
        expected = [(first, *review) for review in reviews for first in range(review[0], review[1], BLOCK)]
        assert np.array_equal(batch.words, corpus.tokens)
        assert np.array_equal(batch.blocks, expected)

    def test_words_and_negatives_come_at_their_rates(self, sample, sample_corpus):
        corpus, plan = sample_corpus, choose_plan(FitSettings(subsample=1e-3), 1)
        batch = sample(corpus, make_layout(corpus, plan), plan, 1)
        share = corpus.counts / corpus.counts.sum()
        kept = corpus.counts * np.minimum(1, np.sqrt(1e-3 / share) + 1e-3 / share)
        drawn = batch.negatives.size * share**0.75 / (share**0.75).sum()
        for words, expected in ((batch.words, kept), (batch.negatives.ravel(), drawn)):
            found = np.bincount(words, minlength=len(share))
            assert (np.abs(found - expected) < 5 * np.sqrt(expected) + 0.1 * expected + 10).all()

    def test_the_seed_decides_the_sample(self, sample, sample_corpus):
        plan = choose_plan(FitSettings(), sample_corpus.fitted_tokens)
        layout = make_layout(sample_corpus, plan)
        first, again, other = (sample(sample_corpus, layout, plan, seed).words for seed in (1, 1, 2))
        assert np.array_equal(first, again)
        assert not np.array_equal(first, other)
