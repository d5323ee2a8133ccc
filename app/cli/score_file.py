"""`connote sentiment --file`: the input's own rows, in order, with the scores as further columns."""

import io
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from app.cli.export import unwind_on_sigterm
from app.cli.options import as_text
from app.cli.output import print_json, printable
from connote.errors import InputError, UnknownDomain
from trainer.reading.options import ReadOptions

if TYPE_CHECKING:
    from connote.export.scoring import RowScorer
    from connote.export.sheets import Writer
    from connote.model import Model
    from trainer.reading import VerbatimRows


def _option(*names: str, metavar: str, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="A file", show_default=False)


FileOption = Annotated[
    str | None, _option("--file", metavar="FILE", help="Score every row of a review file.")
]
OutputOption = Annotated[
    Path | None,
    _option(
        "--output", "-o", metavar="FILE", help="Ends in .csv, .parquet or .jsonl. Default: CSV on stdout."
    ),
]
ColumnsOption = Annotated[
    list[str] | None,
    _option("--domain-column", metavar="COL", help="Column of category paths; or repeat it, one per level."),
]

_LOG_SECONDS = 10
_Scored = Iterator[tuple["VerbatimRows", dict[str, list[Any]]]]


@dataclass(frozen=True)
class FileJob:
    file: str
    output: Path | None
    overwrite: bool
    reading: ReadOptions

    @classmethod
    def of(
        cls,
        file: str | None,
        output: Path | None,
        force: bool,
        reading: ReadOptions,
        columns: list[str] | None,
    ) -> "FileJob | None":
        reading = replace(reading, domain=tuple(columns or ()))
        if file is None and (output or force or reading != ReadOptions()):
            raise InputError("--output and the reading options need --file FILE.")
        return None if file is None else cls(file, output, force, replace(reading, labels=False))


def score_file(model: "Model", job: FileJob, domain: str | None, explain: bool, as_json: bool) -> None:
    from connote.export.files import check_apart, format_of, new_file
    from connote.export.scoring import RowScorer
    from connote.export.sheets import WRITERS, write_csv
    from trainer.reading.sources import find_files

    write = format_of(job.output, {**WRITERS, ".jsonl": None}) if job.output else write_csv
    try:
        scorer, damaged = RowScorer(model, domain, explain=explain), list[int]()
    except UnknownDomain as error:  # In `connote train`, the same option names a column.
        raise UnknownDomain(f"{error.message} To name a column of categories, use --domain-column.") from None
    scored = _score(job, scorer, damaged)
    named = [job.file, *([job.reading.catalog] if job.reading.catalog else [])]
    inputs = {source.path for source in find_files(named)[0]}
    with suppress(io.UnsupportedOperation):  # The shell may have pointed stdout at an input.
        check_apart(os.fstat(sys.stdout.fileno()), inputs)
    unwind_on_sigterm()
    stdout = nullcontext(sys.stdout.buffer)
    with new_file(job.output, overwrite=job.overwrite, inputs=inputs) if job.output else stdout as file:
        if as_json and not job.output:
            _write_object(file, model.name, scored)
        elif write is None:
            file.writelines(line + b"\n" for line in _json_rows(scored))
        else:
            _write_sheet(file, write, scored, job.output)
    summary = {**scorer.summary(), "damaged": sum(damaged)}
    if job.output and as_json:
        print_json({**summary, "file": as_text(str(job.output))})
    else:
        for line in _describe(summary, job.output):
            print(printable(line), file=sys.stdout if job.output else sys.stderr)


def _score(job: FileJob, scorer: "RowScorer", damaged: list[int]) -> _Scored:
    from rich.console import Console

    from trainer.reading import read_verbatim

    console = Console(stderr=True, highlight=False)
    started = logged = time.monotonic()
    # A compressed file does not say how many rows it has, so progress is a count and not a share.
    status = console.status("Scoring")
    with status if console.is_terminal else nullcontext():
        for rows in read_verbatim(job.file, job.reading):
            yield rows, scorer.score(rows.names, rows.texts, rows.paths)
            damaged.append(sum(rows.damaged))
            now = time.monotonic()
            line = f"Scored {scorer.rows:,} rows ({scorer.rows / (now - started):,.0f} a second)"
            status.update(line)
            if not console.is_terminal and now - logged > _LOG_SECONDS:
                console.print(line)
                logged = now
    if not scorer.rows:
        raise InputError(f"{job.file} has no rows to score.")


def _write_sheet(file: BinaryIO, write: "Writer", scored: _Scored, output: Path | None) -> None:
    from connote.export.sheets import write_parquet
    from connote.export.spool import Spool
    from trainer.reading.grids import as_text as cell_text

    # Beside the output, because the folder for temporary files may be in memory.
    with tempfile.TemporaryFile(dir=output and output.parent) as scratch:
        spool = Spool(scratch, cell_text, typed=write is write_parquet)
        for rows, scores in scored:
            # In JSON, `review.text` names a field inside a column, and is no column itself.
            names = [name for name in rows.names if any(name in row for row in rows.rows)]
            spool.add({name: [row.get(name) for row in rows.rows] for name in names}, scores)
        write(file, spool.schema, spool.batches())


def _write_object(file: BinaryIO, model: str, scored: _Scored) -> None:
    opening = b'{"model":"%s","results":[' % model.encode()
    for place, row in enumerate(_json_rows(scored)):
        file.write((b"," if place else opening) + row)
    file.write(b"]}\n")


def _json_rows(scored: _Scored) -> Iterator[bytes]:
    import json

    import orjson

    from trainer.reading.grids import as_text as cell_text

    for rows, scores in scored:
        for row, added in zip(rows.rows, zip(*scores.values(), strict=True), strict=True):
            whole = row | dict(zip(scores, added, strict=True))
            try:
                yield orjson.dumps(whole, default=cell_text)
            except orjson.JSONEncodeError:  # Half a surrogate pair, or a number of over 64 bits.
                yield json.dumps(whole, default=cell_text).encode()


def _describe(summary: dict[str, Any], output: Path | None) -> Iterator[str]:
    labels = ", ".join(f"{count:,} {label}" for label, count in summary["labels"].items())
    yield f"Scored {summary['rows']:,} rows with {summary['model']}: {labels}."
    if (unknown := summary["unknown_categories"])["rows"]:
        yield f"Rows in a category that the model lacks, scored in the nearest domain: {unknown['rows']:,}"
        yield from (f"  {category} as {domain}" for category, domain in unknown["examples"].items())
    if summary["damaged"]:
        yield f"Damaged rows, left unknown in their place: {summary['damaged']:,}"
    if output:
        yield f"Wrote {output}."
