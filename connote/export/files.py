"""An output file appears whole or not at all, and replaces another only when asked to."""

import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from connote.errors import InputError

Location = str | os.PathLike[str]
_Format = TypeVar("_Format")


def format_of(path: Location, formats: Mapping[str, _Format]) -> _Format:
    """The format that a file's ending names."""
    if (ending := Path(path).suffix.lower()) not in formats:
        raise InputError(f"The name {os.fspath(path)!r} must end in one of: {', '.join(formats)}.")
    return formats[ending]


@contextmanager
def new_file(path: Location, *, overwrite: bool = False) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".connote-{uuid.uuid4().hex[:12]}.partial") if target.name else target
    try:
        _check(path, target, overwrite)
        with partial.open("xb") as file:
            if target.exists():  # A private file stays private.
                partial.chmod(target.stat().st_mode & 0o777)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _check(path, target, overwrite)  # Writing can take hours.
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _check(path: Location, target: Path, overwrite: bool) -> None:
    if target.exists() and not target.is_file():
        raise InputError(f"{os.fspath(path)} is a folder or a device. Name a file.")
    if target.exists() and not overwrite:
        raise InputError(f"{os.fspath(path)} already exists. Name a new file, or replace it with --force.")
