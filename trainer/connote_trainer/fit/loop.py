"""The training loop of every method, on every device, alone or across machines."""

import math
import threading
import time
from dataclasses import asdict, dataclass, field

import numpy as np

from connote.errors import ConnoteError, InputError, TrainingFailed
from connote_trainer.corpus import Corpus
from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.device import open_device
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.schedule import Round, rounds
from connote_trainer.fit.sharing import SharedDevice, restore, round_chunks
from connote_trainer.fit.signals import stop_on_signals
from connote_trainer.fit.state import Weights, initial_weights, own_rows
from connote_trainer.prior.weights import start_from
from connote_trainer.progress import Progress, quiet
from connote_trainer.settings import DeviceName
from connote_trainer.team import Ranks, Team

_LARGEST_WEIGHT = 1e3
_QUICK_SAVE_BYTES = 400e6
"""Larger tables take too long to save on the way out, so an interrupted fit keeps its last periodic save."""


class Interrupted(ConnoteError):
    code = "interrupted"


@dataclass(frozen=True)
class Run:
    """Where and how a fit runs. None of it is part of the model."""

    device: DeviceName = "cpu"
    threads: int = 1
    checkpoint: Checkpoint | None = None
    ranks: Ranks = field(default_factory=Ranks)
    progress: Progress = quiet
    least_gpu_tokens: int = 0
    """`learn` fits a smaller corpus on the CPU."""

    @property
    def team(self) -> Team:
        return Team(self.threads, self.ranks)


def fit(corpus: Corpus, plan: FitPlan, run: Run) -> Weights:
    if not corpus.fitted_tokens:
        raise InputError("No review is left to learn from. Is --min-words too high?")
    with stop_on_signals() as stop:
        return _fit(corpus, plan, run, stop)


def _fit(corpus: Corpus, plan: FitPlan, run: Run, stop: threading.Event) -> Weights:
    weights, ranks, checkpoint = initial_weights(corpus, plan), run.ranks, run.checkpoint
    about = {"data": corpus.checksum, **asdict(plan), "device": run.device, "processes": ranks.size}
    about["base"] = corpus.prior.fingerprint if corpus.prior else None
    if corpus.prior:
        start_from(corpus.prior, weights, own_rows(corpus, plan), plan)
    if run.device == "cpu":
        about["threads"] = run.threads  # They decide the size of a chunk.
    ranks.check_same(about)
    resumed = restore(ranks, checkpoint, weights, about) if checkpoint and checkpoint.resume else 0
    device = open_device(run.device, corpus, plan, weights, run.threads)
    shared = SharedDevice(ranks, device)

    chunks = round_chunks(ranks, corpus.fitted_tokens // device.chunk_tokens + 1)
    doing = f"{'Resuming' if resumed else 'Fitting'} on {device.name}"
    done = tokens = 0
    next_save = time.monotonic() + (checkpoint.seconds if checkpoint else math.inf)
    for round_ in rounds(corpus, plan, device.chunk_tokens, chunks):
        left = round_.chunks[max(resumed - done, 0) :]
        done, tokens = done + len(round_.chunks), tokens + round_.tokens
        if not left:
            continue
        run.progress(doing, (tokens - round_.tokens) / (plan.epochs * corpus.fitted_tokens))
        undone = shared.train(left, stop)
        if not undone:
            _finish_round(device.weights, corpus, plan, round_)
        stopping = any(ranks.gather(stop.is_set()))
        quick = sum(table.nbytes for table in weights) < _QUICK_SAVE_BYTES
        if checkpoint and ranks.leads and (quick if stopping else time.monotonic() > next_save):
            started = time.monotonic()
            checkpoint.save(device.fetch(), done - undone, about)
            # Saving takes at most a twentieth of the time.
            next_save = time.monotonic() + max(checkpoint.seconds, 20 * (time.monotonic() - started))
        if stopping:
            raise Interrupted(
                "Stopped, and nothing was published. Add --resume to go on from the last checkpoint."
            )

    run.progress(doing, 1.0)
    weights = device.fetch()
    _check_stable(weights.vectors, plan)
    return weights


def _finish_round(weights: Weights, corpus: Corpus, plan: FitPlan, round_: Round) -> None:
    """The parts of the objective that belong to the whole tables. NumPy and torch share these operators."""
    if plan.sigma < math.inf:
        # The Gaussian prior counts once per epoch. Its gradient shrinks each offset in proportion.
        rate = plan.offset_pace * float(np.mean([chunk.rate for chunk in round_.chunks]))
        weights.vectors[len(corpus.words) :] *= math.exp(
            -rate * round_.tokens / corpus.fitted_tokens / plan.sigma**2
        )
    if plan.is_mixture and round_.ends_epoch:
        # Eq. 13. A trace of the old value keeps an unseen word's p(z) as it was.
        sums, counts = weights.posteriors.T
        weights.p_common[:] = ((sums + 1e-6 * weights.p_common) / (counts + 1e-6)).clip(1e-4, 1 - 1e-4)
        weights.posteriors[:] = 0
    # The commonest words are the first to blow up.
    _check_stable(weights.contexts[:100], plan)


def _check_stable(table: np.ndarray, plan: FitPlan) -> None:
    if not -_LARGEST_WEIGHT < float(table.min()) <= float(table.max()) < _LARGEST_WEIGHT:
        raise TrainingFailed(
            f"The fit diverged; nothing was published. Try a --learning-rate below {plan.learning_rate:g}."
        )
