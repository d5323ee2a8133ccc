"""`connote models`: the versions in a store."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from connote_app.cli.options import JsonOption, StoreOption
from connote_app.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from connote.store import Store, Version

app = typer.Typer(no_args_is_help=True, help="List, promote, roll back, keep and prune versions.")


@app.command("list")
def list_versions(store: StoreOption = None, as_json: JsonOption = False) -> None:
    """Show every version, oldest first."""
    from connote.store import NoModel

    try:
        rows = [version.as_dict() for version in _open(store).versions()]
    except NoModel as empty:
        return print_json({"models": []}) if as_json else say(empty.message)
    if as_json:
        return print_json({"models": rows})
    sized = [{**row, "size": f"{row['bytes'] / 1e6:,.1f} MB"} for row in rows]
    columns = ["model", "live", "kept", "method", "created", "reviews", "words", "domains", "size"]
    return print_table(sized, columns)


@app.command()
def promote(
    model: Annotated[str, typer.Argument(metavar="NAME@VERSION", help="A bare name is its newest version.")],
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a version live. Running servers swap to it by themselves."""
    _report_live(_open(store).promote(model), as_json)


@app.command()
def rollback(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", show_default="default")] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Return to the version that was live before this one."""
    _report_live(_open(store).rollback(name), as_json)


@app.command("keep")
def keep_version(
    model: Annotated[str, typer.Argument(metavar="NAME@VERSION", help="A bare name is its live version.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take the mark off.")] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Mark a version that callers have pinned, so that pruning spares it."""
    version = _open(store).keep(model, not undo)
    if as_json:
        print_json(version.as_dict())
    else:
        say(f"{version.model} {'can be pruned again' if undo else 'is kept: pruning spares it'}.")


@app.command()
def prune(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", show_default="every name")] = None,
    keep: Annotated[int, typer.Option(help="Versions of each name to keep beside the live one.")] = 3,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would go.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove old versions for good. A live or kept one is never removed."""
    opened = _open(store)
    versions = opened.prune(name, keep=keep, dry_run=True)
    if versions and not dry_run:
        if not yes and sys.stdin and sys.stdin.isatty():
            _confirm_removal(versions)
        versions = opened.prune(name, keep=keep, among=versions)
    removed = [version.model for version in versions]
    if as_json:
        print_json({"removed": removed, "dry_run": dry_run})
    else:
        say(f"{'Would remove' if dry_run else 'Removed'} {', '.join(removed) or 'nothing'}.")


@app.command()
def migrate(store: StoreOption = None, as_json: JsonOption = False) -> None:
    """Create the store, or bring its schema up to date. Training does this too."""
    opened = _open(store)
    opened.prepare()
    if as_json:
        print_json({"store": opened.url})
    else:
        say(f"The store {opened.url} is up to date.")


def _confirm_removal(versions: "list[Version]") -> None:
    for version in versions:
        typer.echo(f"  {version.model}  {version.created}  {version.bytes / 1e6:,.1f} MB", err=True)
    typer.echo("Callers that pin one of these will fail. `connote models keep` spares a version.", err=True)
    typer.confirm("Remove them for good?", abort=True, err=True)


def _open(store: str | None) -> "Store":
    from connote.store import Store

    return Store(store)


def _report_live(version: "Version", as_json: bool) -> None:
    if as_json:
        print_json(version.as_dict())
    else:
        say(f"{version.model} is live.")
