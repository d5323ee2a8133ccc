"""Turns fitted weights into the tables that are stored."""

from collections.abc import Callable

import numpy as np

from connote.arrays import Array
from connote.tables import Embeddings, Predictor, Tables
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.state import Weights, own_rows

_CONTEXT_SHARE = 0.6


def as_tables(
    corpus: Corpus, plan: FitPlan, weights: Weights, served_root: Callable[[Predictor], Array]
) -> Tables:
    """A model with its vectors, before any analysis."""
    words, rows = len(corpus.words), own_rows(corpus, plan)
    vectors = weights.vectors[:, : plan.dim]
    predictor = Predictor(vectors[:words], weights.contexts[:, : plan.dim], weights.direction[0, : plan.dim])
    embeddings = Embeddings(rows.start, rows.word, served_root(predictor), vectors[words:])
    return Tables(
        method=plan.name,
        settings=plan.as_json(),
        metrics={},
        taxonomy=corpus.taxonomy,
        words=corpus.words,
        counts=corpus.counts,
        p_common=weights.p_common if plan.is_mixture else None,
        arrays={**corpus.arrays, **embeddings.named(), **predictor.named()},
    )


def fitted_root(predictor: Predictor) -> Array:
    return predictor.root


def centred_root(predictor: Predictor) -> Array:
    """Negative sampling pushes every row the same way. Cosines are sharper without that shared part."""
    return predictor.root - predictor.root.mean(axis=0)


def root_with_contexts(predictor: Predictor) -> Array:
    """With some of its context vector, a word is also near the words it occurs with: "sharp", "blade"."""
    scale = np.sqrt(predictor.root.var(axis=0).sum() / predictor.contexts.var(axis=0).sum())
    root = _CONTEXT_SHARE * scale * predictor.contexts
    root += predictor.root
    root -= root.mean(axis=0)
    return root
