"""Shows a training run's progress and its summary."""

import shlex
import signal
import time
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from app.cli.output import print_json, say
from app.cli.reading import print_report
from trainer.job import Trained, train
from trainer.recipe import Recipe
from trainer.settings import RunSettings

_SHOWN_DOMAINS = 40
_LOG_SECONDS = 10


def train_and_report(
    files: Sequence[str],
    recipe: Recipe,
    run: RunSettings,
    store: str | None,
    name: str,
    promote: bool = False,
    as_json: bool = False,
    *,
    advise: bool = True,
) -> None:
    # Outside the fit, SIGTERM unwinds as Ctrl-C does, so that spilled files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _Display() as display:
        trained = train(files, recipe, run, store=store, name=name, promote=promote, progress=display.show)
    if trained is None:
        return
    if as_json:
        print_json(trained.as_dict())
        return
    print_report(trained.report, Console())
    for line in _summary(trained) + (_advice(trained, store) if advise else []):
        say(line)


class _Display(Progress):
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        console = Console(stderr=True, highlight=False)
        super().__init__(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._doing, self._logged = "", 0.0

    def show(self, doing: str, share: float | None) -> None:
        if doing != self._doing:
            for task in self.task_ids:
                self.remove_task(task)
            self.add_task("", total=None if share is None else 1)
            self.console.print(doing)
            self._doing, self._logged = doing, time.monotonic()
        self.update(self.task_ids[0], completed=share)
        if self.disable and share and time.monotonic() - self._logged > _LOG_SECONDS:
            self.console.print(f"  {share:.0%}")
            self._logged = time.monotonic()


def _summary(trained: Trained) -> list[str]:
    tables, seconds = trained.tables, trained.seconds
    tree, epochs = tables.taxonomy, tables.settings["epochs"]
    lines = ["", f"Domains with vectors of their own: {len(tree) - 1:,}"]
    if tree.merged:
        lines[-1] += f" ({len(tree.merged):,} small or only children answer as their parent)"
        shown = sorted(sorted(range(len(tree)), key=lambda node: -tree[node].reviews)[:_SHOWN_DOMAINS])
        lines += [f"  {tree[node].reviews:>10,} {tree[node].name}" for node in shown]
    lines.append(
        f"Fitted {tables.method} on {trained.tokens:,} tokens x {epochs} epochs in {seconds['fit']:.1f} s "
        f"({trained.device}); {len(tables.words):,} words"
    )
    lines += _figures(tables.metrics) or ["Too few reviews to hold any out"]
    state = "live" if trained.live else "not live yet"
    return [*lines, f"Published {trained.model} ({state}) in {seconds['total']:.1f} s"]


def _figures(metrics: Mapping[str, Any]) -> list[str]:
    """Each with its own number of reviews: a small corpus sets aside more of them to judge the scorer."""
    lines = []
    if (likelihood := metrics.get("log_likelihood")) is not None:
        lines.append(f"On {metrics['held_out_reviews']:,} held-out reviews: log-likelihood {likelihood:.3f}")
    if "accuracy" in (sentiment := metrics.get("sentiment", {})):
        lines.append(
            f"On {sentiment['reviews']:,} held-out reviews with labels: "
            f"sentiment accuracy {sentiment['accuracy']:.3f}, macro-F1 {sentiment['macro_f1']:.3f}"
        )
    return lines


def _advice(trained: Trained, store: str | None) -> list[str]:
    where = f" --store {shlex.quote(trained.store)}" if store else ""
    name = trained.model.partition("@")[0]
    if not trained.live:
        return [f"Next: connote models promote {trained.model}{where}"]
    return [f"Next: connote serve{where}{'' if name == 'default' else f' --model {name}'}"]
