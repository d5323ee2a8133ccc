"""The fit's tokens/s beside gensim's in file mode, at the same settings and on the same tokens."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

from benchmarks.common import AMAZON_TRAIN, print_table, timed
from benchmarks.training.quality import probe, probe_tables, with_test_share
from connote_trainer.corpus import Corpus
from connote_trainer.fit.loop import Run, fit
from connote_trainer.fit.plan import FitPlan
from connote_trainer.methods import TRAININGS, choose_plan, fitted_tables
from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings

HEADER = ["Method", "Peer", "M tokens/s", "Peer's", "Ratio", "Probe accuracy", "Peer's"]


def gensim_like(plan: FitPlan, threads: int, min_count: int = 5) -> Word2Vec:
    return Word2Vec(
        sg=plan.is_mixture,
        vector_size=plan.dim,
        window=plan.window,
        negative=plan.negatives,
        sample=plan.subsample,
        epochs=plan.epochs,
        workers=threads,
        min_count=min_count,
    )


def fit_gensim(corpus: Corpus, plan: FitPlan, threads: int, file: Path) -> tuple[np.ndarray, float]:
    """Return its vectors in our word order, and the seconds of `train` alone."""
    words = np.array(corpus.words, dtype=object)
    with file.open("w", encoding="utf-8") as lines:
        for review in range(corpus.held_out, len(corpus)):
            print(
                " ".join(words[corpus.tokens[corpus.starts[review] : corpus.starts[review + 1]]]), file=lines
            )
    model = gensim_like(plan, threads, min_count=1)  # The corpus holds only words of the vocabulary.
    model.build_vocab(corpus_file=str(file))
    _, seconds = timed(
        lambda: model.train(corpus_file=str(file), total_words=corpus.fitted_tokens, epochs=plan.epochs)
    )
    return np.array([model.wv[word] if word in model.wv else np.zeros(plan.dim) for word in words]), seconds


def compare(file: Path, name: str, epochs: int | None, threads: int) -> list[object]:
    settings = FitSettings(name, epochs=epochs)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = with_test_share(prepare(file, Recipe(fit=settings), Path(scratch, "corpus")))
        plan, run = choose_plan(settings, corpus.fitted_tokens), Run(threads=threads)
        fit(with_test_share(corpus, 0.99), choose_plan(FitSettings(name, epochs=1), 1), run)  # Compiles.
        weights, ours = timed(lambda: fit(corpus, plan, run))
        vectors, theirs = fit_gensim(corpus, plan, threads, Path(scratch, "lines.txt"))
        tokens = plan.epochs * corpus.fitted_tokens / 1e6
        return [
            f"`{name}`, {plan.epochs} epochs",
            "gensim skip-gram" if plan.is_mixture else "gensim CBOW",
            *(f"{figure:.1f}" for figure in (tokens / ours, tokens / theirs, theirs / ours)),
            probe_tables(corpus, fitted_tables(corpus, plan, weights)),
            probe(corpus, lambda node: vectors),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, default=AMAZON_TRAIN)
    parser.add_argument("--methods", nargs="+", default=list(TRAININGS))
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    print_table(
        HEADER, (compare(options.file, name, options.epochs, options.threads) for name in options.methods)
    )


if __name__ == "__main__":
    main()
