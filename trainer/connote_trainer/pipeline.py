"""From reviews to a model: read, fit, and then the method's stages. This order is written only here."""

import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from connote.tables import Tables
from connote_trainer.analysis.stage import Stage, Work
from connote_trainer.corpus import Corpus
from connote_trainer.corpus.build import ShuffledReviews, build_corpus
from connote_trainer.fit.loop import Run, fit
from connote_trainer.methods import TRAININGS, choose_plan, fitted_tables
from connote_trainer.reading import Report
from connote_trainer.recipe import Recipe
from connote_trainer.scratch import opened_reviews, scratch_folder, spilled
from connote_trainer.settings import CorpusSettings


@dataclass(frozen=True)
class Learned:
    tables: Tables | None
    """None in the processes that only helped to fit."""
    report: Report
    tokens: int
    """In one pass of the fit, before subsampling."""
    seconds: dict[str, float]
    device: str


def learn(source: Any, recipe: Recipe = Recipe(), run: Run = Run(), work_dir: Path | None = None) -> Learned:
    seconds: dict[str, float] = {}
    run.progress("Reading", None)
    with ExitStack() as stack:
        with _timed(seconds, "read"):
            scratch = stack.enter_context(scratch_folder(work_dir))
            reviews = stack.enter_context(opened_reviews(source, recipe.reading, work_dir))
            corpus = build_corpus(reviews, corpus_settings(recipe), scratch / "corpus")
        if corpus.fitted_tokens < run.least_gpu_tokens:
            run = replace(run, device="cpu")
        tables = learn_corpus(corpus, recipe, run, reviews=reviews, scratch=scratch, seconds=seconds)
    return Learned(tables, reviews.report, corpus.fitted_tokens, seconds, run.device)


def prepare(source: Any, recipe: Recipe, folder: Path) -> Corpus:
    """Only the corpus, in a new folder, for those who fit it several times."""
    with opened_reviews(source, recipe.reading) as reviews:
        return build_corpus(reviews, corpus_settings(recipe), folder)


def learn_corpus(
    corpus: Corpus,
    recipe: Recipe = Recipe(),
    run: Run = Run(),
    *,
    only: Collection[Stage] | None = None,
    reviews: ShuffledReviews | None = None,
    scratch: Path | None = None,
    seconds: dict[str, float] | None = None,
) -> Tables | None:
    """`only` leaves out the method's other stages. Tables are spilled to `scratch` as they are made."""
    seconds = {} if seconds is None else seconds
    run.progress("Preparing the fit", None)
    with _timed(seconds, "fit"):
        plan = choose_plan(recipe.fit, corpus.fitted_tokens)
        weights = fit(corpus, plan, run)
    if not run.ranks.leads:
        return None
    run.progress("Finding terms and training the scorer", None)
    with _timed(seconds, "analyse"):
        tables = fitted_tables(corpus, plan, weights)
        del weights
        settings = {**tables.settings, **asdict(corpus_settings(recipe)), "examples": recipe.examples}
        tables = replace(tables, settings={**settings, "language": corpus.language.code})
        for stage in TRAININGS[plan.name].stages:
            if only is None or stage in only:
                tables = spilled(tables, scratch) if scratch else tables
                tables = stage(Work(corpus, tables, plan, recipe, run.threads, reviews))
    return tables


def corpus_settings(recipe: Recipe) -> CorpusSettings:
    return TRAININGS[recipe.fit.method].corpus_settings(recipe.corpus)


@contextmanager
def _timed(seconds: dict[str, float], name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = round(time.perf_counter() - start, 3)
