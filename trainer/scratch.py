"""The folder that a run spills its corpus and its fitted tables to."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from connote.tables import Tables

_PREFIX, _LOCK = "connote-run-", "lock"
_ROWS_AT_ONCE = 1 << 13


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


def spilled(tables: Tables, folder: Path) -> Tables:
    """The same tables in mapped files, whose pages the system can drop while later stages need the memory.

    The maps outlive the folder.
    """
    arrays = dict(tables.arrays)
    for name, array in tables.arrays.items():
        if array.size and array.flags.writeable:  # The others are mapped already.
            with tempfile.TemporaryFile(dir=folder) as file:
                # A full disk fails a write with an error, but a store to a map with a crash.
                for first in range(0, len(array), _ROWS_AT_ONCE):
                    file.write(np.ascontiguousarray(array[first : first + _ROWS_AT_ONCE]).data)
                file.flush()
                arrays[name] = np.asarray(np.memmap(file, array.dtype, "r", shape=array.shape))
    return replace(tables, arrays=arrays)
