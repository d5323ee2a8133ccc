"""Shows a training run's progress and its summary."""

import shlex
import signal
from collections.abc import Sequence

from rich.console import Console

from connote.store import Published, Store
from connote.taxonomy import Taxonomy
from connote_app.cli.output import print_json, say
from connote_app.cli.reading import print_report
from connote_trainer.fit.plan import FitPlan
from connote_trainer.job import Destination, Trained, run_job
from connote_trainer.progress import shown
from connote_trainer.recipe import Recipe
from connote_trainer.settings import RunSettings
from connote_trainer.summary import figures, shortfalls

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
    lines = ["", *_domains(tables.taxonomy)]
    if base := tables.settings.get("base"):
        carried = int((tables.counts == 0).sum())
        lines.append(
            f"Started from {base['model']}, and carried over {carried:,} words that these reviews lack"
        )
    if pretrained := tables.settings.get("pretrained"):
        lines.append(f"The vectors draw on {pretrained}")
    lines.append(
        f"Fitted {tables.method} on {trained.tokens:,} tokens x {FitPlan.of(tables).epochs} epochs "
        f"in {seconds['fit']:.1f} s ({trained.device}); {len(tables.words):,} words"
    )
    return lines + (list(figures(tables)) or ["Too few reviews to hold any out"]) + shortfalls(tables)


def _domains(tree: Taxonomy) -> list[str]:
    reviewed = [node for node in range(len(tree)) if tree[node].reviews]
    lines = [f"Domains with vectors of their own: {len(reviewed) - 1:,}"]
    if carried := len(tree) - len(reviewed):
        lines[-1] += f", and {carried:,} carried over with no reviews"
    if tree.merged:
        lines[-1] += f" ({len(tree.merged):,} small or only children answer as their parent)"
        shown = sorted(sorted(reviewed, key=lambda node: -tree[node].reviews)[:_SHOWN_DOMAINS])
        lines += [f"  {tree[node].reviews:>10,} {tree[node].name}" for node in shown]
    return lines


def _next_step(published: Published, store: str | None) -> str:
    where = f" --store {shlex.quote(store)}" if store else ""
    name = published.model.partition("@")[0]
    if not published.live:
        return f"Next: connote models promote {published.model}{where}"
    return f"Next: connote serve{where}{'' if name == 'default' else f' --model {name}'}"
