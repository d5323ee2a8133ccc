"""What the loop needs from a device, and the choice of one."""

import importlib.util
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from connote.errors import InputError
from connote.limits import check_choice
from trainer.corpus import Corpus
from trainer.fit.methods import Method
from trainer.fit.schedule import Chunk
from trainer.fit.state import Weights
from trainer.settings import DeviceName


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


def choose_device(wanted: DeviceName) -> DeviceName:
    check_choice("device", wanted, ("auto", "cpu", "cuda"))
    # Importing torch takes seconds, so look for the driver first.
    has_driver = any(Path(device).exists() for device in ("/dev/nvidiactl", "/dev/dxg"))
    if wanted == "cpu" or (wanted == "auto" and not has_driver):
        return "cpu"
    if not all(map(importlib.util.find_spec, ("torch", "triton"))):
        missing = "torch and Triton: install Connote's `gpu` extra"
    else:
        import torch

        if torch.cuda.is_available():
            return "cuda"
        missing = "an NVIDIA GPU, and torch finds none"
    if wanted == "cuda":
        raise InputError(f"--device cuda needs {missing}. --device cpu works everywhere.", param="device")
    return "cpu"


def open_device(name: DeviceName, corpus: Corpus, method: Method, weights: Weights, threads: int) -> Device:
    if name == "cuda":
        from trainer.gpu.device import GpuDevice

        return GpuDevice(corpus, method, weights)
    from trainer.cpu.device import CpuDevice

    return CpuDevice(corpus, method, weights, threads)
