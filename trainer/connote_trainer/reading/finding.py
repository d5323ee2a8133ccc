"""Turns what a caller gives (files, folders, globs, archives or tables) into sources."""

import glob
import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Any

from connote.errors import InputError
from connote_trainer.reading.names import Place, label_names, places
from connote_trainer.reading.sources import File, Folder, Frame, Source, decodable

_DATA_SUFFIX = re.compile(
    r"(\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|pq|arrow|feather|xls[xmb]?|ods|review|zip|gz|bz2|xz))+$", re.I
)
_CLUTTER = re.compile(
    r"\.|~\$|(__MACOSX|_SUCCESS|_temporary|dataset[-_](infos?|dict|metadata)\.json)$"
    r"|(?i:readme|licen[cs]e)(\.|$)"
)
_TEXT_FILE = re.compile(r"\.(txt|pos|neg|train|test|valid)(\.(gz|bz2|xz))?$", re.I)
_MANY_REVIEWS = re.compile(r"reviews|part|chunk|shard|batch|page|train|test|data|\d{4}-\d\d", re.I)
_NOT_PROSE = re.compile(rb"\s*(?:\[?\s*\{|<review>|__label__|[^\n]*\t|[\w ]+(?:[,;|]\w[\w ]*)+\r?\n)")


def find_sources(given: Any) -> tuple[Sequence[Source], list[str]]:
    """Take a path, a table, several of either, or dicts. Also return the names of the files passed over."""
    if isinstance(given, str | os.PathLike):
        given = [given]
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
    return _gather_documents(*find_files(several))


def given_files(*sources: Any) -> set[Path]:
    """The files among some sources. An iterator is left unread."""
    named = [
        each for source in sources for each in (source if isinstance(source, list | tuple) else [source])
    ]
    paths = [each for each in named if isinstance(each, str | os.PathLike)]
    return {file.path for file in find_files(paths)[0]} if paths else set()


def _is_table(given: Any) -> bool:
    return any(hasattr(given, name) for name in ("items", "__arrow_c_stream__", "with_format"))


def find_files(files: Sequence[str | os.PathLike[str]]) -> tuple[list[File], list[str]]:
    """Return each file once, and the names of what was passed over inside folders and archives."""
    ignored: list[str] = []
    unique: dict[tuple[Path, str | None], File] = {}
    for file in files:
        found = [each for path in _expand(Path(file), ignored) for each in _members(path, ignored)]
        prose = all(_TEXT_FILE.search(each.member or each.path.name) for each in found)
        unique |= {(each.path.resolve(), each.member): replace(each, may_be_prose=prose) for each in found}
    sources = list(unique.values())
    if not sources:
        where = ", ".join(map(str, files)) or "the arguments"
        raise InputError(
            f"No review files in {where}: expected CSV, TSV, xlsx, JSON, Parquet, .txt or .review."
        )
    return sources, ignored


def _gather_documents(files: list[File], ignored: list[str]) -> tuple[Sequence[Source], list[str]]:
    siblings: dict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in files:
        siblings[file.parts[:-1]] += [file] if file.may_be_prose else []
    labels = label_names(parts[-1] for parts in siblings)
    verdicts = {
        parts: _hold_one_review_each(group, parts[-1] in labels) for parts, group in siblings.items() if group
    }
    # A folder of one file shows little, so it goes with the others at its depth.
    depths = {len(parts) for parts, verdict in verdicts.items() if verdict}
    folders = [
        Folder(siblings[parts])
        for parts, verdict in verdicts.items()
        if verdict or (verdict is None and len(parts) in depths)
    ]
    # The text files above such folders are lists of links and notes.
    above = {folder.parts[:depth] for folder in folders for depth in range(len(folder.parts))}
    gathered = {file for folder in folders for file in folder.files}
    notes = {file: file.name for file in files if file.may_be_prose and file.parts[:-1] in above}
    others = [file for file in files if file not in notes]
    return [*others, *folders], ignored + [name for file, name in notes.items() if file not in gathered]


def _hold_one_review_each(files: list[File], labelled: bool) -> bool | None:
    """Short text files do if they are numbered, many or in a label's folder, unless they are a few lists."""
    stem, content = _DATA_SUFFIX.sub("", files[0].parts[-1]), b""
    with suppress(Exception), files[0].open() as stream:  # Reading it properly reports the failure.
        content = stream.read(20_000)
    if len(content) == 20_000 or _NOT_PROSE.match(content) or _MANY_REVIEWS.search(stem):
        return False
    lines = sum(bool(line.strip()) for line in content.splitlines())
    numbered = bool(re.search(r"\d", stem))
    if lines < 4 or re.search(rb"\n\r?\n.", content):  # It has paragraphs, so it is no list.
        return bool(labelled or (numbered and files[1:]) or (lines == 1 and files[2:]) or files[50:]) or None
    return bool((labelled and numbered) or files[10 if labelled or numbered else 50 :])


def places_of(sources: Sequence[Source], whole_names: bool) -> dict[Source, Place]:
    files = [source for source in sources if not isinstance(source, Frame)]
    paths = [[decodable(_DATA_SUFFIX.sub("", part)) for part in file.parts] for file in files]
    return dict(zip(files, places(paths, whole_names), strict=True))


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist())


def _expand(path: Path, ignored: list[str]) -> Iterator[Path]:
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on `~name.csv`)
    matches = [str(path)] if os.path.exists(path) else glob.glob(str(path), recursive=True)  # noqa: PTH110, PTH207
    if not matches:
        raise InputError(f"No such file: {decodable(str(path))}")
    for match in map(Path, sorted(matches)):
        if not match.is_dir():
            yield match
            continue
        names = [str(file.relative_to(match)) for file in sorted(match.rglob("*")) if file.is_file()]
        yield from (match / name for name in _holding_data(match, names, ignored))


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
    return [File(path, name) for name in _holding_data(path, names, ignored)]


def _holding_data(container: Path, names: list[str], ignored: list[str]) -> Iterator[str]:
    # Hugging Face saves these two together.
    states = {PurePath(name).with_name("state.json") for name in names if name.endswith("dataset_info.json")}
    for name, inside in zip(names, map(PurePath, names), strict=True):
        if inside in states or any(map(_CLUTTER.match, inside.parts)):
            continue
        if _DATA_SUFFIX.search(name) or _TEXT_FILE.search(name):
            yield name
        else:
            ignored.append(decodable(str(container / name)))
