"""Shi's setup: every method's word vectors for one pair of Blitzer's domains."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import Stemmer

from benchmarks.common import SHARED
from benchmarks.papers.fitting import Lab
from connote.arrays import Array
from connote.methods import vectors_of
from connote.queries.vectors import Representation
from connote.tables import Tables
from connote_trainer.corpus import Corpus
from connote_trainer.settings import CorpusSettings, FitSettings

Pair = tuple[str, str]

PAIRS = {
    f"{p[0]}&{q[0]}".upper(): (p, q) for p, q in combinations(("books", "dvd", "electronics", "kitchen"), 2)
}
PREPROCESSING = CorpusSettings(min_words=5, stem=True, stop_words=True)
SKIP_GRAM = {"sg": 1, "vector_size": 200, "window": 3, "negative": 5, "epochs": 15}


@cache
def reviews(name: str) -> pd.DataFrame:
    return pd.read_parquet(SHARED / f"data/blitzer/{name}.parquet")


def corpus_of(lab: Lab, domains: tuple[str, ...], settings: CorpusSettings = PREPROCESSING) -> Corpus:
    return lab.whole_corpus(reviews("corpus")[reviews("corpus").domain.isin(domains)], settings)


def dse(lab: Lab, pair: Pair, seed: int) -> Tables:
    return lab.fit(corpus_of(lab, pair), FitSettings("dse", seed=seed))


@dataclass(frozen=True)
class Embedding:
    tables: Tables
    """The model whose vocabulary numbers the rows."""
    vectors: dict[str | None, Array]
    """By domain, and under None for a word outside any domain."""

    @classmethod
    def of(cls, tables: Tables, pair: Pair, representation: Representation | None = None) -> "Embedding":
        vectors, words = vectors_of(tables), np.arange(len(tables.words))
        own = {domain: vectors.at(tables.taxonomy.resolve(domain), words, representation) for domain in pair}
        return cls(tables, {**own, None: vectors.at(0, words, representation and "common")})


def embeddings(lab: Lab, pair: Pair, seed: int) -> dict[str, Embedding]:
    corpus, tables = corpus_of(lab, pair), dse(lab, pair, seed)
    p, q = (_one_domain(lab, domain, corpus, seed) for domain in pair)
    skip_grams = {
        "EmbeddingP": p,
        "EmbeddingQ": q,
        "EmbeddingCat": np.hstack([p, q]),
        "EmbeddingAll": lab.word2vec(corpus, **SKIP_GRAM, seed=seed),
    }
    joint = lab.fit(corpus, FitSettings(seed=seed))
    default = lab.fit(corpus_of(lab, pair, CorpusSettings()), FitSettings(seed=seed))
    return {
        **{name: Embedding(tables, dict.fromkeys((*pair, None), rows)) for name, rows in skip_grams.items()},
        "DSE_c": Embedding.of(tables, pair, "concatenated"),
        "DSE_w": Embedding.of(tables, pair, "weighted"),
        "joint, the paper's preprocessing": Embedding.of(joint, pair),
        "joint, all defaults": Embedding.of(default, pair),
    }


def _one_domain(lab: Lab, domain: str, both: Corpus, seed: int) -> Array:
    """A skip-gram of one domain, in the pair's vocabulary. A word that the domain lacks is zero."""
    own, stems = corpus_of(lab, (domain,)), Stemmer.Stemmer("porter").stemWords
    rows = {stem: row for row, stem in enumerate(stems(own.words))}
    vectors = np.pad(lab.word2vec(own, **SKIP_GRAM, seed=seed), ((0, 1), (0, 0)))
    return vectors[[rows.get(stem, -1) for stem in stems(both.words)]]
