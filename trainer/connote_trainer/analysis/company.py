"""Describes each term by the company that it keeps, counted straight from the corpus.

The fit sees a term's few nearest words as a bag. These two views see what it misses: on which side each
neighbour stands, which tells what could replace the term, and whole reviews, which tell its subject.
"""

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.tables import unit_length
from connote_trainer.analysis.axes import Axes, whitening
from connote_trainer.corpus import Corpus

_PLACES = (-2, -1, 1, 2)
_ENOUGH = 2_000
"""A mean has settled by this many uses. Reviews are shuffled, so the first are a fair sample."""
_COMMON_SHARE = 1e-4
"""A neighbour that makes up more of the corpus than this says less."""
_REVIEWS_AT_ONCE, _ROUNDS = 1 << 13, 2
_USUAL_TOPICALITY, _USUAL_PAIRS, _LEAST_TOPICALITY = 0.2, 10, 0.01


def by_place(corpus: Corpus, features: Array, axes: Axes) -> Array:
    """The mean of `features` at each place around a term, reduced to their width."""
    shares = (np.maximum(corpus.counts, 1) / corpus.counts.sum()).astype(np.float32)
    features = features * np.sqrt(np.minimum(_COMMON_SHARE / shares, 1))[:, None]
    features -= shares @ features
    sums = np.zeros((len(features), len(_PLACES), features.shape[1]), np.float32)
    _add_neighbors(corpus.tokens, corpus.starts, features, sums)
    sums = unit_length(sums.reshape(len(features), -1))
    return axes.whitened(axes.reduced([axes.centred(sums)], features.shape[1]))


def by_review(corpus: Corpus, features: Array, axes: Axes) -> Array:
    """The mean of the reviews that have a term, where a review is the mean of its terms.

    Each round is a step of the power method towards latent semantic analysis.
    """
    for _ in range(_ROUNDS):
        features = axes.whitened(unit_length(_review_sums(corpus, features)[0]), 0.5)
    return features


def topicality(corpus: Corpus, vectors: Array) -> Array:
    """How much each term tells of a review's subject: the length of the mean of the reviews that have it.

    It is about 0.5 for "shampoo", 0.1 for "disappointed" and 0.01 for "the".
    """
    sums, reviews = _review_sums(corpus, unit_length(vectors))
    # Leave out each review's product with itself, which would make every rare term look topical.
    products, pairs = np.einsum("ij,ij->i", sums, sums) - reviews, reviews * (reviews - 1)
    mean_product = (products + _USUAL_PAIRS * _USUAL_TOPICALITY**2) / (pairs + _USUAL_PAIRS)
    return np.sqrt(mean_product.clip(_LEAST_TOPICALITY**2, 1)).astype(np.float32)


def _review_sums(corpus: Corpus, features: Array) -> tuple[Array, Array]:
    """For each term, the sum and the number of its reviews, which are whitened to a mean square of 1."""
    reviews = np.zeros(len(features), np.int64)
    _count_reviews(corpus.tokens, corpus.starts, reviews)
    features = features * np.log((len(corpus) + 2) / (reviews + 1)).astype(np.float32)[:, None]
    features -= (reviews / reviews.sum()).astype(np.float32) @ features
    sums, added = np.zeros_like(features), np.zeros(len(features), np.int64)
    total, square = np.zeros(features.shape[1]), np.zeros((features.shape[1],) * 2)
    for first in range(0, len(corpus), _REVIEWS_AT_ONCE):
        starts = corpus.starts[first : first + _REVIEWS_AT_ONCE + 1]
        means = _add_reviews(corpus.tokens, starts, features, sums, added)
        total, square = total + means.sum(axis=0), square + means.T @ means
    mean = total / len(corpus)
    covariance = square / len(corpus) - np.outer(mean, mean)
    evening = whitening(covariance)
    evening /= np.sqrt(max(np.trace(evening @ covariance @ evening), 1e-12))
    sums -= added.astype(np.float32)[:, None] * mean.astype(np.float32)
    return sums @ evening, added


@kernel
def _add_neighbors(tokens: Array, starts: Array, features: Array, sums: Array) -> None:
    added = np.zeros(len(features), np.int32)
    for review in range(len(starts) - 1):
        for at in range(starts[review], starts[review + 1]):
            term = tokens[at]
            if added[term] < _ENOUGH:
                added[term] += 1
                for side, place in enumerate(_PLACES):
                    if starts[review] <= at + place < starts[review + 1]:
                        _add(sums[term, side], features[tokens[at + place]])


@kernel
def _count_reviews(tokens: Array, starts: Array, reviews: Array) -> None:
    last = np.full(len(reviews), -1, np.int64)
    for review in range(len(starts) - 1):
        for term in tokens[starts[review] : starts[review + 1]]:
            reviews[term] += last[term] != review
            last[term] = review


@kernel
def _add_reviews(tokens: Array, starts: Array, features: Array, sums: Array, added: Array) -> Array:
    """Add each review's unit-length mean to each of its terms, once, and return the means."""
    means = np.zeros((len(starts) - 1, features.shape[1]), np.float32)
    is_met = np.zeros(len(features), np.bool_)
    for review in range(len(means)):
        terms, mean = tokens[starts[review] : starts[review + 1]], means[review]
        for term in terms:
            if not is_met[term]:
                is_met[term] = True
                _add(mean, features[term])
        mean /= np.sqrt((mean * mean).sum()) + np.float32(1e-12)
        for term in terms:
            if is_met[term] and added[term] < _ENOUGH:
                added[term] += 1
                _add(sums[term], mean)
            is_met[term] = False
    return means


@inline
def _add(total: Array, row: Array) -> None:
    for column in range(len(total)):
        total[column] += row[column]
