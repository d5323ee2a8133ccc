"""`connote topics` and `connote examples`."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

import connote
from connote.errors import InputError
from connote.model import Model
from connote.queries.base import DOMAIN_HELP
from connote.queries.topics import Topic, TopicsReply
from connote_app.cli.declared import taking
from connote_app.cli.options import JsonOption, ModelOption, StoreOption, as_text
from connote_app.cli.output import print_json, print_table, say

_TITLES = {
    "discussed": "Most discussed",
    "complaints": "Complaints",
    "praise": "Praise",
    "rising": "Rising complaints",
}
_PHRASES = 3


@taking(Model.topics)
def topics(
    name: Annotated[
        str | None, typer.Argument(metavar="[DOMAIN]", help=f"{DOMAIN_HELP} Left out, it is the root.")
    ] = None,
    domain: Annotated[str | None, typer.Option("--domain", "-d", hidden=True)] = None,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """List what a domain's reviewers discuss, praise and complain about."""
    if name and domain:
        raise InputError("Name one domain. To compare two, give the second as --against DOMAIN.")
    reply = connote.load(model, store).topics(name or domain, **options)
    if as_json:
        return print_json(reply)
    scope = (
        f" against {reply['against']}"
        if reply["against"]
        else f" since {reply['since']}"
        if reply["since"]
        else ""
    )
    title = f"{_TITLES[reply['kind']]} in {reply['domain']}{scope}"
    say(f"{title}: {reply['reviews']:,} reviews ({reply['model']})")
    if reply["note"]:
        say(reply["note"])
    return print_table([_row(reply, topic) for topic in reply["results"]])


def _row(reply: TopicsReply, topic: Topic) -> dict[str, Any]:
    row: dict[str, Any] = {name: topic.get(name) for name in ("topic", "reviews", "praise", "complaints")}
    counted = {"discussed": "reviews", "praise": "praise"}.get(reply["kind"], "complaints")

    def share(counts: Mapping[str, Any]) -> str:
        return f"{counts[counted] / counts['total']:.1%}"

    if topic["against"]:
        row |= {
            "share_here": share({**topic, "total": reply["reviews"]}),
            "share_there": share(topic["against"]),
        }
    if topic["recent"] and topic["earlier"]:
        row |= {"share_before": share(topic["earlier"]), "share_since": share(topic["recent"])}
    for column, tone in (("praised_as", "positive"), ("blamed_as", "negative")):
        shown = _PHRASES - (reply["kind"] == "discussed")
        row[column] = [phrase["text"] for phrase in topic["phrases"] if phrase["tone"] == tone][:shown]
    return row


@taking(Model.examples)
def examples(
    word: Annotated[str, typer.Argument(metavar="WORD", help="A topic, or any word or phrase.")],
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Show sentences from the reviews that mention a topic or a term."""
    reply = connote.load(model, store).examples(as_text(word), **options)
    if as_json:
        return print_json(reply)
    total = "" if reply["total"] is None else f" of {reply['total']:,}"
    reviews = f"{len(reply['results']):,}{total} reviews in {reply['domain']}"
    tone = f" in a {reply['tone']} tone" if reply["tone"] else ""
    say(f"{reviews} that mention {', '.join(reply['words'] or [reply['word']])}{tone} ({reply['model']})")
    if reply["note"]:
        say(reply["note"])
    rows = [
        {**row, "rating": None if row["rating"] is None else f"{row['rating']:g}"} for row in reply["results"]
    ]
    return print_table(rows, ["text", *([] if tone else ["tone"]), "rating", "date", "source"])
