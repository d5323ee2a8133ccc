"""The processes that torchrun starts. They share no disk: all that they exchange passes through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
from torch import distributed

from connote.errors import TrainingFailed
from connote_trainer.settings import DeviceName
from connote_trainer.team.ranks import Ranks, Replica, Value

_OVERSHOOT = 1.5
"""Changes that agree go this far past their mean. Under 2 a row still settles, and it gets there sooner."""
_CELLS_AT_ONCE = 1 << 20
"""Tables are merged in blocks that stay in the processor's cache."""
_SLOWEST_READ = timedelta(hours=6)


@contextmanager
def joined(device: DeviceName, local_rank: int) -> Iterator[Ranks]:
    if device == "cuda":
        torch.cuda.set_device(local_rank)
    distributed.init_process_group(
        "cpu:gloo,cuda:nccl" if device == "cuda" else "gloo", timeout=_SLOWEST_READ
    )
    try:
        yield TorchRanks()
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


class TorchRanks(Ranks):
    def __init__(self) -> None:
        self.size, self.rank = distributed.get_world_size(), distributed.get_rank()

    @_together()
    def gather(self, value: Value) -> list[Value]:
        everyone: list[Any] = [None] * self.size
        distributed.all_gather_object(everyone, value)
        return everyone

    @_together()
    def agreed(self, value: Value) -> Value:
        box = [value]
        distributed.broadcast_object_list(box, 0)
        return box[0]

    @_together()
    def sum(self, table: Any) -> None:
        distributed.all_reduce(torch.as_tensor(table))

    def replica(self, table: Any) -> Replica:
        return TorchReplica(torch.as_tensor(table))


class TorchReplica(Replica):
    def __init__(self, table: torch.Tensor) -> None:
        self._table, self._settled = table, table.clone()

    def settle(self) -> None:
        self._settled.copy_(self._table)

    def revert(self) -> None:
        self._table.copy_(self._settled)

    @_together()
    def merge(self) -> None:
        rows = _CELLS_AT_ONCE // self._table.shape[1] if self._table.is_cpu else len(self._table)
        for own, settled in zip(self._table.split(rows), self._settled.split(rows), strict=True):
            _merge(own, settled)


def _merge(own: torch.Tensor, settled: torch.Tensor) -> None:
    """Average each row's changes as far as they agree, and add them as far as they do not.

    Processes that all move a frequent row the same way have each reached its optimum: a sum would
    overshoot. Unrelated changes to a rare row are separate steps: a mean would waste them.
    """
    apart = _squares(own.sub_(settled))
    distributed.all_reduce(apart)
    changed = apart.nonzero()[:, 0]
    change = own.index_select(0, changed)
    distributed.all_reduce(change)
    change *= (_OVERSHOOT * apart[changed] / _squares(change).clamp_min(1e-30)).clamp_max(1)[:, None]
    change += settled.index_select(0, changed)
    own.copy_(settled.index_copy_(0, changed, change))


def _squares(rows: torch.Tensor) -> torch.Tensor:
    return torch.linalg.vector_norm(rows, dim=1).square_()
