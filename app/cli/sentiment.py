"""`connote sentiment`."""

from typing import Annotated

import typer

import connote
from app.cli.export import ForceOption
from app.cli.options import DomainOption, JsonOption, ModelOption, StoreOption, as_text
from app.cli.output import print_json, print_table, say
from app.cli.reading import with_read_options
from app.cli.score_file import ColumnsOption, FileJob, FileOption, OutputOption, score_file
from connote.errors import InputError
from trainer.reading.options import ReadOptions

_SHOWN_CHARACTERS = 60


@with_read_options
def sentiment(
    reading: ReadOptions,
    texts: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", help="Each in quotes.")] = None,
    file: FileOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
    columns: ColumnsOption = None,
    domain: DomainOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the words that moved each score.")] = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score reviews."""
    texts, job = list(map(as_text, texts or ())), FileJob.of(file, output, force, reading, columns)
    if bool(texts) == bool(job):
        raise InputError("Give the reviews either as arguments, each in quotes, or with --file FILE.")
    if job:
        return score_file(connote.load(model, store), job, domain, explain, as_json)
    reply = connote.load(model, store).sentiment(texts, domain, explain=explain)
    if as_json:
        return print_json(reply)
    say(f"Sentiment in {reply['results'][0]['domain']} ({reply['model']})")
    rows = [
        {
            **result,
            "text": text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 3] + "...",
            "because": [f"{span['text']} {span['weight']:+.2f}" for span in result.get("explanation", [])],
        }
        for text, result in zip(texts, reply["results"], strict=True)
    ]
    return print_table(rows, ["text", "label", "probability", "rating", "coverage", "because"])
