"""Fits our methods and gensim's on one corpus, on one thread, so that a seed gives the same figures."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from scipy import sparse

from connote.arrays import Array
from connote.tables import Tables
from connote_trainer.corpus import Corpus
from connote_trainer.evaluation.reviews import known_words
from connote_trainer.methods import choose_plan
from connote_trainer.pipeline import learn_corpus, prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings, FitSettings


@dataclass(frozen=True)
class Lab:
    """Keeps corpora, fits and scores in a folder, so that tables share them and a stopped run can go on."""

    folder: Path
    seeds: Sequence[int]

    def remember(self, key: object, work: Callable[[], Any]) -> Any:
        path = self.folder / f"{joblib.hash(repr(key))}.joblib"
        if not path.exists():
            joblib.dump(work(), path.with_suffix(".part"))
            path.with_suffix(".part").rename(path)
        return joblib.load(path)

    def corpus(self, source: Path | pd.DataFrame, settings: CorpusSettings) -> Corpus:
        content = source if isinstance(source, Path) else int(pd.util.hash_pandas_object(source).sum())
        folder = self.folder / joblib.hash(repr((content, settings)))
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                prepare(source, Recipe(corpus=settings), Path(scratch, "corpus"))
                Path(scratch, "corpus").rename(folder)
        return Corpus.open(folder)

    def whole_corpus(self, reviews: pd.DataFrame, settings: CorpusSettings) -> Corpus:
        """For experiments that have test reviews of their own."""
        return replace(self.corpus(reviews, settings), held_out=0)

    def fit(self, corpus: Corpus, settings: FitSettings) -> Tables:
        return self.remember(
            (corpus.checksum, corpus.held_out, choose_plan(settings, corpus.fitted_tokens)),
            lambda: learn_corpus(corpus, Recipe(fit=settings), only=()),
        )

    def word2vec(self, corpus: Corpus, **settings: Any) -> Array:
        """gensim's vector for each word of the corpus, from the very tokens that our methods see."""

        def train() -> Array:
            from gensim.models import Word2Vec

            names = np.arange(len(corpus.words)).astype(str).astype(object)
            reviews = [review.tolist() for review in np.split(names[corpus.tokens], corpus.starts[1:-1])]
            return Word2Vec(reviews, min_count=1, workers=1, **settings).wv[names.tolist()]

        return self.remember((corpus.checksum, settings), train)


@dataclass(frozen=True)
class Bags:
    """Texts as counts of a model's words."""

    tables: Tables
    texts: Sequence[str]

    @cached_property
    def counts(self) -> Any:
        tokens, starts = known_words(self.tables, self.texts)
        shape = len(self.texts), len(self.tables.words)
        counts = sparse.csr_matrix((np.ones(len(tokens), np.float32), tokens, starts), shape)
        counts.sum_duplicates()
        return counts

    def means(self, vectors: Array) -> Array:
        return self.counts @ vectors / np.maximum(np.asarray(self.counts.sum(axis=1)), 1)


def spread(values: Iterable[float], digits: int = 3) -> str:
    """The mean, and the standard deviation where there are several."""
    values = list(values)
    mean = f"{np.mean(values):.{digits}f}"
    return f"{mean} ± {np.std(values, ddof=1):.{digits}f}" if len(values) > 1 else mean
