"""`connote export`, and `connote models import`."""

import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

import connote
from connote.options import About
from connote.queries.base import DOMAIN_HELP, DomainName
from connote.queries.neighbors import ScopeOption
from connote.queries.terms import Against, Kind
from connote.queries.topics import MAX_TOPICS, Period, Since, TopicKind, TopicsAgainst
from connote.queries.vectors import RepresentationOption
from connote_app.cli.declared import taking
from connote_app.cli.options import JsonOption, ModelOption, StoreOption, as_text
from connote_app.cli.output import print_json, say

app = typer.Typer(
    no_args_is_help=True, help="Write vectors, topics, terms, lexicons or a whole version to a file."
)

ForceOption = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
_Sheet = Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .csv or .parquet.")]
_OneOrAll = Annotated[
    str | None, typer.Option("--domain", "-d", metavar="DOMAIN", show_default="every one", help=DOMAIN_HELP)
]
_TopicCount = Annotated[int, About("Topics in each ranking.")]
_SHOWN_NOTES = 5


@app.callback()
def unwind_on_sigterm() -> None:
    # So that a partial file is removed, on systems where it has a name.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


@app.command()
@taking()
def vectors(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .txt or .vec for text, or in .bin.")],
    domain: DomainName = None,
    scope: ScopeOption = "domain",
    representation: RepresentationOption = None,
    force: ForceOption = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """A domain's vectors in word2vec format, which gensim loads."""
    from connote.export import write_vectors

    opened = connote.load(model, store)
    reply = write_vectors(opened, file, domain, scope=scope, representation=representation, overwrite=force)
    _report(reply, file, f"{reply['words']:,} vectors of {reply['domain']}", as_json)


@app.command()
@taking()
def terms(
    file: _Sheet,
    domain: _OneOrAll = None,
    kind: Annotated[Kind | None, About("The ranking. Left out, it is every one.")] = None,
    k: Annotated[int, About("Terms in each ranking.")] = 100,
    against: Against = None,
    force: ForceOption = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """The words that set each domain apart, with their evidence."""
    from connote.export import write_terms

    reply = write_terms(connote.load(model, store), file, domain, kind, k, against=against, overwrite=force)
    _report(reply, file, f"{reply['rows']:,} terms by {', '.join(reply['kinds'])}", as_json)
    if reply["notes"] and not as_json:
        say(f"Empty rankings: {len(reply['notes']):,} (--json explains each)")
        for note in reply["notes"][:_SHOWN_NOTES]:
            say(f"  {note}")


@app.command()
@taking()
def topics(
    file: _Sheet,
    domain: _OneOrAll = None,
    kind: Annotated[TopicKind | None, About("The ranking. Left out, it is every one.")] = None,
    k: _TopicCount = MAX_TOPICS,
    against: TopicsAgainst = None,
    since: Since = None,
    force: ForceOption = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """What each domain's reviewers discuss, praise and complain about."""
    from connote.export import write_topics

    opened = connote.load(model, store)
    reply = write_topics(opened, file, domain, kind, k, against=against, since=since, overwrite=force)
    _report(reply, file, f"{reply['rows']:,} topics by {', '.join(reply['kinds'])}", as_json)


@app.command()
@taking()
def trends(
    file: _Sheet,
    domain: _OneOrAll = None,
    k: _TopicCount = MAX_TOPICS,
    period: Annotated[Period, About("The step.")] = "month",
    force: ForceOption = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Each topic's mentions, praise and complaints over time."""
    from connote.export import write_trends

    reply = write_trends(connote.load(model, store), file, domain, k, period=period, overwrite=force)
    _report(reply, file, f"{reply['rows']:,} rows of trends", as_json)


@app.command()
def lexicon(
    file: _Sheet,
    domain: _OneOrAll = None,
    force: ForceOption = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Each word's polarity in each domain."""
    from connote.export import write_lexicon

    reply = write_lexicon(connote.load(model, store), file, domain, overwrite=force)
    _report(reply, file, f"{reply['rows']:,} polarities", as_json)


@app.command("model")
def whole_version(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Any name, such as reviews.connote.")],
    force: ForceOption = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """A whole version, for `connote models import`."""
    from connote.export import write_bundle

    reply = write_bundle(connote.load(model, store), file, overwrite=force)
    _report(reply, file, f"{reply['bytes'] / 1e6:,.1f} MB", as_json)


def import_version(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Made by `connote export model`.")],
    name: Annotated[str | None, typer.Option(help="Its name here.", show_default="the name it had")] = None,
    promote: Annotated[
        bool, typer.Option("--promote", help="Make this version live. A first one always is.")
    ] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add an exported version to the store, as the next version of its name."""
    from connote.export import read_bundle
    from connote.store import Store

    opened, bundle = Store(store), read_bundle(file)
    published = opened.publish(name or bundle.name, bundle.tables, promote=promote)
    if as_json:
        return print_json({"model": published.model, "live": published.live, "source": bundle.model})
    state = "live" if published.live else f"not live until `connote models promote {published.model}`"
    return say(f"Imported {bundle.model} as {published.model} ({state}).")


def _report(reply: Mapping[str, Any], file: Path, what: str, as_json: bool) -> None:
    if as_json:
        print_json({**reply, "file": as_text(str(file))})
    else:
        say(f"Wrote {what} to {file} ({reply['model']}).")
