"""`connote sentiment`."""

from typing import Annotated

import typer

import connote
from app.cli.options import DomainOption, JsonOption, ModelOption, StoreOption, as_text
from app.cli.output import print_json, print_table, say

_SHOWN_CHARACTERS = 60


def sentiment(
    texts: Annotated[list[str], typer.Argument(metavar="TEXT...", help="Each in quotes.")],
    domain: DomainOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the words that moved each score.")] = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score reviews."""
    texts = list(map(as_text, texts))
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
