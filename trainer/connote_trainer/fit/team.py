"""The processes that fit one model. This is a team of one; `distributed.py` has the other kind."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.device import Device
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import Weights


class Team:
    size = 1
    leads = True
    """The leader saves checkpoints and publishes."""

    def check_same(self, about: Mapping[str, Any]) -> None:
        """Refuse to go on unless all members have the same data and settings."""

    def restore(self, checkpoint: Checkpoint, weights: Weights, about: Mapping[str, Any]) -> int:
        return checkpoint.load(weights, about)

    def round_chunks(self, chunks_per_epoch: int) -> int | None:
        """How many chunks may pass between merges, if there are any."""
        return None

    def begin(self, weights: Weights) -> None:
        """Note the weights that all members share at the start of a round."""

    def train(self, device: Device, chunks: Sequence[Chunk], stop: threading.Event) -> int:
        """Work through the chunks together. Return how many at their end were left undone."""
        return len(chunks) - device.train(chunks, stop)

    def any(self, flag: bool) -> bool:
        return flag
