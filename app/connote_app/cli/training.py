"""Shows a training run's progress and its summary."""

import shlex
import signal
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console

from connote.store import Published, Store
from connote_app.cli.output import print_json, say
from connote_app.cli.reading import print_report
from connote_trainer.fit.plan import FitPlan
from connote_trainer.job import Destination, Trained, run_job
from connote_trainer.progress import shown
from connote_trainer.recipe import Recipe
from connote_trainer.settings import RunSettings

_SHOWN_DOMAINS = 40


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
    destination = Destination(Store(store), name, promote)
    with shown(True) as progress:
        trained = run_job(files, recipe, run, destination, progress)
    if trained is None or trained.published is None:
        return
    if as_json:
        print_json(trained.as_dict())
        return
    print_report(trained.report, Console())
    published = trained.published
    state = "live" if published.live else "not live yet"
    for line in _summary(trained):
        say(line)
    say(f"Published {published.model} ({state}) in {trained.seconds['total']:.1f} s")
    if advise:
        say(_next_step(published, destination.store.url if store else None))


def _summary(trained: Trained) -> list[str]:
    tables, seconds = trained.tables, trained.seconds
    tree, epochs = tables.taxonomy, FitPlan.of(tables).epochs
    lines = ["", f"Domains with vectors of their own: {len(tree) - 1:,}"]
    if tree.merged:
        lines[-1] += f" ({len(tree.merged):,} small or only children answer as their parent)"
        shown = sorted(sorted(range(len(tree)), key=lambda node: -tree[node].reviews)[:_SHOWN_DOMAINS])
        lines += [f"  {tree[node].reviews:>10,} {tree[node].name}" for node in shown]
    lines.append(
        f"Fitted {tables.method} on {trained.tokens:,} tokens x {epochs} epochs in {seconds['fit']:.1f} s "
        f"({trained.device}); {len(tables.words):,} words"
    )
    return lines + (_figures(tables.metrics) or ["Too few reviews to hold any out"])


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


def _next_step(published: Published, store: str | None) -> str:
    where = f" --store {shlex.quote(store)}" if store else ""
    name = published.model.partition("@")[0]
    if not published.live:
        return f"Next: connote models promote {published.model}{where}"
    return f"Next: connote serve{where}{'' if name == 'default' else f' --model {name}'}"
