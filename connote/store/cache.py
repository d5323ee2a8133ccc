"""The user's private folder of what can be made again: snapshots, checkpoints and recovered stores."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from connote.store.errors import StoreError


def cache_folder() -> Path:
    """CONNOTE_CACHE, or else the user's cache folder, or a temporary one for a user with no home."""
    if chosen := os.environ.get("CONNOTE_CACHE"):
        places = [Path(chosen)]
    else:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
        places = [Path(home) / "connote", Path(tempfile.gettempdir())]
    for place in places:
        folder = place.absolute() / f"connote-snapshots-{os.getuid()}"
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            # In a shared place, someone else could have made it first.
            if folder.lstat().st_uid == os.getuid() and os.access(folder, os.W_OK):
                return folder
    raise StoreError(
        f"Cannot keep a cache of models in {places[-1]}. Set CONNOTE_CACHE to a writable folder."
    )


def stamp(file: Path) -> str:
    """Changes whenever the file is written or replaced: no program can set a ctime back."""
    status = file.stat()
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
