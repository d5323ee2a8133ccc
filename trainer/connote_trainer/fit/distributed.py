"""A team of torchrun processes. Each fits its share of a round, and then they merge their changes."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
from torch import distributed

from connote.errors import ConnoteError, InputError, TrainingFailed
from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.device import Device
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import Weights
from connote_trainer.fit.team import Team
from connote_trainer.settings import DeviceName

_MERGES_PER_EPOCH, _MOST_CHUNKS_EACH = 8, 64
_OVERSHOOT = 1.5
"""Changes that agree go this far past their mean. Under 2 a row still settles, and it gets there sooner."""
_SLOWEST_READ = timedelta(hours=6)


@contextmanager
def joined(device: DeviceName, local_rank: int) -> Iterator["Ranks"]:
    if device == "cuda":
        torch.cuda.set_device(local_rank)
    distributed.init_process_group(
        "cpu:gloo,cuda:nccl" if device == "cuda" else "gloo", timeout=_SLOWEST_READ
    )
    try:
        yield Ranks()
    finally:
        distributed.destroy_process_group()


@contextmanager
def _together() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        message = (
            f"Lost touch with another process, and nothing was published. Add --resume to go on. ({error})"
        )
        raise TrainingFailed(message) from error


class Ranks(Team):
    def __init__(self) -> None:
        self.size, self._rank = distributed.get_world_size(), distributed.get_rank()
        self.leads = self._rank == 0
        self._shared: list[torch.Tensor] = []

    def check_same(self, about: Mapping[str, Any]) -> None:
        everyone: list[Any] = [None] * self.size
        with _together():
            distributed.all_gather_object(everyone, about)
        if differing := sorted({name for other in everyone for name in about if other[name] != about[name]}):
            raise InputError(
                f"The processes differ in {', '.join(differing)}. Give each the same files and options."
            )

    def restore(self, checkpoint: Checkpoint, weights: Weights, about: Mapping[str, Any]) -> int:
        """Only the leader's host needs the file."""
        outcome: list[int | str] = [0]
        if self.leads:
            try:
                outcome = [checkpoint.load(weights, about)]
            except ConnoteError as error:
                outcome = [error.message]
        with _together():
            distributed.broadcast_object_list(outcome)
            if isinstance(outcome[0], str):
                raise InputError(outcome[0])
            for table in weights:
                distributed.broadcast(torch.as_tensor(table), 0)
        return outcome[0]

    def round_chunks(self, chunks_per_epoch: int) -> int:
        return self.size * min(_MOST_CHUNKS_EACH, -(-chunks_per_epoch // (_MERGES_PER_EPOCH * self.size)))

    def begin(self, weights: Weights) -> None:
        tables = _learned(weights)
        if [table.shape for table in tables] != [shared.shape for shared in self._shared]:
            self._shared = [torch.empty_like(table) for table in tables]
        for shared, table in zip(self._shared, tables, strict=True):
            shared.copy_(table)

    def train(self, device: Device, chunks: Sequence[Chunk], stop: threading.Event) -> int:
        own = chunks[self._rank :: self.size]
        stopped = self.any(device.train(own, stop) < len(own))
        *tables, posteriors = _learned(device.weights)
        *shared_tables, shared_posteriors = self._shared
        if stopped:  # The members got to different chunks, so the round is taken back.
            for table, shared in zip((*tables, posteriors), self._shared, strict=True):
                table.copy_(shared)
            return len(chunks)
        with _together():
            for table, shared in zip(tables, shared_tables, strict=True):
                _merge(table, shared)
            distributed.all_reduce(posteriors.sub_(shared_posteriors))
            posteriors += shared_posteriors
        return 0

    def any(self, flag: bool) -> bool:
        flags = torch.tensor([int(flag)])
        with _together():
            distributed.all_reduce(flags)
        return bool(flags)


def _learned(weights: Weights) -> list[torch.Tensor]:
    """Tensors that share memory with the tables that steps change."""
    return [torch.as_tensor(table) for table in (*weights[:3], weights.posteriors)]


def _merge(table: torch.Tensor, shared: torch.Tensor) -> None:
    """Average each row's changes as far as they agree, and add them as far as they do not.

    Members that all move a frequent row the same way have each reached its optimum: a sum would
    overshoot. Unrelated changes to a rare row are separate steps: a mean would waste them.
    """
    change = table.sub_(shared)
    apart = torch.linalg.vector_norm(change, dim=1).square_()
    distributed.all_reduce(change)
    distributed.all_reduce(apart)
    together = torch.linalg.vector_norm(change, dim=1).square_()
    change.mul_((_OVERSHOOT * apart / together.clamp_min(1e-30)).clamp_max(1)[:, None]).add_(shared)
