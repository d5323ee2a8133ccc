"""Describes the words around an occurrence by one short vector, in which different words look most different.

The neighbours' word and context vectors are summed in four bands. Linear discriminant analysis, with words as
the classes, keeps the directions in which words differ most compared with the occurrences of one word. The
projection is folded into the embeddings, so that an occurrence's vector is just a sum of table rows.
"""

import numpy as np

from connote.arrays import Array
from connote.tables import Predictor, unit_length
from connote_trainer.corpus import Corpus
from connote_trainer.fit.state import aligned_rows

WIDTH = 64
BANDS = ((-1,), (1,), (-2, 2), (-5, -4, -3, 3, 4, 5))
"""The nearest neighbours tell most about a word's sense and least about the topic, so they are kept apart."""

_EMBEDDING_AXES = 64
_SAMPLE_TOKENS, _SAMPLE_WORDS, _SAMPLE_USES = 2_000_000, 3_000, 32


def context_tables(corpus: Corpus, fitted: Predictor) -> Array:
    """Row `band * words + word` is what that word adds to a context from that band."""
    both = (table.astype(np.float32) for table in (fitted.root, fitted.contexts))
    vectors = np.hstack([unit_length(table - table.mean(axis=0)) for table in both])
    features = _principal_axes(vectors, corpus.counts)
    projection = _discriminants(*_sample(corpus, features))
    tables = aligned_rows(len(BANDS) * len(features), WIDTH)
    for table, part in zip(np.split(tables, len(BANDS)), np.split(projection, len(BANDS)), strict=True):
        table[:, : part.shape[1]] = features @ part
    return tables


def _whitening(covariance: Array) -> Array:
    """Columns that give variance 1, the widest axis first. The ridge keeps an empty axis finite."""
    variances, axes = np.linalg.eigh(covariance.astype(np.float64))
    return (axes / np.sqrt(variances + 1e-2 * variances.mean() + 1e-5))[:, ::-1]


def _principal_axes(vectors: Array, counts: Array) -> Array:
    """The leading axes of the embeddings. They are the ones that two seeds agree on."""
    weights = (counts**0.75 / (counts**0.75).sum()).astype(np.float32)
    vectors = vectors - weights @ vectors
    axes = _whitening(vectors.T @ (weights[:, None] * vectors))[:, :_EMBEDDING_AXES]
    features = unit_length(vectors @ axes.astype(np.float32))
    return features - (counts / counts.sum()).astype(np.float32) @ features


def _sample(corpus: Corpus, features: Array) -> tuple[Array, Array]:
    """Return the banded contexts of some occurrences of each common word, and how many each word has."""
    starts = corpus.starts[: corpus.starts.searchsorted(_SAMPLE_TOKENS) + 1]
    tokens = corpus.tokens[: starts[-1]]
    places = np.minimum(tokens, _SAMPLE_WORDS).astype(np.uint16).argsort(kind="stable")
    found = np.bincount(tokens, minlength=_SAMPLE_WORDS)[:_SAMPLE_WORDS]
    uses = np.minimum(found, _SAMPLE_USES)
    # Evenly spaced among the word's occurrences, so that few come from the same review.
    word = np.repeat(np.arange(_SAMPLE_WORDS), uses)
    nth = np.arange(len(word)) - (uses.cumsum() - uses)[word]
    places = places[(found.cumsum() - found)[word] + nth * found[word] // uses[word]]

    review = starts.searchsorted(places, side="right") - 1
    first, stop = starts[review], starts[review + 1]
    padded = np.vstack([features, np.zeros_like(features[:1])])

    def neighbors(offset: int) -> Array:
        inside = (first <= places + offset) & (places + offset < stop)
        return padded.take(np.where(inside, tokens.take(places + offset, mode="clip"), -1), axis=0)

    return np.hstack([sum(map(neighbors, band)) / len(band) ** 0.5 for band in BANDS]), uses[uses > 0]


def _discriminants(contexts: Array, uses: Array) -> Array:
    """The projection, scaled so that contexts have a squared length of about 1."""
    contexts -= contexts.mean(axis=0)
    means = np.array([part.mean(axis=0) for part in np.split(contexts, uses.cumsum()[:-1])])
    between = means.T @ (uses[:, None] * means)
    # By the total spread: that within words is near zero for set phrases, which would drown all else.
    whitening = _whitening(contexts.T @ contexts / len(contexts))
    spread, axes = np.linalg.eigh(whitening.T @ between @ whitening / len(contexts))
    # Chance alone sets the means of so few occurrences apart by this much.
    weights = np.sqrt(np.maximum(spread[::-1][:WIDTH] - len(uses) / len(contexts), 1e-6))
    projection = whitening @ axes[:, ::-1][:, :WIDTH] * np.sqrt(weights / weights.sum())
    band_sizes = np.repeat([len(band) for band in BANDS], len(projection) // len(BANDS))
    return (projection / np.sqrt(band_sizes)[:, None]).astype(np.float32)
