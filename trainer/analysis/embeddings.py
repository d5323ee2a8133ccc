"""Turns fitted weights into the tables that are stored."""

import numpy as np

from connote.arrays import Array
from connote.tables import Embeddings, Predictor, Tables
from trainer.corpus import Corpus
from trainer.fit.methods import Method
from trainer.fit.state import Weights, own_rows

_CONTEXT_SHARE = 0.6


def fitted_tables(corpus: Corpus, method: Method, weights: Weights) -> Tables:
    """A model with its vectors, before any analysis."""
    words, rows = len(corpus.words), own_rows(corpus, method)
    vectors = weights.vectors[:, : method.dim]
    predictor = Predictor(
        vectors[:words], weights.contexts[:, : method.dim], weights.direction[0, : method.dim]
    )
    embeddings = Embeddings(rows.start, rows.word, _served_root(method, predictor), vectors[words:])
    return Tables(
        method=method.name,
        settings=method.as_json(),
        metrics={},
        taxonomy=corpus.taxonomy,
        words=corpus.words,
        counts=corpus.counts,
        p_common=weights.p_common if method.step == "dse" else None,
        arrays={**corpus.arrays, **embeddings.named(), **predictor.named()},
    )


def _served_root(method: Method, predictor: Predictor) -> Array:
    if method.step == "dse":
        return predictor.root
    # With some of its context vector, a word is also near the words it occurs with: "sharp", "blade".
    share = _CONTEXT_SHARE if method.name == "joint" else 0
    scale = np.sqrt(predictor.root.var(axis=0).sum() / predictor.contexts.var(axis=0).sum())
    root = share * scale * predictor.contexts
    root += predictor.root
    # Negative sampling pushes every row the same way. Cosines are sharper without that shared part.
    root -= root.mean(axis=0)
    return root
