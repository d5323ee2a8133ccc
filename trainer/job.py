"""One whole training job: choose the hardware, learn, and publish."""

import hashlib
import os
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count

from connote.store import DEFAULT_NAME, Store, check_name
from connote.store.cache import cache_folder
from connote.tables import Tables
from trainer.fit.checkpoint import Checkpoint
from trainer.fit.device import AUTO_GPU_TOKENS, choose_device
from trainer.fit.loop import Progress, Run
from trainer.fit.methods import check_settings
from trainer.fit.team import Team
from trainer.pipeline import learn
from trainer.reading import Report
from trainer.recipe import Recipe
from trainer.settings import DeviceName, RunSettings


@dataclass(frozen=True)
class Trained:
    model: str
    live: bool
    store: str
    device: str
    tokens: int
    seconds: dict[str, float]
    tables: Tables
    report: Report

    def as_dict(self) -> dict[str, Any]:
        tables = self.tables
        return {
            "model": self.model,
            "live": self.live,
            "method": tables.method,
            "device": self.device,
            "tokens": self.tokens,
            "epochs": tables.settings["epochs"],
            "words": len(tables.words),
            "domains": {domain.name: domain.reviews for domain in tables.taxonomy.domains},
            "metrics": tables.metrics,
            "seconds": self.seconds,
            "input": self.report.as_dict(),
        }


def train(
    files: Sequence[str | Path],
    recipe: Recipe = Recipe(),
    settings: RunSettings = RunSettings(),
    *,
    store: str | None = None,
    name: str = DEFAULT_NAME,
    promote: bool = False,
    progress: Progress = lambda doing, share: None,
) -> Trained | None:
    """Train and publish. Under torchrun only rank 0 publishes, and the others return None."""
    started = time.perf_counter()
    check_name(name)
    check_settings(recipe.fit)
    device, target = choose_device(settings.device, recipe.fit), Store(store)
    threads = settings.threads or max(1, cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE", 1)))
    path = settings.checkpoint or _default_checkpoint(target, name, files)
    checkpoint = Checkpoint(path, settings.resume, settings.checkpoint_seconds, not settings.checkpoint)

    with _team(device) as team:
        if team.leads:
            target.prepare()  # Better to fail now than after the fit.
            checkpoint.claim()
        least = AUTO_GPU_TOKENS if settings.device == "auto" else 0
        run = Run(device, threads, checkpoint, team, progress if team.leads else Run.progress, least)
        learned = learn(files, recipe, run, settings.work_dir)
    if learned.tables is None:
        return None

    progress("Publishing", None)
    publishing = time.perf_counter()
    published = target.publish(name, learned.tables, promote=promote)
    checkpoint.remove()
    now = time.perf_counter()
    seconds = {**learned.seconds, "publish": round(now - publishing, 3), "total": round(now - started, 3)}
    return Trained(
        published.model,
        published.live,
        target.url,
        learned.device,
        learned.tokens,
        seconds,
        learned.tables,
        learned.report,
    )


def _default_checkpoint(store: Store, name: str, files: Sequence[str | Path]) -> Path:
    """The same command in the same folder finds it again."""
    command = [Path.cwd(), store.url, *sorted(map(os.path.abspath, files))]
    key = hashlib.sha256(ascii(command).encode()).hexdigest()[:16]
    return cache_folder() / "checkpoints" / f"{name}-{key}"


def _team(device: DeviceName) -> AbstractContextManager[Team]:
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return nullcontext(Team())
    from trainer.fit.distributed import joined

    return joined(device, int(os.environ["LOCAL_RANK"]))
