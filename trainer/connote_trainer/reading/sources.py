"""Where rows come from: a file, a folder of one review a file, or a table in memory."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, TypeVar

from connote.errors import LimitExceeded
from connote_trainer.reading.options import FREE_UNPACKED_BYTES, MAX_EXPANSION

_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
Part = TypeVar("Part")


@dataclass(frozen=True)
class File:
    """A file, or one member of a zip archive."""

    path: Path
    member: str | None = None
    may_be_prose: bool = False  # It is a `.txt` file, and not the notes in a folder of tables.

    @property
    def parts(self) -> tuple[str, ...]:
        return Path(os.path.abspath(self.path), self.member or "").parts  # noqa: PTH100

    @property
    def name(self) -> str:
        return decodable(f"{self.path}/{self.member}" if self.member else str(self.path))

    @property
    def allowance(self) -> int:
        """The most bytes that it may unpack to. A pipe has no size to judge by."""
        size = self.path.stat().st_size if self.path.is_file() else 1 << 40
        return max(FREE_UNPACKED_BYTES, MAX_EXPANSION * size)

    def check_unpacked(self, size: int) -> None:
        if size > FREE_UNPACKED_BYTES and size > self.allowance:
            raise LimitExceeded(
                f"it unpacks to over {self.allowance:,} bytes; the limit is {MAX_EXPANSION} times a file's "
                "size. If it really holds that much, save it as plain CSV or JSON Lines."
            )

    def checked(self, parts: Iterable[Part], weigh: Callable[[Part], int]) -> Iterator[Part]:
        size = 0
        for part in parts:
            self.check_unpacked(size := size + weigh(part))
            yield part

    @contextmanager
    def open(self, archive: zipfile.ZipFile | None = None) -> Iterator[io.BufferedReader]:
        """Open the content, decompressed whatever the file is called."""
        with ExitStack() as stack:
            stream: Any = stack.enter_context(self.path.open("rb"))
            if self.member:
                stream = stack.enter_context((archive or zipfile.ZipFile(stream)).open(self.member))
            for magic, decompress in _DECOMPRESSORS.items():
                if stream.peek(len(magic)).startswith(magic):
                    stream = stack.enter_context(decompress(stream))
            yield stream


@dataclass(frozen=True, eq=False)
class Frame:
    """A pandas, Polars or Arrow table, a dict of columns, or an iterable of dicts."""

    rows: Any
    name: str = "the table"


@dataclass(frozen=True, eq=False)
class Folder:
    """Files of one review each."""

    files: list[File]

    @property
    def parts(self) -> tuple[str, ...]:
        return (*self.files[0].parts[:-1], "")

    @property
    def name(self) -> str:
        return str(PurePath(self.files[0].name).parent)


Source = File | Folder | Frame


def decodable(name: str) -> str:
    return name.encode(errors="surrogateescape").decode(errors="replace")
