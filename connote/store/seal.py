"""Tells whether the files of a cached folder are still those that were written."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import orjson
import xxhash

from connote.store.cache import stamp

_SEAL = "seal.json"
_TRUSTED_SECONDS = 3600
"""A failing disk changes no stamp, so the contents are also read again after this long."""


def seal(folder: Path) -> None:
    for file in _files(folder):
        with file.open("rb") as written:
            os.fsync(written.fileno())
    _write(folder, _stamps(folder), _digests(folder))


def is_whole(folder: Path) -> bool:
    """Reading gigabytes would slow every command, so files that nothing has touched lately are trusted."""
    try:
        sealed, stamps = orjson.loads((folder / _SEAL).read_bytes()), _stamps(folder)
        if sealed["stamps"] == stamps and 0 <= time.time() - sealed["checked"] < _TRUSTED_SECONDS:
            return True
        if sealed["digests"] != _digests(folder):
            return False
    except (OSError, ValueError, KeyError, TypeError):
        return False
    with suppress(OSError):  # A full disk only means that they are read again next time.
        _write(folder, stamps, sealed["digests"])
    return True


def _write(folder: Path, stamps: dict[str, str], digests: dict[str, str]) -> None:
    descriptor, partial = tempfile.mkstemp(prefix=_SEAL, dir=folder)
    with os.fdopen(descriptor, "wb") as file:
        file.write(orjson.dumps({"checked": time.time(), "stamps": stamps, "digests": digests}))
    Path(partial).replace(folder / _SEAL)


def _files(folder: Path) -> list[Path]:
    return [file for file in folder.iterdir() if not file.name.startswith(_SEAL)]


def _stamps(folder: Path) -> dict[str, str]:
    return {file.name: stamp(file) for file in _files(folder)}


def _digests(folder: Path) -> dict[str, str]:
    return {file.name: _digest(file) for file in _files(folder)}


def _digest(path: Path) -> str:
    digest = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            digest.update(block)
    return digest.hexdigest()
