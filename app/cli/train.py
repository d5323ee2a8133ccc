"""`connote train` and `connote demo`."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.options import HostOption, JsonOption, PortOption, StoreOption, serve_store
from app.cli.reading import Files, with_read_options
from trainer.reading.options import ReadOptions
from trainer.recipe import Recipe
from trainer.settings import CorpusSettings, DeviceName, FitSettings, MethodName, RunSettings


def _panel(title: str) -> Any:
    return lambda help, *names, **more: typer.Option(
        *names, help=help, rich_help_panel=title, show_default=False, **more
    )


_model, _corpus, _run = _panel("Model"), _panel("Corpus"), _panel("Running")


@with_read_options
def train(
    files: Files,
    reading: ReadOptions,
    name: Annotated[str, typer.Option(help="The model's name. Each run adds a version.")] = "default",
    promote: Annotated[
        bool, typer.Option("--promote", help="Make this version live. A first one always is.")
    ] = False,
    examples: Annotated[
        bool, typer.Option("--examples", help="Store and serve snippets of review text.")
    ] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
    method: Annotated[MethodName, _model("joint answers every query; the others are the papers'.")] = "joint",
    dim: Annotated[int | None, _model("Length of a vector. Default: 100, or 200 for dse.")] = None,
    window: Annotated[int | None, _model("Context words on each side. Default: 3 to 5, by method.")] = None,
    negatives: Annotated[int | None, _model("Negative samples. Default: 10, or 5 for dse.")] = None,
    subsample: Annotated[float | None, _model("Thins out words above this frequency; 0 keeps all.")] = None,
    epochs: Annotated[int | None, _model("Passes. Default: more for a small corpus.")] = None,
    learning_rate: Annotated[float | None, _model("The first step size.")] = None,
    sigma: Annotated[float | None, _model("Spread of a domain's vectors around its parent's.")] = None,
    sentiment_weight: Annotated[float | None, _model("Weight of the labels in the fit.")] = None,
    seed: Annotated[int, _model("With --threads 1, a seed gives the same model every time.")] = 0,
    min_reviews: Annotated[int | None, _corpus("Smaller categories merge into their parent.", min=1)] = None,
    max_depth: Annotated[int | None, _corpus("Deeper categories merge: 0 is EFE, 1 s-EFE.", min=0)] = None,
    min_count: Annotated[int | None, _corpus("Rarer words are left out. Default: up to 5.", min=1)] = None,
    max_words: Annotated[
        int, _corpus("Size of the vocabulary. Default: 100,000.", min=2)
    ] = CorpusSettings.max_words,
    min_words: Annotated[int, _corpus("Shorter reviews do not train the vectors.", min=0)] = 0,
    stem: Annotated[bool, _corpus("Merge words with one Porter stem.", "--stem")] = False,
    stop_words: Annotated[bool, _corpus("Leave out English stop words.", "--drop-stop-words")] = False,
    device: Annotated[DeviceName, _run("auto takes a GPU if there is one, from 1M words.")] = "auto",
    threads: Annotated[
        int | None, _run("Default: the cores that this process may use.", min=1, max=1024)
    ] = None,
    resume: Annotated[bool, _run("Go on from the checkpoint of the same command.", "--resume")] = False,
    checkpoint: Annotated[Path | None, _run("Default: a file in the cache folder.", dir_okay=False)] = None,
    checkpoint_seconds: Annotated[
        float, _run("Between saves. Default: 10.", min=0)
    ] = RunSettings.checkpoint_seconds,
    work_dir: Annotated[
        Path | None, _run("Where the corpus is spilled.", exists=True, file_okay=False)
    ] = None,
) -> None:
    """Learn from review files, and publish the model to the store."""
    from app.cli.training import train_and_report

    corpus = CorpusSettings(min_reviews, max_depth, min_count, max_words, min_words, stem, stop_words)
    fit = FitSettings(
        method, dim, window, negatives, subsample, epochs, learning_rate, sigma, sentiment_weight, seed
    )
    run = RunSettings(device, threads, resume, checkpoint, checkpoint_seconds, work_dir)
    train_and_report(files, Recipe(reading, corpus, fit, examples), run, store, name, promote, as_json)


def demo(host: HostOption = None, port: PortOption = None) -> None:
    """Train on the built-in synthetic sample and serve it, in a store of its own."""
    from app.cli.training import train_and_report
    from trainer.sample import write_sample

    with tempfile.TemporaryDirectory(prefix="connote-demo-") as folder:
        store, files = str(Path(folder, "demo.db")), [str(write_sample(Path(folder, "synthetic-sample.csv")))]
        run = RunSettings("cpu", checkpoint=Path(folder, "checkpoint"))
        train_and_report(files, Recipe(examples=True), run, store, "default", advise=False)
        serve_store(store, host, port, model="default")


def sample(file: Annotated[Path, typer.Argument(help="The CSV file to write.", dir_okay=False)]) -> None:
    """Write the built-in synthetic reviews to a file."""
    from connote.errors import InputError
    from trainer.sample import write_sample

    if file.exists():
        raise InputError(f"{file} already exists. Name a new file.")
    write_sample(file)
