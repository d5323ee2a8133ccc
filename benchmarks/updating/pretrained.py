"""`--pretrained`, with the smallest of the usual sentence-transformers models."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.common import AMAZON_TRAIN, SHARED
from benchmarks.updating.common import Rows, shuffled, synonym_share, train
from benchmarks.vectors import figures
from benchmarks.vectors.__main__ import planted_shifts
from connote_trainer.analysis.embeddings import finish_vectors
from connote_trainer.pipeline import learn_corpus, prepare
from connote_trainer.pretrained import Pretrained
from connote_trainer.pretrained.sources import with_pretrained
from connote_trainer.pretrained.stage import blend_pretrained
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_TEXTS, _FEW = 5_000, 2_000


@cache
def minilm() -> Pretrained:
    """It encodes each term once for all the runs."""
    source, rows = with_pretrained(Recipe(pretrained=MINILM)).pretrained, {}

    def encode(terms: Sequence[str]) -> np.ndarray:
        if new := [term for term in terms if term not in rows]:
            rows.update(zip(new, source.encode(new), strict=True))
        return np.array([rows[term] for term in terms])

    return replace(source, encode=encode)


def quality(seed: int) -> Rows:
    unseen = pd.read_csv(SHARED / "data/deep-taxonomy.csv.gz", nrows=_TEXTS)
    texts, leaves = unseen.Text.tolist(), unseen.Cat3.factorize()[0]
    yield (
        "TF-IDF",
        {"Same leaf": figures.same_leaf(TfidfVectorizer(sublinear_tf=True).fit_transform(texts), leaves)},
    )
    for name, reviews in (
        ("`amazon24`", AMAZON_TRAIN),
        (f"{_FEW:,} of `amazon24`", shuffled("amazon24", seed)[:_FEW]),
        (f"{_FEW:,} of `clothing`", shuffled("clothing", seed)[:_FEW]),
    ):
        for way, options in (("", {}), (", pretrained", {"pretrained": minilm()})):
            model = train(reviews, seed, **options)[0]
            yield (
                name + way,
                {
                    "Synonyms": synonym_share(model),
                    "Same leaf": figures.same_leaf(model.embed(texts)[0], leaves),
                },
            )


def planted(seed: int) -> Rows:
    recipe = Recipe(fit=FitSettings(seed=seed), pretrained=minilm())
    learn = partial(learn_corpus, recipe=recipe, only=[blend_pretrained, finish_vectors])
    with tempfile.TemporaryDirectory() as scratch:
        corpus = prepare(AMAZON_TRAIN, recipe, Path(scratch, "corpus"))
        yield "`amazon24`, pretrained", {"Average precision": planted_shifts(corpus, learn(corpus), learn)}
