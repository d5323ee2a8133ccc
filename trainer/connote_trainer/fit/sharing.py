"""How processes share a fit: each takes its share of a round's chunks, and then they merge their changes."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from connote.errors import ConnoteError, InputError
from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.device import Device
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import Weights
from connote_trainer.team import Ranks

_LEAST_ROUNDS, _MOST_ROUNDS, _MOST_CHUNKS_EACH = 3, 8, 512


def restore(ranks: Ranks, checkpoint: Checkpoint, weights: Weights, about: Mapping[str, Any]) -> int:
    """Fill `weights`, and return how many chunks were done. Only the leader's host needs the file."""
    outcome: int | str
    try:
        outcome = checkpoint.load(weights, about) if ranks.leads else 0
    except ConnoteError as error:
        outcome = error.message
    if isinstance(outcome := ranks.agreed(outcome), str):
        raise InputError(outcome)
    for table in weights:
        table[:] = ranks.agreed(table)
    return outcome


def round_chunks(ranks: Ranks, chunks_per_epoch: int) -> int:
    """A merge is costly, but the more copies there are, the sooner they drift apart."""
    rounds = min(max(2 * ranks.size - 1, _LEAST_ROUNDS), _MOST_ROUNDS)  # In an epoch.
    return ranks.size * min(_MOST_CHUNKS_EACH, -(-chunks_per_epoch // (rounds * ranks.size)))


class SharedDevice:
    def __init__(self, ranks: Ranks, device: Device) -> None:
        self._ranks, self._device = ranks, device
        self._rows = [ranks.replica(table) for table in device.weights[:3]]
        self._posteriors = ranks.replica(device.weights.posteriors)

    def train(self, chunks: Sequence[Chunk], stop: threading.Event) -> int:
        """Work through a round together. Return how many chunks at its end were left undone."""
        ranks, device, replicas = self._ranks, self._device, [*self._rows, self._posteriors]
        for replica in replicas:
            replica.settle()
        if not ranks.leads:  # The leader's sums hold the epoch so far.
            device.weights.posteriors[:] = 0
        own = list(ranks.share(chunks))
        undone = ranks.gather(len(own) - device.train(own, stop))
        if any(undone):  # Several processes got to different chunks, so they take the round back.
            for replica in replicas:
                replica.revert()
            return len(chunks) if ranks.size > 1 else undone[0]
        for replica in self._rows:
            replica.merge()
        ranks.sum(device.weights.posteriors)
        return 0
