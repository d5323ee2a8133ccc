"""Describes each term by the company that it keeps, counted straight from the corpus.

The fit sees a term's few nearest words as a bag. These two views see what it misses: on which side each
neighbour stands, which tells what could replace the term, and whole reviews, which tell its subject.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.tables import unit_length
from connote_trainer.analysis.axes import Axes, whitening
from connote_trainer.corpus import Corpus
from connote_trainer.cpu.rows import as_rows, dot, load, prefetch, store, zero
from connote_trainer.fit.state import aligned_rows
from connote_trainer.team import Team

_PLACES = (-2, -1, 1, 2)
_ENOUGH = 2_000
"""A mean has settled by this many uses. Reviews are shuffled, so the first are a fair sample."""
_COMMON_SHARE = 1e-4
"""A neighbour that makes up more of the corpus than this says less."""
_REVIEWS_AT_ONCE, _REVIEWS_A_PIECE, _ROUNDS = 1 << 14, 1 << 10, 2
_AHEAD = 8
"""Rows that are on their way from memory while one is added."""
_USUAL_TOPICALITY, _USUAL_PAIRS, _LEAST_TOPICALITY = 0.2, 10, 0.01


def by_place(corpus: Corpus, features: Array, axes: Axes, team: Team) -> Array:
    """The mean of `features` at each place around a term, reduced to their width."""
    shares = (np.maximum(corpus.counts, 1) / corpus.counts.sum()).astype(np.float32)
    features = features * np.sqrt(np.minimum(_COMMON_SHARE / shares, 1))[:, None]
    terms, dim = features.shape
    features = _aligned(team.ranks.agreed(features - shares @ features))
    sums = aligned_rows(terms * len(_PLACES), dim)
    rooms = [own * np.int16(_ENOUGH) for own in team.split(terms)]
    team.each(partial(_add_neighbors, corpus.tokens, corpus.starts, as_rows(features), as_rows(sums)), rooms)
    team.ranks.sum(sums)
    rows = sums.reshape(terms, -1)  # The run's widest table, so it is not copied.
    return axes.whitened(axes.reduced([axes.centred(unit_length(rows, rows), rows)], dim))


def by_review(corpus: Corpus, features: Array, axes: Axes, team: Team) -> Array:
    """The mean of the reviews that have a term, where a review is the mean of its terms.

    Each round is a step of the power method towards latent semantic analysis.
    """
    spread = _Spread.of(corpus)
    for _ in range(_ROUNDS):
        features = axes.whitened(unit_length(_review_sums(corpus, spread, features, team)), 0.5)
    return features


def topicality(corpus: Corpus, vectors: Array, team: Team) -> Array:
    """How much each term tells of a review's subject: the length of the mean of the reviews that have it.

    It is about 0.5 for "shampoo", 0.1 for "disappointed" and 0.01 for "the".
    """
    spread = _Spread.of(corpus)
    sums, reviews = _review_sums(corpus, spread, unit_length(vectors), team), spread.added
    # Leave out each review's product with itself, which would make every rare term look topical.
    products, pairs = np.einsum("ij,ij->i", sums, sums) - reviews, reviews * (reviews - 1)
    mean_product = (products + _USUAL_PAIRS * _USUAL_TOPICALITY**2) / (pairs + _USUAL_PAIRS)
    return np.sqrt(mean_product.clip(_LEAST_TOPICALITY**2, 1)).astype(np.float32)


class _Spread(NamedTuple):
    """For each term, how many reviews have it, and the review before which it has had enough."""

    reviews: Array
    stops: Array

    @classmethod
    def of(cls, corpus: Corpus) -> "_Spread":
        return cls(*_count_reviews(corpus.tokens, corpus.starts, len(corpus.words)))

    @property
    def added(self) -> Array:
        return np.minimum(self.reviews, _ENOUGH)


def _review_sums(corpus: Corpus, spread: _Spread, features: Array, team: Team) -> Array:
    """For each term, the sum of its reviews, which are whitened to a mean square of 1."""
    reviews, (terms, dim) = spread.reviews, features.shape
    features = features * np.log((len(corpus) + 2) / (reviews + 1)).astype(np.float32)[:, None]
    features -= (reviews / reviews.sum()).astype(np.float32) @ features
    features, sums = as_rows(_aligned(team.ranks.agreed(features))), aligned_rows(terms, dim)
    total, square = np.zeros(dim), np.zeros((dim, dim))
    # Processes share out the reviews. Their threads share out a block's reviews, and then its terms.
    threads = Team(team.threads)
    owners = threads.split(terms)
    for first in team.ranks.share(range(0, len(corpus), _REVIEWS_AT_ONCE)):
        starts = corpus.starts[first : first + _REVIEWS_AT_ONCE + 1]
        means, stops = aligned_rows(len(starts) - 1, dim), np.maximum(spread.stops - first, 0)
        block = corpus.tokens, starts, as_rows(means)
        threads.each(partial(_average, *block, features), range(0, len(means), _REVIEWS_A_PIECE))
        threads.each(partial(_add_reviews, *block, as_rows(sums)), (own * stops for own in owners))
        means = means[:, :dim]
        total, square = total + means.sum(axis=0), square + means.T @ means
    for own in sums, total, square:
        team.ranks.sum(own)
    mean = total / len(corpus)
    covariance = square / len(corpus) - np.outer(mean, mean)
    evening = whitening(covariance)
    evening /= np.sqrt(max(np.trace(evening @ covariance @ evening), 1e-12))
    sums = sums[:, :dim]
    sums -= spread.added.astype(np.float32)[:, None] * mean.astype(np.float32)
    return sums @ evening


def _aligned(table: Array) -> Array:
    rows = aligned_rows(*table.shape)
    rows[:, : table.shape[1]] = table
    return rows


@kernel
def _add_neighbors(tokens: Array, starts: Array, features: Array, sums: Array, room: Array) -> None:
    """`room` says how many more uses of each term this thread is to add."""
    for review in range(len(starts) - 1):
        for at in range(starts[review], starts[review + 1]):
            term = tokens[at]
            if room[term]:
                room[term] -= 1
                for side, place in enumerate(_PLACES):
                    if starts[review] <= at + place < starts[review + 1]:
                        row = term * len(_PLACES) + side
                        store(sums, row, load(sums, row) + load(features, tokens[at + place]))


@kernel
def _count_reviews(tokens: Array, starts: Array, terms: int) -> tuple[Array, Array]:
    reviews, stops, last = np.zeros(terms, np.int64), np.zeros(terms, np.int32), np.full(terms, -1, np.int32)
    for review in range(len(starts) - 1):
        for at in range(np.uint64(starts[review]), np.uint64(starts[review + 1])):
            term = np.uint32(tokens[at])
            reviews[term] += last[term] != review
            last[term] = review
            stops[term] = review + 1 if reviews[term] <= _ENOUGH else stops[term]
    return reviews, stops


@inline
def _distinct(tokens: Array, starts: Array, review: int, last: Array, found: Array) -> int:
    """List a review's terms whose `last` is below it, and raise that to it. No branch: it would be a toss."""
    count = np.uint64(0)
    for at in range(np.uint64(starts[review]), np.uint64(starts[review + 1])):
        found[count] = term = np.uint32(tokens[at])
        count += np.uint64(last[term] < review)
        last[term] = max(last[term], review)
    return int(np.int64(count))


@kernel
def _average(tokens: Array, starts: Array, means: Array, features: Array, first: int) -> None:
    """Fill a piece of `means` with the mean of each review's distinct terms, at unit length."""
    last, found = np.full(len(features), -1, np.int32), np.empty(len(features) + 1, np.uint32)
    for review in range(first, min(first + _REVIEWS_A_PIECE, len(means))):
        total, count = zero(features), _distinct(tokens, starts, review, last, found)
        for place in range(count):
            prefetch(features, found[min(place + _AHEAD, count - 1)])
            total += load(features, found[place])
        store(means, review, np.float32(1 / (np.sqrt(dot(total, total)) + 1e-12)) * total)


@kernel
def _add_reviews(tokens: Array, starts: Array, means: Array, sums: Array, stops: Array) -> None:
    """Add each review's mean to each of its terms, once, unless it comes from the term's stop on."""
    last, found = np.empty(len(sums), np.int32), np.empty(len(sums) + 1, np.uint32)
    for term in range(len(sums)):
        last[term] = -1 if stops[term] else len(means)
    for review in range(len(means)):
        mean, count = load(means, review), _distinct(tokens, starts, review, last, found)
        for place in range(count):
            prefetch(sums, found[min(place + _AHEAD, count - 1)])
            if review < stops[found[place]]:
                store(sums, found[place], load(sums, found[place]) + mean)
