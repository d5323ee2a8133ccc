"""The folder that a run spills its corpus to."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX, _LOCK = "connote-run-", "lock"


@contextmanager
def scratch_folder(parent: Path | None) -> Iterator[Path]:
    """Removed at the end. A killed run cannot remove its own, which may be huge, so the next run does."""
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent) as name, Path(name, "new").open("w") as lock:
        folder = Path(name)
        fcntl.flock(lock, fcntl.LOCK_EX)
        Path(lock.name).rename(folder / _LOCK)  # Only now, so that nobody finds it unlocked.
        for other in folder.parent.glob(f"{_PREFIX}*/{_LOCK}"):
            with suppress(OSError), other.open("r+") as abandoned:
                fcntl.flock(abandoned, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if other.stat().st_uid == os.getuid():
                    shutil.rmtree(other.parent)
        yield folder
