"""Describes each term by the company that it keeps, counted straight from the corpus.

The fit sees a term's few nearest words as a bag. These two views see what it misses: on which side each
neighbour stands, which tells what could replace the term, and whole reviews, which tell its subject.
"""

from functools import partial

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.tables import unit_length
from connote_trainer.analysis.axes import Axes, whitening
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team

_PLACES = (-2, -1, 1, 2)
_ENOUGH = 2_000
"""A mean has settled by this many uses. Reviews are shuffled, so the first are a fair sample."""
_COMMON_SHARE = 1e-4
"""A neighbour that makes up more of the corpus than this says less."""
_REVIEWS_AT_ONCE, _REVIEWS_A_PIECE, _ROUNDS = 1 << 15, 1 << 10, 2
_USUAL_TOPICALITY, _USUAL_PAIRS, _LEAST_TOPICALITY = 0.2, 10, 0.01


def by_place(corpus: Corpus, features: Array, axes: Axes, team: Team) -> Array:
    """The mean of `features` at each place around a term, reduced to their width."""
    shares = (np.maximum(corpus.counts, 1) / corpus.counts.sum()).astype(np.float32)
    features = features * np.sqrt(np.minimum(_COMMON_SHARE / shares, 1))[:, None]
    features = team.ranks.agreed(features - shares @ features)
    sums = np.zeros((len(features), len(_PLACES), features.shape[1]), np.float32)
    team.each(partial(_add_neighbors, corpus.tokens, corpus.starts, features, sums), _rooms(corpus, team))
    team.ranks.sum(sums)
    rows = sums.reshape(len(features), -1)  # The run's widest table, so it is not copied.
    return axes.whitened(axes.reduced([axes.centred(unit_length(rows, rows), rows)], features.shape[1]))


def by_review(corpus: Corpus, features: Array, axes: Axes, team: Team) -> Array:
    """The mean of the reviews that have a term, where a review is the mean of its terms.

    Each round is a step of the power method towards latent semantic analysis.
    """
    for _ in range(_ROUNDS):
        features = axes.whitened(unit_length(_review_sums(corpus, features, team)[0]), 0.5)
    return features


def topicality(corpus: Corpus, vectors: Array, team: Team) -> Array:
    """How much each term tells of a review's subject: the length of the mean of the reviews that have it.

    It is about 0.5 for "shampoo", 0.1 for "disappointed" and 0.01 for "the".
    """
    sums, reviews = _review_sums(corpus, unit_length(vectors), team)
    # Leave out each review's product with itself, which would make every rare term look topical.
    products, pairs = np.einsum("ij,ij->i", sums, sums) - reviews, reviews * (reviews - 1)
    mean_product = (products + _USUAL_PAIRS * _USUAL_TOPICALITY**2) / (pairs + _USUAL_PAIRS)
    return np.sqrt(mean_product.clip(_LEAST_TOPICALITY**2, 1)).astype(np.float32)


def _review_sums(corpus: Corpus, features: Array, team: Team) -> tuple[Array, Array]:
    """For each term, the sum and the number of its reviews, which are whitened to a mean square of 1."""
    reviews = np.zeros(len(features), np.int64)
    _count_reviews(corpus.tokens, corpus.starts, reviews)
    features = features * np.log((len(corpus) + 2) / (reviews + 1)).astype(np.float32)[:, None]
    features -= (reviews / reviews.sum()).astype(np.float32) @ features
    features = team.ranks.agreed(features)
    sums, added, rooms = np.zeros_like(features), np.minimum(reviews, _ENOUGH), _rooms(corpus, team)
    total, square = np.zeros(features.shape[1]), np.zeros((features.shape[1],) * 2)
    for first in range(0, len(corpus), _REVIEWS_AT_ONCE):
        starts = corpus.starts[first : first + _REVIEWS_AT_ONCE + 1]
        pieces = (
            starts[at : at + _REVIEWS_A_PIECE + 1] for at in range(0, len(starts) - 1, _REVIEWS_A_PIECE)
        )
        means = np.concatenate(list(team.map(partial(_review_means, corpus.tokens, features), pieces)))
        team.each(partial(_add_reviews, corpus.tokens, starts, means, sums), rooms)
        total, square = total + means.sum(axis=0), square + means.T @ means
    team.ranks.sum(sums)
    mean = total / len(corpus)
    covariance = square / len(corpus) - np.outer(mean, mean)
    evening = whitening(covariance)
    evening /= np.sqrt(max(np.trace(evening @ covariance @ evening), 1e-12))
    sums -= added.astype(np.float32)[:, None] * mean.astype(np.float32)
    return sums @ evening, added


def _rooms(corpus: Corpus, team: Team) -> list[Array]:
    """For each thread, how many more uses of each term it is to add."""
    return [own * np.int16(_ENOUGH) for own in team.split(len(corpus.words))]


@kernel
def _add_neighbors(tokens: Array, starts: Array, features: Array, sums: Array, room: Array) -> None:
    for review in range(len(starts) - 1):
        for at in range(starts[review], starts[review + 1]):
            term = tokens[at]
            if room[term]:
                room[term] -= 1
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
def _review_means(tokens: Array, features: Array, starts: Array) -> Array:
    """Of each review's distinct terms, at unit length."""
    means = np.zeros((len(starts) - 1, features.shape[1]), np.float32)
    last = np.full(len(features), -1, np.int32)
    for review, mean in enumerate(means):
        for term in tokens[starts[review] : starts[review + 1]]:
            if last[term] != review:
                last[term] = review
                _add(mean, features[term])
        mean /= np.sqrt((mean * mean).sum()) + np.float32(1e-12)
    return means


@kernel
def _add_reviews(tokens: Array, starts: Array, means: Array, sums: Array, room: Array) -> None:
    """Add each review's mean to each of its terms, once."""
    last = np.full(len(sums), -1, np.int32)
    for review, mean in enumerate(means):
        for term in tokens[starts[review] : starts[review + 1]]:
            if room[term] and last[term] != review:
                room[term], last[term] = room[term] - 1, review
                _add(sums[term], mean)


@inline
def _add(total: Array, row: Array) -> None:
    for column in range(len(total)):
        total[column] += row[column]
