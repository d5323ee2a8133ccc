"""Finds out whether a GPU can run a method, by taking one step on it."""

import os

import numpy as np
import torch
from triton.runtime.errors import OutOfResources

from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.state import Layout, Rates, Weights, aligned_rows
from connote_trainer.gpu.device import STEPS
from connote_trainer.gpu.sampler import Shard, sample

OLDEST_CAPABILITY = (7, 5)
"""The oldest that the tests compile the kernels for. Older cards get no trial."""


def lack_of_gpu(plan: FitPlan) -> str | None:
    """What a fit needs and this process's GPU lacks, if anything."""
    if not torch.cuda.is_available():
        return "an NVIDIA GPU, and torch finds none"
    try:
        with torch.cuda.device(int(os.environ.get("LOCAL_RANK", 0))):
            name, capability = torch.cuda.get_device_name(), torch.cuda.get_device_capability()
            if capability < OLDEST_CAPABILITY:
                needed, found = (".".join(map(str, each)) for each in (OLDEST_CAPABILITY, capability))
                return f"compute capability {needed} or later, and the {name} has {found}"
            trial_step(plan, "cuda")
    except OutOfResources as error:
        return (
            f"more {error.name} than the {name} has ({error.required:,} against {error.limit:,}): "
            "lower --dim, --window or --negatives"
        )
    except Exception as error:  # A card that torch was not built for, an old driver, no C compiler...
        cause = str(error).strip().partition("\n")[0]
        return (
            f"a GPU that torch and Triton can use, and a trial step failed ({type(error).__name__}: {cause})"
        )
    return None


def trial_step(plan: FitPlan, where: str) -> None:
    """Sample and fit a review of one word. The method alone decides the size of a kernel's tiles."""

    def upload(*arrays: np.ndarray) -> list[torch.Tensor]:
        return [torch.tensor(array, device=where) for array in arrays]

    row, zero, one = aligned_rows(1, plan.dim), np.zeros(1, np.int32), np.ones(1, np.float32)
    absent = np.full((2, 2), -1, np.int32)
    weights = Weights(*upload(row, row, row, one / 2, np.zeros((1, 2))))
    layout = Layout(*upload(absent, absent, one, one, zero))
    batch = sample(Shard(*upload(zero, np.arange(2), zero, zero)), layout, plan, seed=0)
    STEPS[plan.step](weights, layout, batch, Rates.of(plan, 0.0), upload(one)[0], 1)
    weights.vectors.cpu()  # A kernel's failure shows only when its result is awaited.
