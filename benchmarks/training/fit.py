"""The fit beside gensim's in file mode, on the same threads: `python -m benchmarks.training.fit [PART...]`.

quality: the time that `joint` takes to reach the quality of gensim's CBOW.
papers: the papers' methods against gensim at their own settings, also with AVX2 alone.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

from benchmarks.common import AMAZON_TRAIN, print_table, timed
from benchmarks.training.quality import probe, probe_tables, with_test_share
from benchmarks.vectors import figures
from connote import Model
from connote.filler import filler_words
from connote.ranking import handicaps
from connote_trainer.analysis.embeddings import finish_vectors
from connote_trainer.corpus import Corpus
from connote_trainer.fit.loop import Run
from connote_trainer.methods import choose_plan
from connote_trainer.pipeline import learn_corpus, prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings, FitSettings

QUALITY = ["Synonyms", *figures.PAIRS, "Probe"]
CBOW = {"vector_size": 100, "window": 5, "negative": 10, "sample": 1e-4, "alpha": 0.05, "epochs": 10}
_PAPER_EPOCHS = 3
_AVX2_ONLY = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma,+f16c,+bmi,+bmi2",
    "OPENBLAS_CORETYPE": "Haswell",
}


def fit_gensim(corpus: Corpus, threads: int, **settings) -> tuple[float, list[float]]:
    """The seconds of `train` alone, and its quality. Its neighbours get our rule for rare words."""
    words = np.array(corpus.words, dtype=object)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lines:
        for review in np.split(words[corpus.tokens], corpus.starts[1:-1])[corpus.held_out :]:
            print(" ".join(review), file=lines)
        lines.flush()
        model = Word2Vec(workers=threads, min_count=1, **settings)  # The corpus has no rarer words.
        model.build_vocab(corpus_file=lines.name)
        _, seconds = timed(
            lambda: model.train(corpus_file=lines.name, total_words=corpus.fitted_tokens, epochs=model.epochs)
        )
    rows = np.array([model.wv[word] if word in model.wv else np.zeros(model.vector_size) for word in words])
    rule = handicaps(corpus.counts, filler_words(corpus.words, corpus.counts, corpus.language)).sum(axis=1)
    near = figures.nearest(corpus.words, rows, _queries(corpus.words), rule)
    pairs = [figures.pair_correlation(name, model.wv.__getitem__, model.wv) for name in figures.PAIRS]
    return seconds, [figures.synonym_share(near), *pairs, probe(corpus, lambda node: rows)]


def fit_ours(corpus: Corpus, settings: FitSettings, threads: int) -> tuple[float, list[float]]:
    """The seconds of all that makes the served vectors, and their quality."""
    recipe, run = Recipe(fit=settings), Run(threads=threads)
    tables, seconds = timed(lambda: learn_corpus(corpus, recipe, run, only=[finish_vectors]))
    model = Model.of(tables)
    near = model.neighbors_batch(_queries(tables.words))["results"]
    share = figures.synonym_share({row["word"]: [each["word"] for each in row["results"]] for row in near})
    pairs = [
        figures.pair_correlation(
            name, lambda word: model.vectors(word)["results"][0]["vector"], set(tables.words)
        )
        for name in figures.PAIRS
    ]
    return seconds, [share, *pairs, probe_tables(corpus, tables)]


def _queries(words: Sequence[str]) -> list[str]:
    return sorted(figures.synonyms().keys() & set(words))


def _corpus(recipe: Recipe, folder: Path, threads: int) -> Corpus:
    corpus = with_test_share(prepare(AMAZON_TRAIN, recipe, folder))
    warming = Recipe(fit=FitSettings(recipe.fit.method, epochs=1))
    learn_corpus(with_test_share(corpus, 0.99), warming, Run(threads=threads), only=[finish_vectors])
    return corpus


def to_equal_quality(folder: Path, threads: int) -> Iterator[list[object]]:
    """Ours with more and more epochs, until it matches CBOW on every measure; and then with its default."""
    single_words = prepare(AMAZON_TRAIN, Recipe(corpus=CorpusSettings(phrases=False)), folder / "words")
    theirs, goal = fit_gensim(with_test_share(single_words), threads, **CBOW)
    yield ["gensim CBOW", CBOW["epochs"], f"{theirs:.1f}", "1.0", *goal]
    corpus = _corpus(Recipe(), folder / "terms", threads)
    default, reached = choose_plan(FitSettings(), corpus.fitted_tokens).epochs, False
    for epochs in range(1, default + 1):
        if not reached or epochs == default:
            ours, quality = fit_ours(corpus, FitSettings(epochs=epochs), threads)
            reached = all(own >= other for own, other in zip(quality, goal, strict=True))
            if reached or epochs == default:
                name = "`joint`, by default" if epochs == default else "`joint`, to that quality"
                yield [name, epochs, f"{ours:.1f}", f"{theirs / ours:.1f}", *quality]


def as_published(method: str, folder: Path, threads: int) -> list[object]:
    settings = FitSettings(method, epochs=_PAPER_EPOCHS)
    corpus = _corpus(Recipe(fit=settings), folder / method, threads)
    plan = choose_plan(settings, corpus.fitted_tokens)
    alike = {
        "vector_size": plan.dim,
        "window": plan.window,
        "negative": plan.negatives,
        "sample": plan.subsample,
    }
    ours, quality = fit_ours(corpus, settings, threads)
    theirs, others = fit_gensim(corpus, threads, sg=plan.is_mixture, epochs=plan.epochs, **alike)
    tokens = plan.epochs * corpus.fitted_tokens / 1e6
    speeds = (f"{figure:.1f}" for figure in (tokens / ours, tokens / theirs, theirs / ours))
    pairs = (f"{own:.3f}, {other:.3f}" for own, other in zip(quality, others, strict=True))
    return [f"`{method}`", "skip-gram" if plan.is_mixture else "CBOW", *speeds, *pairs]


def with_avx2_only(threads: int) -> list[object]:
    command = [sys.executable, "-m", __spec__.name, "dse-row", f"--threads={threads}"]
    row = json.loads(
        subprocess.run(command, env=os.environ | _AVX2_ONLY, check=True, stdout=subprocess.PIPE).stdout
    )
    return [f"{row[0]}, AVX2 only", *row[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["quality", "papers"])
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, threads = Path(scratch), options.threads
        if "quality" in options.parts:
            print_table(["Fit", "Epochs", "Seconds", "Ratio", *QUALITY], to_equal_quality(folder, threads))
        if "papers" in options.parts:
            rows = [as_published(method, folder, threads) for method in ("hierarchical", "dse")]
            header = [
                "Method",
                "gensim's",
                "M tokens/s",
                "Peer's",
                "Ratio",
                *(f"{each}: ours, peer's" for each in QUALITY),
            ]
            print_table(header, [*rows, with_avx2_only(threads)])
        if "dse-row" in options.parts:
            print(json.dumps(as_published("dse", folder, threads)))


if __name__ == "__main__":
    main()
