"""Which GPUs the kernels fit, and what happens on one that cannot run them."""

import json
import os
import re
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
import torch
from triton.runtime.errors import OutOfResources

from connote.errors import InputError
from connote.store import Store
from connote_trainer.fit import device
from connote_trainer.gpu import trial
from connote_trainer.job import Destination, run_job
from connote_trainer.methods import TRAININGS, choose_plan
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings, RunSettings

ROOT = Path(__file__).parents[2]

# Bytes that one program may have, by compute capability, from the CUDA programming guide.
SHARED_MEMORY = {75: 65_536, 80: 166_912, 86: 101_376, 89: 101_376, 90: 232_448}


@pytest.mark.drill
@pytest.mark.parametrize("capability", SHARED_MEMORY)
def test_the_kernels_compile_and_fit_in_shared_memory(capability):
    settings = [{"method": name} for name in TRAININGS]
    if capability == min(SHARED_MEMORY):
        settings.append({"method": "dse", "dim": 512, "window": 24, "negatives": 32})
    compiled = subprocess.run(
        [sys.executable, "-m", "tests.fit.offline_gpu", str(capability), *map(json.dumps, settings)],
        cwd=ROOT,
        env={**os.environ, "TRITON_INTERPRET": "0"},
        stdout=subprocess.PIPE,
        check=True,
    )
    for each, needed in zip(settings, compiled.stdout.split(), strict=True):
        assert 0 < int(needed) <= SHARED_MEMORY[capability], each


@pytest.fixture
def card(monkeypatch):
    """Makes torch report a card, whose trial step is the given function."""

    def install(capability, step):
        monkeypatch.setattr(device, "DRIVER_FILES", [Path(__file__)])
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device", nullcontext)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Test Card")
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr(trial, "trial_step", step)

    return install


def step_up_to_256_dimensions(plan, _):
    if plan.dim > 256:
        raise OutOfResources(102_400, 101_376, "shared memory")


def step_that_torch_was_not_built_for(*_):
    raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice")


UNFIT = {
    "old": ((6, 1), None, "compute capability 7.5 or later, and the Test Card has 6.1"),
    "unknown to torch": ((7, 5), step_that_torch_was_not_built_for, "no kernel image"),
    "small": ((8, 6), step_up_to_256_dimensions, "102,400 against 101,376.*lower --dim"),
}


@pytest.mark.parametrize(("capability", "step", "reason"), UNFIT.values(), ids=UNFIT)
class TestAnUnfitCard:
    def test_auto_takes_the_cpu_and_says_why(self, card, capability, step, reason, caplog):
        card(capability, step)
        assert device.choose_device("auto", choose_plan(FitSettings(dim=300), 0)) == "cpu"
        (message,) = caplog.messages
        assert re.fullmatch(f"Fitting on the CPU.*{reason}.*", message)

    def test_cuda_is_refused_before_anything_is_read(self, card, capability, step, reason, tmp_path):
        card(capability, step)
        recipe, store = Recipe(fit=FitSettings(dim=300)), str(tmp_path / "store.db")
        with pytest.raises(InputError) as refusal:
            run_job([tmp_path / "absent.csv"], recipe, RunSettings("cuda"), Destination(Store(store)))
        assert re.match(f"--device cuda needs.*{reason}", refusal.value.message)


def test_a_card_that_passes_its_trial_is_taken(card, caplog):
    card((8, 6), step_up_to_256_dimensions)
    assert device.choose_device("auto", choose_plan(FitSettings("dse"), 0)) == "cuda"
    assert not caplog.messages


@pytest.mark.drill
def test_a_test_run_does_not_end_on_tritons_list_of_leaks():
    hold_triton_past_the_end = (
        "import ctypes, tests.fit.conftest; from triton._C.libtriton import ir; "
        "ctypes.pythonapi.Py_IncRef(ctypes.py_object(ir.context()))"
    )
    ended = subprocess.run(
        [sys.executable, "-c", hold_triton_past_the_end], cwd=ROOT, capture_output=True, check=True
    )
    assert b"leaked" not in ended.stderr
