"""Saves a fit so that it can go on after an interruption or a crash."""

import glob
import json
import os
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from connote.errors import InputError
from trainer.fit.state import Weights
from trainer.settings import RunSettings

_FIRST_ENTRY = b"chunks_done.npy"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    resume: bool = False
    seconds: float = RunSettings.checkpoint_seconds
    """Between saves, at the least."""

    def claim(self) -> None:
        """Fail before the fit if the path cannot be written, or is another file that would be lost."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=self.path.parent).close()
        if self.path.exists():
            with self.path.open("rb") as file:
                if _FIRST_ENTRY not in file.read(64):
                    raise InputError(f"{self.path} exists and is not a checkpoint. Name another file.")

    def save(self, weights: Weights, done: int, run: Mapping[str, Any]) -> None:
        partial = self.path.with_name(f"{self.path.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                np.savez(file, chunks_done=done, run=json.dumps(run), **weights._asdict())
                file.flush()
                os.fsync(file.fileno())
            partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)

    def load(self, weights: Weights, run: Mapping[str, Any]) -> int:
        """Fill `weights` and return how many chunks were done."""
        if not self.path.exists():
            return 0
        try:
            with np.load(self.path) as saved:
                earlier = json.loads(str(saved["run"]))
                if changed := [name for name in run if earlier.get(name) != run[name]]:
                    raise InputError(
                        f"The checkpoint {self.path} is of a run with other {', '.join(changed)}. "
                        "Repeat that run's command, or leave out --resume to start again."
                    )
                for name, table in weights._asdict().items():
                    table[:] = saved[name]
                return int(saved["chunks_done"])
        except (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile) as error:
            message = f"Cannot read the checkpoint {self.path} ({error}). Leave out --resume to start again."
            raise InputError(message) from error

    def remove(self) -> None:
        for path in [self.path, *self.path.parent.glob(f"{glob.escape(self.path.name)}.*.partial")]:
            path.unlink(missing_ok=True)
