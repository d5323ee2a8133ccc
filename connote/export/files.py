"""An output file appears whole or not at all, and replaces another only when asked to.

It never replaces an input or a store.
"""

import os
import re
import stat
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from connote.errors import InputError

Location = str | os.PathLike[str]
Summary = dict[str, Any]
"""What was written."""
_Format = TypeVar("_Format")
_SQLITE = b"SQLite format 3\0"


def format_of(path: Location, formats: Mapping[str, _Format]) -> _Format:
    """The format that a file's ending names."""
    if (ending := Path(path).suffix.lower()) not in formats:
        raise InputError(f"The name {os.fspath(path)!r} must end in one of: {', '.join(formats)}.")
    return formats[ending]


@contextmanager
def new_file(
    path: Location, *, overwrite: bool = False, inputs: Collection[Location] = ()
) -> Iterator[BinaryIO]:
    """`inputs` are the files that it is made from."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".connote-{uuid.uuid4().hex[:12]}.partial"
    try:
        _check(path, target, overwrite, inputs)
        with open(_create(partial), "wb") as file:
            descriptor = file.fileno()
            mode = (target.stat() if target.exists() else os.fstat(descriptor)).st_mode & 0o777
            _set_mode(descriptor, 0o600)
            yield file
            file.flush()
            os.fsync(descriptor)
            _check(path, target, overwrite, inputs)  # Writing can take hours.
            _set_mode(descriptor, mode)  # A private file stays private.
            if not partial.exists():  # Only with a `src_dir_fd` does Python follow the link.
                os.link(f"/proc/self/fd/{descriptor}", partial, src_dir_fd=descriptor)
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def check_apart(output: os.stat_result, inputs: Collection[Location]) -> None:
    """Refuse an output that is one of the inputs, by whatever name or link."""
    for each in inputs:
        if (
            stat.S_ISREG(output.st_mode)
            and Path(each).exists()
            and os.path.samestat(output, Path(each).stat())
        ):
            raise InputError(f"The output would replace the input {os.fspath(each)}. Name another file.")


def _create(partial: Path) -> int:
    """Linux can keep a file nameless until it is whole, so that even a killed process leaves nothing."""
    with suppress(AttributeError, OSError):
        return os.open(partial.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666)


def _set_mode(descriptor: int, mode: int) -> None:
    with suppress(PermissionError):  # FAT and many network shares have no modes.
        os.fchmod(descriptor, mode)


def _check(path: Location, target: Path, overwrite: bool, inputs: Collection[Location]) -> None:
    if _is_database(Path(re.sub(r"-(journal|wal|shm)$", "", str(target)))) or _is_database(target):
        raise InputError(f"{os.fspath(path)} is part of a store or another database. Name another file.")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"{os.fspath(path)} is a folder or a device. Name a file.")
    check_apart(target.stat(), inputs)
    if not overwrite:
        raise InputError(f"{os.fspath(path)} already exists. Name a new file, or replace it with --force.")


def _is_database(path: Path) -> bool:
    """By its content, which protects every store and not only the one in use."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE
