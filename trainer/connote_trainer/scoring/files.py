"""Writes the input's own rows, in order, with the scores as further columns."""

import io
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from connote.errors import InputError
from connote.export.files import Location, Summary, check_apart, format_of, new_file
from connote.export.sheets import WRITERS, Writer, write_csv, write_parquet
from connote_trainer.progress import Progress
from connote_trainer.reading import ReadOptions, VerbatimRows, read_verbatim
from connote_trainer.reading.finding import given_files
from connote_trainer.reading.grids import as_text
from connote_trainer.scoring.columns import RowScorer
from connote_trainer.scoring.spool import Spool

_Scored = Iterator[tuple[VerbatimRows, dict[str, list[Any]]]]


def score_rows(
    scorer: RowScorer,
    source: Any,
    reading: ReadOptions,
    output: Location | BinaryIO,
    progress: Progress,
    *,
    overwrite: bool = False,
    as_json: bool = False,
) -> Summary:
    """A file's ending names its format. A stream gets CSV, or one JSON object."""
    inputs, damaged = given_files(source, reading.catalog), list[int]()
    scored = _score(scorer, source, replace(reading, labels=False), damaged, progress)
    if isinstance(output, str | os.PathLike):
        write = format_of(output, {**WRITERS, ".jsonl": None})
        with new_file(output, overwrite=overwrite, inputs=inputs) as file:
            if write:
                _write_sheet(file, write, scored, Path(output).parent)
            else:
                file.writelines(line + b"\n" for line in _json_rows(scored))
    else:
        with suppress(io.UnsupportedOperation):  # The shell may have pointed stdout at an input.
            check_apart(os.fstat(output.fileno()), inputs)
        if as_json:
            _write_object(output, scorer, scored)
        else:
            _write_sheet(output, write_csv, scored, None)
    return {**scorer.summary(), "damaged": sum(damaged)}


def _score(
    scorer: RowScorer, source: Any, reading: ReadOptions, damaged: list[int], progress: Progress
) -> _Scored:
    for rows in read_verbatim(source, reading):
        yield rows, scorer.score(rows.names, rows.texts, rows.paths)
        damaged.append(sum(rows.damaged))
        # A compressed file does not say how many rows it has, so progress is a count and not a share.
        progress("Scoring rows", scorer.rows)
    if not scorer.rows:
        raise InputError(
            f"{source if isinstance(source, str | os.PathLike) else 'The source'} has no rows to score."
        )


def _write_sheet(file: BinaryIO, write: Writer, scored: _Scored, folder: Path | None) -> None:
    # Beside the output, because the folder for temporary files may be in memory.
    with tempfile.TemporaryFile(dir=folder) as scratch:
        spool = Spool(scratch, as_text, typed=write is write_parquet)
        for rows, scores in scored:
            # In JSON, `review.text` names a field inside a column, and is no column itself.
            names = [name for name in rows.names if any(name in row for row in rows.rows)]
            spool.add({name: [row.get(name) for row in rows.rows] for name in names}, scores)
        write(file, spool.schema, spool.batches())


def _write_object(file: BinaryIO, scorer: RowScorer, scored: _Scored) -> None:
    opening = orjson.dumps(scorer.version)[:-1] + b',"results":['
    for place, row in enumerate(_json_rows(scored)):
        file.write((b"," if place else opening) + row)
    file.write(b"]}\n")


def _json_rows(scored: _Scored) -> Iterator[bytes]:
    for rows, scores in scored:
        for row, added in zip(rows.rows, zip(*scores.values(), strict=True), strict=True):
            whole = row | dict(zip(scores, added, strict=True))
            try:
                yield orjson.dumps(whole, default=as_text)
            except orjson.JSONEncodeError:  # Half a surrogate pair, or a number of over 64 bits.
                yield json.dumps(whole, default=as_text).encode()
