"""The folders that reviews, a corpus and fitted tables are spilled to."""

import fcntl
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from connote.arrays import Array, mapped_bytes
from connote.errors import InputError
from connote.tables import Tables
from connote_trainer.reading import ReadOptions, Reviews, read_reviews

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


@contextmanager
def opened_reviews(source: Any, options: ReadOptions, parent: Path | None = None) -> Iterator[Reviews]:
    """A source's reviews for one block. It may be reviews that were read before."""
    if not isinstance(source, Reviews):
        with scratch_folder(parent) as folder:
            yield read_reviews(source, options, folder)
    elif options != ReadOptions():
        raise InputError("These reviews have been read already. Give the reading options to `connote.read`.")
    else:
        yield source


def lasting_reviews(source: Any, options: ReadOptions, parent: Path | None = None) -> Reviews:
    """Their folder goes when they do."""
    with ExitStack() as folder:
        reviews = read_reviews(source, options, folder.enter_context(scratch_folder(parent)))
        weakref.finalize(reviews, folder.pop_all().close)
    return reviews


def spilled(tables: Tables, folder: Path) -> Tables:
    """The same tables in mapped files, whose pages the system can drop while later stages need the memory.

    The maps outlive the folder.
    """
    return replace(tables, arrays={name: mapped(array, folder) for name, array in tables.arrays.items()})


def mapped(array: Array, folder: Path) -> Array:
    if not array.size or _is_mapped(array):
        return array
    parts = (array[first : first + _ROWS_AT_ONCE] for first in range(0, len(array), _ROWS_AT_ONCE))
    raw = mapped_bytes((np.ascontiguousarray(part).data for part in parts), folder)
    return raw.view(array.dtype).reshape(array.shape)


def _is_mapped(array: object) -> bool:
    return isinstance(array, np.memmap) or (isinstance(array, np.ndarray) and _is_mapped(array.base))
