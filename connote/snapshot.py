"""Unpacks a version into a local cache once, and maps it: processes share its pages and no query uses SQL."""

import fcntl
import os
import shutil
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import orjson

from connote.index import build_indexes
from connote.locks import locked
from connote.model import Model
from connote.parts import Parts
from connote.store import Store, StoreError, Version
from connote.store.cache import cache_folder
from connote.store.contents import Contents
from connote.store.manifest import assemble
from connote.store.seal import is_whole, seal
from connote.tables import Tables

_LAYOUT = 4
"""Goes up when the files of a snapshot change, its indexes included."""
_KEPT = 4
"""Beyond this many snapshots, those that no process has open are removed, least recently used first."""


def open_version(store: Store, version: Version) -> Model:
    version.check_format()
    cache = cache_folder()
    folder = cache / f"{version.uid}-{_LAYOUT}.snapshot"
    with ExitStack() as held, _explained(cache):
        with locked(cache, fcntl.LOCK_SH):
            cached = is_whole(folder)
            if cached:
                held.enter_context(locked(folder, fcntl.LOCK_SH))
        if not cached:
            with locked(cache, fcntl.LOCK_EX):
                if not is_whole(folder):  # Another process may have had its turn first.
                    _evict(cache)
                    _build(store, version, folder)
                held.enter_context(locked(folder, fcntl.LOCK_SH))
        os.utime(folder)
        # Indexes are opened on demand, so the folder must outlive the model.
        tables, release = _map(folder), held.pop_all().close
    parts = Parts(tables, folder, version.fingerprint, release)
    weakref.finalize(parts, release)
    return Model(parts, version.model)


def _build(store: Store, version: Version, folder: Path) -> None:
    partial = folder.with_suffix(".partial")
    partial.mkdir()
    try:
        with store.read(version) as contents, _explained(folder.parent):
            _unpack(contents, partial)
        build_indexes(_map(partial), partial)
        seal(partial)
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _unpack(contents: Contents, folder: Path) -> None:
    (folder / "manifest.json").write_bytes(orjson.dumps(contents.manifest))
    arrays = contents.manifest["arrays"]
    for place, (dtype, shape) in enumerate(zip(arrays["dtype"], arrays["shape"], strict=True)):
        with (folder / f"{place}.npy").open("wb") as file:
            header = {"descr": dtype, "fortran_order": False, "shape": tuple(shape)}
            np.lib.format.write_array_header_1_0(file, header)
            file.writelines(contents.chunks(place))


def _map(folder: Path) -> Tables:
    manifest = orjson.loads((folder / "manifest.json").read_bytes())
    # A plain view spares every slice the cost of the memmap subclass.
    arrays = {
        name: np.asarray(np.load(folder / f"{place}.npy", mmap_mode="r"))
        for place, name in enumerate(manifest["arrays"]["name"])
    }
    return assemble(manifest, arrays)


def _evict(cache: Path) -> None:
    snapshots = sorted(cache.glob("*.snapshot"), key=lambda folder: -folder.stat().st_mtime)
    for folder in [*cache.glob("*.partial"), *snapshots[_KEPT - 1 :]]:
        with suppress(BlockingIOError), locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            shutil.rmtree(folder)


@contextmanager
def _explained(cache: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot unpack the model into {cache}: {error}. Free some space, or set CONNOTE_CACHE."
        raise StoreError(message) from None
