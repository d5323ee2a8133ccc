"""`connote sentiment`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

import connote
from connote.errors import InputError
from connote.model import Model
from connote.queries.base import DomainName
from connote.queries.sentiment import Sentiment
from connote_app.cli.declared import taking
from connote_app.cli.export import ForceOption
from connote_app.cli.options import JsonOption, ModelOption, StoreOption, as_text
from connote_app.cli.output import print_json, print_table, say
from connote_app.cli.score_file import ColumnsOption, FileOption, OutputOption, score_file
from connote_trainer.reading.options import ReadOptions

_SHOWN_CHARACTERS = 60


@taking(Model.sentiment, without=["reviews"])
def sentiment(
    reading: ReadOptions,
    texts: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", help="Each in quotes.")] = None,
    file: FileOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
    columns: ColumnsOption = None,
    domain: DomainName = None,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Score reviews."""
    texts = list(map(as_text, texts or ()))
    if file is None and (output or force or columns or reading != ReadOptions()):
        raise InputError("--output and the reading options need --file FILE.")
    if bool(texts) == (file is not None):
        raise InputError("Give the reviews either as arguments, each in quotes, or with --file FILE.")
    if file is not None:
        options |= vars(reading) | {"domain": domain, "domain_column": columns or (), "overwrite": force}
        return score_file(connote.load(model, store), file, output, as_json, **options)
    reply = connote.load(model, store).sentiment(texts, domain, **options)
    if as_json:
        return print_json(reply)
    say(f"Sentiment in {reply['results'][0]['domain']} ({reply['model']})")
    rows = [row for text, result in zip(texts, reply["results"], strict=True) for row in _rows(text, result)]
    return print_table(rows, ["text", "tone", "label", "probability", "rating", "coverage", "because"])


def _rows(text: str, result: Sentiment) -> Iterator[dict[str, Any]]:
    """The review, then each of its sentences and mentions."""
    rating, scale = result["rating"], result["scale"]
    yield {
        **result,
        "text": _shortened(text),
        "rating": f"{rating:.1f} of {scale[1]:g}" if scale and rating is not None else None,
        "because": [f"{span['text']} {span['weight']:+.2f}" for span in result.get("explanation", [])],
    }
    for kind, parts in (("sentence", result.get("sentences", [])), ("target", result.get("targets", []))):
        yield from (
            {**part, "text": f"  {kind}: {_shortened(text[part['start'] : part['end']])}"} for part in parts
        )


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 3] + "..."
