"""What the loop needs from a device, and the choice of one."""

import importlib.util
import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from connote.errors import InputError
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import Weights
from connote_trainer.settings import DeviceName


class Device(Protocol):
    name: str
    chunk_tokens: int
    weights: Weights

    def train(self, chunks: Sequence[Chunk], stop: threading.Event) -> int:
        """Take the steps of each chunk until told to stop, and return how many chunks are done."""

    def fetch(self) -> Weights:
        """The weights as NumPy arrays."""


AUTO_GPU_TOKENS = 1_000_000
"""`auto` fits a smaller corpus on the CPU, which is no slower there, and slightly better."""

DRIVER_FILES = (Path("/dev/nvidiactl"), Path("/dev/dxg"))


def choose_device(wanted: DeviceName, plan: FitPlan) -> DeviceName:
    """Settled before any review is read, so that a GPU that cannot run the fit costs no time."""
    # Importing torch takes seconds, so look for the driver first.
    if wanted == "cpu" or (wanted == "auto" and not any(map(Path.exists, DRIVER_FILES))):
        return "cpu"
    if not all(map(importlib.util.find_spec, ("torch", "triton"))):
        lack: str | None = "torch and Triton: install Connote's `gpu` extra"
    else:
        from connote_trainer.gpu.trial import lack_of_gpu

        if not (lack := lack_of_gpu(plan)):
            return "cuda"
        if wanted == "auto":
            logging.getLogger(__name__).warning("Fitting on the CPU. A GPU fit needs %s.", lack)
    if wanted == "cuda":
        raise InputError(f"--device cuda needs {lack}. --device cpu works everywhere.", param="device")
    return "cpu"


def open_device(name: DeviceName, corpus: Corpus, plan: FitPlan, weights: Weights, threads: int) -> Device:
    if name == "cuda":
        from connote_trainer.gpu.device import GpuDevice

        return GpuDevice(corpus, plan, weights)
    from connote_trainer.cpu.device import CpuDevice

    return CpuDevice(corpus, plan, weights, threads)
