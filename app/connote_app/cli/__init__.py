"""The `connote` command. Its modules import what is slow inside their commands, so that it starts at once."""

import atexit
import gc
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from connote.errors import ConnoteError
from connote_app.cli import evaluate, export, models, queries, reading, sentiment, serve, topics, train
from connote_app.cli.declared import flag_of
from connote_app.cli.output import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _add(panel: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(rich_help_panel=panel)(command)


_add("Learn", train.demo, train.sample, reading.inspect, train.train, evaluate.evaluate)
_add("Ask", queries.domains, queries.vectors, queries.neighbors, queries.terms, queries.word)
_add("Ask", topics.topics, topics.examples, sentiment.sentiment)
_add("Operate", serve.serve)
models.app.command("import")(export.import_version)
app.add_typer(export.app, name="export", rich_help_panel="Operate")
app.add_typer(models.app, name="models", rich_help_panel="Operate")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"connote {version('connote')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the release.")
    ] = False,
) -> None:
    """What words mean, and how they feel, in each category of a review corpus."""


def main() -> None:
    # Imports make many objects and no garbage, so collecting, on the way and at exit, only delays a query.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="connote")
    except (ConnoteError, OSError) as error:  # A full disk or a closed folder is the user's to fix too.
        print("Error:", "\n".join(map(printable, _for_the_shell(error).split("\n"))), file=sys.stderr)
        sys.exit(1)


def _for_the_shell(error: Exception) -> str:
    """A message that opens with the option at fault names it as Python and HTTP do."""
    if not isinstance(error, ConnoteError):
        return str(error)
    if error.param and error.message.startswith(f"{error.param} must "):
        return flag_of(error.param) + error.message.removeprefix(error.param)
    return error.message
