"""Runs that share a store and a name keep their own checkpoints."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from connote.errors import InputError
from connote.store import Store
from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.loop import Interrupted
from connote_trainer.fit.state import Weights
from connote_trainer.job import Destination, run_job
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings, RunSettings

WEIGHTS = Weights(*(np.zeros(3) for _ in Weights._fields))


@pytest.mark.drill
def test_other_runs_under_the_name_leave_an_interrupted_one_to_resume(sample_file, tmp_path, monkeypatch):
    monkeypatch.setenv("CONNOTE_CACHE", str(tmp_path / "cache"))
    other = tmp_path / "other.csv"
    other.write_text("".join(sample_file.read_text().splitlines(keepends=True)[::8]))

    def run(file, dim=8, resume=False, stop=False):
        stages = []

        def progress(doing, share):
            stages.append(doing.split()[0])
            if stop and doing.startswith("Fitting") and (share or 0) > 0.2:
                os.kill(os.getpid(), signal.SIGINT)

        recipe = Recipe(fit=FitSettings(dim=dim, epochs=3))
        settings = RunSettings(device="cpu", threads=1, resume=resume, checkpoint_seconds=0)
        run_job([file], recipe, settings, Destination(Store(tmp_path / "s.db")), progress=progress)
        return stages

    with pytest.raises(Interrupted):
        run(sample_file, stop=True)
    run(other)
    with pytest.raises(InputError, match="other dim"):
        run(sample_file, dim=4, resume=True)
    run(sample_file, dim=4)
    assert "Resuming" in run(sample_file, resume=True)
    assert not list((tmp_path / "cache").glob("*/checkpoints/*"))


def test_a_run_that_ends_spares_one_that_is_saving(tmp_path):
    saving, ended = Event(), Event()

    class Slow:
        def __array__(self, dtype=None, copy=None):
            saving.set()
            ended.wait(60)
            return np.zeros(3)

    with ThreadPoolExecutor(1) as pool:
        saved = pool.submit(Checkpoint(tmp_path / "c").save, WEIGHTS._replace(vectors=Slow()), 7, {"data": 1})
        saving.wait(60)
        Checkpoint(tmp_path / "c").remove()
        ended.set()
        saved.result()
    Checkpoint(tmp_path / "c").remove()
    assert Checkpoint(tmp_path / "c").load(WEIGHTS, {"data": 1}) == 7


def test_what_nobody_will_resume_is_cleared(tmp_path):
    for name in ("mine.killed.partial", "old-1.npz", "recent-1.npz"):
        (tmp_path / name).touch()
    os.utime(tmp_path / "old-1.npz", (0, 0))
    Checkpoint(tmp_path / "mine", per_run=True).remove()
    assert [file.name for file in tmp_path.iterdir()] == ["recent-1.npz"]
