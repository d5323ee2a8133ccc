"""`connote train` and `connote demo`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from connote_app.cli.declared import taking
from connote_app.cli.options import HostOption, JsonOption, PortOption, StoreOption, serve_store
from connote_app.cli.reading import Files
from connote_trainer.recipe import Recipe
from connote_trainer.settings import RunSettings


@taking()
def train(
    files: Files,
    recipe: Recipe,
    run: RunSettings,
    name: Annotated[str, typer.Option(help="The model's name. Each run adds a version.")] = "default",
    promote: Annotated[
        bool, typer.Option("--promote", help="Make this version live. A first one always is.")
    ] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn from review files, and publish the model to the store."""
    from connote_app.cli.training import train_and_report

    train_and_report(files, recipe, run, store, name, promote, as_json)


def demo(host: HostOption = None, port: PortOption = None) -> None:
    """Train on the built-in synthetic sample and serve it, in a store of its own."""
    from connote_app.cli.training import train_and_report
    from connote_trainer.sample import write_sample

    with tempfile.TemporaryDirectory(prefix="connote-demo-") as folder:
        store, files = str(Path(folder, "demo.db")), [str(write_sample(Path(folder, "synthetic-sample.csv")))]
        run = RunSettings("cpu", checkpoint=Path(folder, "checkpoint"))
        train_and_report(files, Recipe(keep_text=True), run, store, "default", advise=False)
        serve_store(store, host, port, model="default")


def sample(file: Annotated[Path, typer.Argument(help="The CSV file to write.", dir_okay=False)]) -> None:
    """Write the built-in synthetic reviews to a file."""
    from connote.errors import InputError
    from connote_trainer.sample import write_sample

    if file.exists():
        raise InputError(f"{file} already exists. Name a new file.")
    write_sample(file)
