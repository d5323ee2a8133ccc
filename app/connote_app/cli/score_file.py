"""`connote sentiment --file`: the input's own rows, in order, with the scores as further columns."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import connote
from connote.model import Model
from connote_app.cli.export import unwind_on_sigterm
from connote_app.cli.options import as_text
from connote_app.cli.output import print_json, printable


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


def score_file(model: Model, file: str, output: Path | None, as_json: bool, **options: Any) -> None:
    unwind_on_sigterm()
    summary = connote.score_file(model, file, output or sys.stdout.buffer, as_json=as_json, **options)
    if output and as_json:
        print_json({**summary, "file": as_text(str(output))})
    else:
        for line in _describe(summary, output):
            print(printable(line), file=sys.stdout if output else sys.stderr)


def _describe(summary: dict[str, Any], output: Path | None) -> Iterator[str]:
    labels = ", ".join(f"{count:,} {label}" for label, count in summary["labels"].items())
    yield f"Scored {summary['rows']:,} rows with {summary['model']}: {labels}."
    yield "By tone: " + ", ".join(f"{count:,} {tone}" for tone, count in summary["tones"].items()) + "."
    if (unknown := summary["unknown_categories"])["rows"]:
        yield f"Rows in a category that the model lacks, scored in the nearest domain: {unknown['rows']:,}"
        yield from (f"  {category} as {domain}" for category, domain in unknown["examples"].items())
    if summary["damaged"]:
        yield f"Damaged rows, left unknown in their place: {summary['damaged']:,}"
    if output:
        yield f"Wrote {output}."
