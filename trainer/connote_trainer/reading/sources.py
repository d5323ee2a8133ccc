"""Turns what a caller gives (files, folders, globs, archives or tables) into sources, each with a name."""

import bz2
import glob
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from pathlib import Path, PurePath
from typing import Any

from connote.errors import InputError, LimitExceeded
from connote_trainer.reading.options import FREE_UNPACKED_BYTES, MAX_EXPANSION

_DATA_SUFFIX = re.compile(
    r"(\.(csv|tsv|tab|txt|json|jsonl|ndjson|parquet|pq|xlsx|xlsm|xlsb|xls|ods|review|zip|gz|bz2|xz))+$", re.I
)
_CLUTTER = re.compile(r"\.|~\$|__MACOSX$|_SUCCESS$|_temporary$|(?i:readme|licen[cs]e)(\.|$)")
# These name a shard, a split or a sentiment, not a category.
_NOT_A_CATEGORY = re.compile(
    r"(part|chunk|shard|train|test|data)[-_.]\d.*|train|test|dev|val(id(ation)?)?"
    r"|pos(itive)?|neg(ative)?|neutral|unlabell?ed",
    re.I,
)
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


@dataclass(frozen=True)
class File:
    """A file, or one member of a zip archive."""

    path: Path
    member: str | None = None

    @property
    def name(self) -> str:
        return _printable(f"{self.path}/{self.member}" if self.member else str(self.path))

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

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """Open the content, decompressed whatever the file is called."""
        with ExitStack() as stack:
            stream: Any = stack.enter_context(self.path.open("rb"))
            if self.member:
                stream = stack.enter_context(zipfile.ZipFile(stream).open(self.member))
            for magic, decompress in _DECOMPRESSORS.items():
                if stream.peek(len(magic)).startswith(magic):
                    stream = stack.enter_context(decompress(stream))
            yield stream


@dataclass(frozen=True, eq=False)
class Frame:
    """A pandas, Polars or Arrow table, a dict of columns, or an iterable of dicts."""

    rows: Any
    name: str = "the table"


Source = File | Frame


def find_sources(given: Any) -> tuple[Sequence[Source], list[str]]:
    """Take a path, a table, several of either, or dicts. Also return the names of the files passed over."""
    if isinstance(given, str | os.PathLike):
        return find_files([given])
    if _is_table(given):
        return [Frame(given)], []
    if not isinstance(given, Iterable) or isinstance(given, bytes | io.IOBase):
        raise InputError(f"Cannot read a {type(given).__name__}: give paths, a table or dictionaries.")
    items = iter(given)
    first = list(islice(items, 1))
    if not first or isinstance(first[0], Mapping):
        return [Frame(chain(first, items))], []
    several = [*first, *items]
    if all(map(_is_table, several)):
        return [Frame(rows, f"table {number}") for number, rows in enumerate(several, 1)], []
    if odd := [each for each in several if not isinstance(each, str | os.PathLike)]:
        raise InputError(
            f"Cannot read a {type(odd[0]).__name__} in a list: give paths, tables or dictionaries."
        )
    return find_files(several)


def given_files(*sources: Any) -> set[Path]:
    """The files among some sources. An iterator is left unread."""
    named = [
        each for source in sources for each in (source if isinstance(source, list | tuple) else [source])
    ]
    paths = [each for each in named if isinstance(each, str | os.PathLike)]
    return {file.path for file in find_files(paths)[0]} if paths else set()


def _is_table(given: Any) -> bool:
    return hasattr(given, "items") or hasattr(given, "__arrow_c_stream__")


def find_files(files: Sequence[str | os.PathLike[str]]) -> tuple[list[File], list[str]]:
    """Return each file once, and the names of what was passed over inside folders and archives."""
    ignored: list[str] = []
    paths = {path.resolve(): path for file in files for path in _expand(Path(file), ignored)}
    sources = [source for path in paths.values() for source in _members(path, ignored)]
    if not sources:
        where = ", ".join(map(str, files)) or "the arguments"
        raise InputError(f"No review files in {where}: expected CSV, TSV, xlsx, JSON, Parquet or .review.")
    return sources, ignored


def file_domains(sources: Sequence[File]) -> dict[Source, tuple[str, ...]]:
    """Name a category for each source, after the folders and file names that tell the sources apart."""
    places = [Path(os.path.abspath(source.path), source.member or "").parts for source in sources]  # noqa: PTH100
    folders = zip(*(place[:-1] for place in places), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    same_name = len(places) > 1 and len({_DATA_SUFFIX.sub("", place[-1]) for place in places}) == 1
    domains: dict[Source, tuple[str, ...]] = {}
    for source, place in zip(sources, places, strict=True):
        parts = place[shared:-1] if same_name and place[shared:-1] else place[shared:]
        # A partitioned data set has folders such as `category=Books`.
        names = (_printable(_DATA_SUFFIX.sub("", part).rpartition("=")[2]) for part in parts)
        domains[source] = tuple(name for name in names if not _NOT_A_CATEGORY.fullmatch(name))
    return domains


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist())


def _expand(path: Path, ignored: list[str]) -> Iterator[Path]:
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on `~name.csv`)
    matches = [str(path)] if os.path.exists(path) else glob.glob(str(path), recursive=True)  # noqa: PTH110, PTH207
    if not matches:
        raise InputError(f"No such file: {_printable(str(path))}")
    for match in map(Path, sorted(matches)):
        if not match.is_dir():
            yield match
            continue
        for file in sorted(match.rglob("*")):
            if file.is_file() and _holds_data(file.relative_to(match), str(file), ignored):
                yield file


def _members(path: Path, ignored: list[str]) -> list[File]:
    try:
        if not path.is_file() or not zipfile.is_zipfile(path):
            return [File(path)]
        with zipfile.ZipFile(path) as archive:
            if _is_workbook(archive):
                return [File(path)]
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError(f"{path} has a password: unpack it first.")
            names = sorted(name for name in archive.namelist() if not name.endswith("/"))
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is damaged or cut short ({error}).") from error
    return [File(path, name) for name in names if _holds_data(PurePath(name), f"{path}/{name}", ignored)]


def _holds_data(inside: PurePath, name: str, ignored: list[str]) -> bool:
    if any(_CLUTTER.match(part) for part in inside.parts):
        return False
    if not _DATA_SUFFIX.search(inside.name):
        ignored.append(_printable(name))
        return False
    return True


def _printable(name: str) -> str:
    return name.encode(errors="surrogateescape").decode(errors="replace")
