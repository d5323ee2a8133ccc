"""Reads a SQLite store whose writer was killed, without the right to write to it.

Such a store is half written until SQLite undoes its journal, so SQLite does that to a copy.
"""

import fcntl
import hashlib
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from connote.locks import locked
from connote.store.cache import cache_folder, stamp


def journal_of(file: Path) -> Path:
    return Path(f"{file.resolve()}-journal")


def recovered_copy(file: Path) -> Path | None:
    """The store as of its last commit, which all of a user's processes share. None if a writer came first."""
    folder = cache_folder() / f"{_key(file.resolve())}.recovered"
    folder.mkdir(exist_ok=True)
    with locked(folder, fcntl.LOCK_EX):
        state = _state(file)
        copy, partial = folder / f"{state}.db", folder / "partial"
        if state and not copy.exists():
            for earlier in folder.iterdir():
                earlier.unlink()
            try:
                shutil.copyfile(journal_of(file), journal_of(partial))
                shutil.copyfile(file, partial)
                if _state(file) != state:
                    return None
                with closing(sqlite3.connect(partial)) as connection:
                    connection.execute("PRAGMA schema_version")  # The first read undoes the journal.
                partial.rename(copy)
            except FileNotFoundError:
                return None
            finally:
                partial.unlink(missing_ok=True)
    return copy if state else None


def _state(file: Path) -> str | None:
    try:
        return _key([stamp(file), stamp(journal_of(file))])
    except FileNotFoundError:
        return None


def _key(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
