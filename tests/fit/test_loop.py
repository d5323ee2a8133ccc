import itertools
import os
import signal
from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.training.quality import likelihood
from connote.errors import InputError, TrainingFailed
from connote.methods import vectors_of
from connote.tables import unit_length
from connote_trainer.cpu.device import CpuDevice
from connote_trainer.cpu.workspace import Workspace
from connote_trainer.fit import loop
from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.device import choose_device
from connote_trainer.fit.loop import Interrupted, Run, fit
from connote_trainer.fit.state import initial_weights
from connote_trainer.methods import TRAININGS, choose_plan, fitted_tables
from connote_trainer.pipeline import learn
from connote_trainer.settings import FitSettings
from tests.refusals import refused

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def method_for(corpus, name="joint", **settings):
    return choose_plan(FitSettings(name, **{"epochs": 6, **settings}), corpus.fitted_tokens)


def synonyms_found(tables):
    """How often two words that the sample uses in one place are nearer than two others. Chance is 0.5."""
    groups = [
        *("excellent wonderful fantastic", "terrible awful horrible", "friend colleague neighbour"),
        *("first second third", "novel book paperback", "film movie thriller"),
    ]
    words = np.array([tables.words.index(word) for group in groups for word in group.split()])
    vectors = unit_length(vectors_of(tables).at(0, words))
    one, other = np.triu_indices(len(words), 1)
    cosines, alike = (vectors @ vectors.T)[one, other], one // 3 == other // 3
    return np.mean(cosines[alike, None] > cosines[~alike])


def same(one, other):
    return all(np.array_equal(*tables) for tables in zip(one, other, strict=True))


@pytest.mark.parametrize("name", TRAININGS)
@pytest.mark.parametrize(
    "run", [Run(threads=4), pytest.param(Run("cuda"), marks=needs_gpu)], ids=["threads", "cuda"]
)
def test_concurrent_fits_are_as_good_as_one_thread(sample_corpus, name, run):
    plan = method_for(sample_corpus, name, epochs=None)
    fits = (
        initial_weights(sample_corpus, plan),
        fit(sample_corpus, plan, Run()),
        fit(sample_corpus, plan, run),
    )
    untrained, alone, together = (fitted_tables(sample_corpus, plan, weights) for weights in fits)
    assert likelihood(sample_corpus, alone) > likelihood(sample_corpus, untrained)
    assert likelihood(sample_corpus, together) > 1.05 * likelihood(sample_corpus, alone)
    assert synonyms_found(untrained) < 0.7 < synonyms_found(together)


@pytest.mark.parametrize("name", TRAININGS)
def test_many_cores_fit_as_well_as_one(sample_corpus, name, monkeypatch):
    """Workspaces take turns, so each one's copies are as stale as on a machine with that many cores."""

    def take_turns(device, chunks, _):
        workspaces = [Workspace(device.weights, len(device._hot_uses)) for _ in range(32)]
        for workspace, chunk in zip(itertools.cycle(workspaces), chunks):
            device._train_chunk(workspace, chunk)
        device.weights.posteriors[:] += sum(workspace.posteriors for workspace in workspaces)
        return len(chunks)

    plan = method_for(sample_corpus, name, epochs=None)
    alone = fitted_tables(sample_corpus, plan, fit(sample_corpus, plan, Run()))
    monkeypatch.setattr(CpuDevice, "train", take_turns)
    together = fitted_tables(sample_corpus, plan, fit(sample_corpus, plan, Run(threads=32)))
    assert likelihood(sample_corpus, together) > 1.05 * likelihood(sample_corpus, alone)


@pytest.mark.parametrize("name", TRAININGS)
def test_the_loop_drives_the_triton_kernels(sample_corpus, name, monkeypatch):
    """On a few reviews, since the interpreter is slow."""
    from connote_trainer.gpu.device import GpuDevice

    where = "cuda" if torch.cuda.is_available() else "cpu"
    monkeypatch.setattr(loop, "open_device", lambda _, *arguments: GpuDevice(*arguments[:3], where))
    corpus = replace(sample_corpus, held_out=len(sample_corpus) - 12)
    plan = method_for(corpus, name, epochs=2, dim=16, subsample=0)
    before, after = initial_weights(corpus, plan), fit(corpus, plan, Run())
    used = np.unique(corpus.tokens[corpus.starts[corpus.held_out] :])
    assert (before.vectors[used] != after.vectors[used]).any(axis=1).all()
    assert (after.p_common[used] != 0.5).any() == (name == "dse")


@pytest.mark.parametrize("name", ["joint", "dse"])
def test_one_thread_repeats_bit_for_bit_and_resumes_exactly(sample_corpus, name, tmp_path):
    plan, checkpoint = method_for(sample_corpus, name), Checkpoint(tmp_path / "checkpoint")

    def interrupt(_, share):
        if share > 0.4:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(Interrupted):
        fit(sample_corpus, plan, Run(checkpoint=checkpoint, progress=interrupt))
    shares = []
    run = Run(checkpoint=replace(checkpoint, resume=True), progress=lambda _, share: shares.append(share))
    resumed = fit(sample_corpus, plan, run)
    assert shares[0] > 0.4
    assert same(resumed, fit(sample_corpus, plan, Run()))
    assert not same(resumed, fit(sample_corpus, replace(plan, seed=1), Run()))


def test_a_checkpoint_of_another_run_is_refused(sample_corpus, tmp_path):
    plan, checkpoint = method_for(sample_corpus, epochs=1), Checkpoint(tmp_path / "checkpoint", seconds=0)
    fit(sample_corpus, plan, Run(checkpoint=checkpoint))
    run = Run(checkpoint=replace(checkpoint, resume=True))
    with pytest.raises(InputError, match="other window"):
        fit(sample_corpus, replace(plan, window=plan.window + 1), run)
    with pytest.raises(InputError, match="other data"):
        fit(replace(sample_corpus, checksum="0"), plan, run)
    checkpoint.path.write_bytes(checkpoint.path.read_bytes()[:1000])
    with pytest.raises(InputError, match="Cannot read the checkpoint"):
        fit(sample_corpus, plan, run)


@pytest.mark.parametrize("name", TRAININGS)
def test_a_fit_that_diverges_fails(sample_corpus, name):
    with pytest.raises(TrainingFailed, match="diverged"):
        fit(sample_corpus, method_for(sample_corpus, name, learning_rate=20), Run())


@pytest.mark.parametrize("settings", [{"dim": 0}, {"sigma": float("nan")}, {"window": 1000}, {"epochs": -1}])
def test_settings_out_of_range_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        choose_plan(FitSettings(**settings), 1000)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_without_a_gpu_auto_is_the_cpu_and_cuda_is_an_error():
    assert choose_device("auto", choose_plan(FitSettings(), 0)) == "cpu"
    with refused("--device cuda needs"):
        choose_device("cuda", choose_plan(FitSettings(), 0))


def test_auto_fits_a_small_corpus_on_the_cpu(sample_file):
    assert learn([sample_file], run=Run("cuda", least_gpu_tokens=1_000_000)).device == "cpu"
