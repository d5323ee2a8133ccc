"""From review files to a model that is ready to publish."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from connote.tables import Tables
from trainer.analysis.embeddings import fitted_tables
from trainer.analysis.examples import collect_examples
from trainer.analysis.likelihood import held_out_positions, log_likelihoods
from trainer.analysis.terms import analyse_terms
from trainer.corpus import Corpus
from trainer.corpus.build import build_corpus
from trainer.fit.loop import Run, fit
from trainer.fit.methods import choose_method
from trainer.reading import Report, read_reviews
from trainer.recipe import Recipe
from trainer.scratch import scratch_folder, spilled
from trainer.sentiment import train_sentiment
from trainer.settings import CorpusSettings

_SCORED_POSITIONS = 20_000


@dataclass(frozen=True)
class Learned:
    tables: Tables | None
    """None in the processes that only helped to fit."""
    report: Report
    tokens: int
    """In one pass of the fit, before subsampling."""
    seconds: dict[str, float]
    device: str


def learn(
    files: Sequence[str | Path],
    recipe: Recipe = Recipe(),
    run: Run = Run(),
    work_dir: Path | None = None,
) -> Learned:
    seconds: dict[str, float] = {}

    @contextmanager
    def stage(name: str, doing: str) -> Iterator[None]:
        run.progress(doing, None)
        start = time.perf_counter()
        yield
        seconds[name] = round(time.perf_counter() - start, 3)

    with scratch_folder(work_dir) as scratch:
        with stage("read", "Reading"):
            reviews = read_reviews(files, recipe.reading, scratch)
            corpus = build_corpus(reviews, corpus_settings(recipe), scratch / "corpus")
        if corpus.fitted_tokens < run.least_gpu_tokens:
            run = replace(run, device="cpu")
        with stage("fit", "Preparing the fit"):
            method = choose_method(recipe.fit, corpus.fitted_tokens)
            weights = fit(corpus, method, run)
        if not run.team.leads:
            return Learned(None, reviews.report, corpus.fitted_tokens, seconds, run.device)
        with stage("analyse", "Finding terms and training the scorer"):
            tables = spilled(fitted_tables(corpus, method, weights), scratch)
            del weights
            tables = _analyse(corpus, tables, run.threads, scratch)
            if recipe.examples:
                tables = replace(
                    tables, arrays={**tables.arrays, **collect_examples(corpus, tables, reviews)}
                )
    settings = {**tables.settings, **asdict(corpus_settings(recipe)), "examples": recipe.examples}
    return Learned(
        replace(tables, settings=settings), reviews.report, corpus.fitted_tokens, seconds, run.device
    )


def corpus_settings(recipe: Recipe) -> CorpusSettings:
    """The domains of `dse` are the top-level categories."""
    if recipe.fit.method == "dse" and recipe.corpus.max_depth != 0:
        return replace(recipe.corpus, max_depth=1)
    return recipe.corpus


def _analyse(corpus: Corpus, tables: Tables, threads: int, scratch: Path) -> Tables:
    """Add the term tables, the sentiment scorer and the held-out figures to fitted vectors."""
    metrics: dict[str, Any] = {"reviews": len(corpus), "held_out_reviews": corpus.held_out}
    scores = log_likelihoods(tables, held_out_positions(tables, corpus, _SCORED_POSITIONS))
    if len(scores):
        metrics["log_likelihood"] = round(float(scores.mean()), 4)
    tables = spilled(analyse_terms(corpus, tables, threads), scratch)
    if tables.method != "hierarchical":
        scorer, metrics["sentiment"] = train_sentiment(corpus, tables, threads, tables.settings["seed"])
        tables = replace(tables, arrays={**tables.arrays, **scorer})
    return replace(tables, metrics=metrics)
