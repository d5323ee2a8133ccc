"""From reviews to a model: read, fit, and then the method's stages. This order is written only here."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from connote.arrays import Array
from connote.errors import InputError
from connote.tables import Tables
from connote_trainer.analysis.stage import Stage, Work
from connote_trainer.corpus import Corpus
from connote_trainer.corpus.build import build_corpus
from connote_trainer.corpus.scanning import ShuffledReviews
from connote_trainer.fit.loop import Run, fit
from connote_trainer.methods import TRAININGS, choose_plan, fitted_tables
from connote_trainer.pretrained import Pretrained
from connote_trainer.pretrained.sources import with_pretrained
from connote_trainer.pretrained.stage import blend_pretrained
from connote_trainer.prior.base import base_of, with_base
from connote_trainer.prior.passes import focused
from connote_trainer.reading import Report
from connote_trainer.recipe import Recipe
from connote_trainer.scratch import mapped, opened_reviews, scratch_folder, spilled
from connote_trainer.settings import CorpusSettings
from connote_trainer.team import Ranks


@dataclass(frozen=True)
class Learned:
    tables: Tables
    report: Report
    tokens: int
    """In one pass of the fit, before subsampling."""
    seconds: dict[str, float]
    device: str


def learn(source: Any, recipe: Recipe = Recipe(), run: Run = Run(), work_dir: Path | None = None) -> Learned:
    seconds: dict[str, float] = {}
    recipe = _opened(recipe, run.ranks.leads)
    run.progress("Reading", None)
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(run.threads))
        with _timed(seconds, "read"):
            scratch = stack.enter_context(scratch_folder(work_dir))
            reviews = stack.enter_context(opened_reviews(source, recipe.reading, work_dir))
            run.ranks.check_same({"reviews": reviews.checksum, **_asked(recipe)})
            corpus = build_corpus(
                reviews, corpus_settings(recipe), scratch / "corpus", base_of(recipe), run.team
            )
        if corpus.fitted_tokens < run.least_gpu_tokens:
            run = replace(run, device="cpu")
        tables = learn_corpus(corpus, recipe, run, reviews=reviews, scratch=scratch, seconds=seconds)
    return Learned(tables, reviews.report, corpus.fitted_tokens, seconds, run.device)


def prepare(source: Any, recipe: Recipe, folder: Path) -> Corpus:
    """Only the corpus, in a new folder, for those who fit it several times."""
    with opened_reviews(source, recipe.reading) as reviews:
        return build_corpus(reviews, corpus_settings(recipe), folder, base_of(with_base(recipe)))


def _opened(recipe: Recipe, leads: bool) -> Recipe:
    """The recipe with the models that it names at hand. What does not suit is refused before any reading."""
    if recipe.pretrained is not None and blend_pretrained not in TRAININGS[recipe.fit.method].stages:
        message = f"--pretrained is not part of {recipe.fit.method} as published. Use --method joint."
        raise InputError(message, param="pretrained")
    recipe = with_base(recipe)
    return with_pretrained(recipe) if leads else recipe


def learn_corpus(
    corpus: Corpus,
    recipe: Recipe = Recipe(),
    run: Run = Run(),
    *,
    only: Collection[Stage] | None = None,
    reviews: ShuffledReviews | None = None,
    scratch: Path | None = None,
    seconds: dict[str, float] | None = None,
) -> Tables:
    """`only` leaves out the method's other stages. Tables are spilled to `scratch` as they are made."""
    seconds = {} if seconds is None else seconds
    run.progress("Preparing the fit", None)
    with _timed(seconds, "fit"):
        plan = choose_plan(recipe.fit, corpus.fitted_tokens)
        fitted = corpus
        if corpus.prior and not recipe.fit.epochs:
            fitted, plan = focused(corpus, corpus.prior, plan, scratch)
        weights = fit(fitted, plan, run)
    run.progress("Finding terms and training the scorer", None)
    with _timed(seconds, "analyse"):
        if scratch:
            vectors, contexts = (mapped(table[:, : plan.dim], scratch) for table in weights[:2])
            weights = weights._replace(vectors=vectors, contexts=contexts)
        tables = fitted_tables(corpus, plan, weights, run.team)
        del weights
        settings = {**tables.settings, **asdict(corpus_settings(recipe)), "examples": recipe.examples}
        settings |= {"keep_text": recipe.keep_text, "language": corpus.language.code, **_origins(recipe)}
        tables = _agreed(replace(tables, settings=settings), corpus.arrays, run.ranks)
        for stage in TRAININGS[plan.name].stages:
            if only is None or stage in only:
                tables = spilled(tables, scratch) if scratch else tables
                work = Work(corpus, tables, plan, recipe, run.threads, reviews, run.ranks, scratch)
                tables = _agreed(stage(work), tables.arrays, run.ranks)
    return tables


def corpus_settings(recipe: Recipe) -> CorpusSettings:
    return TRAININGS[recipe.fit.method].corpus_settings(recipe.corpus)


def _asked(recipe: Recipe) -> dict[str, Any]:
    """All that decides which steps a run takes."""
    base = base_of(recipe)
    asked = {field.name: getattr(recipe, field.name) for field in fields(recipe) if field.name != "reading"}
    return asked | {"start_from": base and base.fingerprint, "pretrained": recipe.pretrained is not None}


def _agreed(tables: Tables, earlier: Mapping[str, Array], ranks: Ranks) -> Tables:
    """The leader's tables, so that hosts that round differently do not drift apart. Only news is sent."""
    arrays: dict[str, Any] = {}
    own = tables.arrays
    for name, is_new in ranks.agreed([(name, own[name] is not earlier.get(name)) for name in own]):
        arrays[name] = ranks.agreed(own[name] if ranks.leads else None) if is_new else earlier[name]
    return replace(ranks.agreed(replace(tables, arrays={})), arrays=arrays)


def _origins(recipe: Recipe) -> dict[str, Any]:
    """What the model drew on besides its reviews."""
    origins: dict[str, Any] = {}
    if base := base_of(recipe):
        origins["base"] = {"model": base.name, "fingerprint": base.fingerprint}
        if inherited := base.tables.settings.get("pretrained"):
            origins["pretrained"] = inherited
    if isinstance(recipe.pretrained, Pretrained):
        origins["pretrained"] = recipe.pretrained.name
    return origins


@contextmanager
def _timed(seconds: dict[str, float], name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = round(time.perf_counter() - start, 3)
