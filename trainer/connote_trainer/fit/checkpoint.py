"""Saves a fit so that it can go on after an interruption or a crash."""

import fcntl
import glob
import hashlib
import json
import os
import tempfile
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from connote.errors import InputError
from connote.locks import locked
from connote_trainer.fit.state import Weights
from connote_trainer.settings import RunSettings

_FIRST_ENTRY = b"chunks_done.npy"
_ABANDONED_SECONDS = 30 * 24 * 3600
_UNREADABLE = (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    resume: bool = False
    seconds: float = RunSettings.checkpoint_seconds
    """Between saves, at the least."""
    per_run: bool = False
    """`path` is only the start of a name, in a folder of checkpoints, and each run has its own file."""
    _used: dict[Path, str] = field(default_factory=dict, compare=False, repr=False)
    """The file that this run has saved or loaded, and its description of the run."""

    def claim(self) -> None:
        """Fail before the fit if the path cannot be written, or is another file that would be lost."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=self.path.parent).close()
        if self.path.exists():
            with self.path.open("rb") as file:
                if _FIRST_ENTRY not in file.read(64):
                    raise InputError(f"{self.path} exists and is not a checkpoint. Name another file.")

    def save(self, weights: Weights, done: int, run: Mapping[str, Any]) -> None:
        path, about = self._file(run), json.dumps(run)
        with locked(self.path.parent, fcntl.LOCK_SH):
            descriptor, name = tempfile.mkstemp(".partial", f"{self.path.name}.", path.parent)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    np.savez(file, chunks_done=done, run=about, **weights._asdict())
                    file.flush()
                    os.fsync(descriptor)
                Path(name).replace(path)
            finally:
                Path(name).unlink(missing_ok=True)
        self._used[path] = about

    def load(self, weights: Weights, run: Mapping[str, Any]) -> int:
        """Fill `weights` and return how many chunks were done."""
        # With none of its own, another run's file explains what differs, before hours are spent again.
        candidates = [self._file(run), *(self._beside("-*.npz") if self.per_run else [])]
        path = next((each for each in candidates if each.exists()), None)
        if path is None:
            return 0
        try:
            with np.load(path) as saved:
                earlier = json.loads(str(saved["run"]))
                if changed := [name for name in run if earlier.get(name) != run[name]]:
                    raise InputError(
                        f"The checkpoint {path} is of a run with other {', '.join(changed)}. "
                        "Repeat that run's command, or leave out --resume to start again."
                    )
                for name, table in weights._asdict().items():
                    table[:] = saved[name]
                self._used[path] = str(saved["run"])
                return int(saved["chunks_done"])
        except _UNREADABLE as error:
            message = f"Cannot read the checkpoint {path} ({error}). Leave out --resume to start again."
            raise InputError(message) from error

    def remove(self) -> None:
        """Remove this run's file, and what nobody will resume. The model is out, so nothing may fail."""
        for path, about in self._used.items():
            with suppress(*_UNREADABLE), np.load(path) as saved:
                if str(saved["run"]) == about:
                    path.unlink()
        # While no run is saving, every partial file is that of a killed one.
        with suppress(OSError), locked(self.path.parent, fcntl.LOCK_EX | fcntl.LOCK_NB):
            for path in self._beside(".*.partial"):
                path.unlink()
            for path in self.path.parent.iterdir() if self.per_run else []:
                if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink()

    def _file(self, run: Mapping[str, Any]) -> Path:
        key = hashlib.sha256(json.dumps(run, sort_keys=True).encode()).hexdigest()[:16]
        return self.path.with_name(f"{self.path.name}-{key}.npz") if self.per_run else self.path

    def _beside(self, ending: str) -> list[Path]:
        return sorted(self.path.parent.glob(glob.escape(self.path.name) + ending))
