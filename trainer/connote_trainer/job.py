"""One whole training job: choose the hardware, learn, and publish if there is somewhere to."""

import hashlib
import os
import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count

from connote.errors import InputError
from connote.store import DEFAULT_NAME, Published, Store, check_name
from connote.store.cache import cache_folder
from connote.tables import Tables
from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.device import AUTO_GPU_TOKENS, choose_device
from connote_trainer.fit.loop import Run
from connote_trainer.fit.plan import FitPlan
from connote_trainer.methods import choose_plan
from connote_trainer.pipeline import learn
from connote_trainer.prior.base import with_base
from connote_trainer.progress import Progress, quiet
from connote_trainer.reading import Report
from connote_trainer.reading.finding import given_files
from connote_trainer.recipe import Recipe
from connote_trainer.settings import DeviceName, RunSettings
from connote_trainer.summary import shortfalls
from connote_trainer.team import Ranks


@dataclass(frozen=True)
class Destination:
    store: Store
    name: str = DEFAULT_NAME
    promote: bool = False

    def __post_init__(self) -> None:
        check_name(self.name)


@dataclass(frozen=True)
class Trained:
    tables: Tables
    published: Published | None
    device: str
    tokens: int
    seconds: dict[str, float]
    report: Report

    def as_dict(self) -> dict[str, Any]:
        tables = self.tables
        return {
            **(vars(self.published) if self.published else {}),
            "method": tables.method,
            "device": self.device,
            "tokens": self.tokens,
            "epochs": FitPlan.of(tables).epochs,
            "words": len(tables.words),
            "domains": {domain.name: domain.reviews for domain in tables.taxonomy.domains},
            "base": tables.settings.get("base"),
            "pretrained": tables.settings.get("pretrained"),
            "metrics": tables.metrics,
            "shortfalls": shortfalls(tables),
            "seconds": self.seconds,
            "input": self.report.as_dict(),
        }


def run_job(
    source: Any,
    recipe: Recipe = Recipe(),
    settings: RunSettings = RunSettings(),
    destination: Destination | None = None,
    progress: Progress = quiet,
) -> Trained | None:
    """Under torchrun only rank 0 has a model, and the others return None."""
    started = time.perf_counter()
    work_dir = Path(settings.work_dir) if settings.work_dir else None
    if work_dir and not work_dir.is_dir():
        raise InputError(f"--work-dir {work_dir} is not a folder.", param="work_dir")
    recipe = with_base(recipe, destination.store if destination else None)
    device = choose_device(settings.device, choose_plan(recipe.fit, tokens=0))
    threads = settings.threads or max(1, cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE", 1)))
    path = Path(settings.checkpoint or _default_checkpoint(source, destination))
    checkpoint = Checkpoint(path, settings.resume, settings.checkpoint_seconds, not settings.checkpoint)

    with _ranks(device) as ranks:
        threads = min(ranks.gather(threads))  # Their shares are equal, so the slowest sets the pace anyway.
        if ranks.leads:  # Better to fail now than after the fit.
            if destination:
                destination.store.prepare()
            checkpoint.claim()
        least = AUTO_GPU_TOKENS if settings.device == "auto" else 0
        run = Run(device, threads, checkpoint, ranks, progress if ranks.leads else quiet, least)
        learned = learn(source, recipe, run, work_dir)
    if not ranks.leads:
        return None

    published, seconds = None, learned.seconds
    if destination:
        progress("Publishing", None)
        publishing = time.perf_counter()
        published = destination.store.publish(destination.name, learned.tables, promote=destination.promote)
        seconds["publish"] = round(time.perf_counter() - publishing, 3)
    checkpoint.remove()
    seconds["total"] = round(time.perf_counter() - started, 3)
    return Trained(learned.tables, published, learned.device, learned.tokens, seconds, learned.report)


def _default_checkpoint(source: Any, destination: Destination | None) -> Path:
    """The same command in the same folder finds it again."""
    name, store = (destination.name, destination.store.url) if destination else ("unpublished", "")
    command = [Path.cwd(), store, *sorted(map(os.path.abspath, given_files(source)))]
    key = hashlib.sha256(ascii(command).encode()).hexdigest()[:16]
    return cache_folder() / "checkpoints" / f"{name}-{key}"


def _ranks(device: DeviceName) -> AbstractContextManager[Ranks]:
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return nullcontext(Ranks())
    from connote_trainer.team.distributed import joined

    return joined(device, int(os.environ["LOCAL_RANK"]))
