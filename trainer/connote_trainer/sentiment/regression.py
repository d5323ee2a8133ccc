"""Logistic regression on hashed n-grams, streamed from the corpus."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment.features import ABSENT, Features, Negation, features_of, word_slots
from connote.sentiment.linear import POLARITY_SHIFT, Linear
from connote.tables import Tables
from connote.taxonomy import ROOT
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.people import People
from connote_trainer.corpus.units import units_of
from connote_trainer.sentiment.prior import log_ratio, word_priors

_WEIGHT, _RATE = range(2)
"""The columns of the table. Before that, the same memory counts each slot's negative and positive reviews."""

_UNITS_AT_ONCE, _PIECES_A_THREAD = 1 << 16, 32
_LEARNING_RATE, _BIAS_RATE, _LAST_PACE, _SLOWING = 0.025, 0.01, 0.3, 50.0
_WITHOUT_DOMAIN = 0.25
"""This share of the reviews is fitted at the root, which answers alone when a query names no domain."""
_PREDICTED_SHARE, _POLARITY_SHARE = 0.08, 0.15
"""Weights for each unit of log-ratio."""
_LEAST_ERROR = 0.003


@dataclass(frozen=True)
class Task:
    """What to predict."""

    targets: Callable[[slice], Array]
    """From 0 to 1 for each of these reviews, or NaN."""
    bayes_share: float
    """A weight starts at this share of its naive Bayes log-ratio."""
    mean: float
    count: int
    """Of the reviews that have a target."""


@dataclass(frozen=True)
class Regression:
    corpus: Corpus
    tables: Tables
    size: int
    """The number of slots."""
    negation: Negation
    threads: int
    seed: int

    def features(self, span: slice, lineages: Array) -> Features:
        return features_of(units_of(self.corpus, span.start, span.stop), lineages, self.negation, self.size)

    def fit(self, task: Task, first: int, *, use_vectors: bool) -> Linear:
        """Learn from the reviews from `first` on. The result is not calibrated."""
        lineages = self.corpus.taxonomy.lineage_table
        table, polarities = self._start(task, first, lineages, use_vectors)
        biases, epochs = np.zeros(len(lineages)), self._epochs(task)

        def descend(epoch: int, span: slice) -> None:
            random = np.random.default_rng([self.seed, epoch, span.start])
            nodes = self.corpus.nodes[span]
            paths = lineages[np.where(random.random(len(nodes)) < _WITHOUT_DOMAIN, ROOT, nodes)]
            features = self.features(span, paths)
            slots, starts = features.flat
            done = (epoch + (span.start - first) / (len(self.corpus) - first)) / epochs
            reviews = task.targets(span), features.evidence_scale, features.fullness, paths
            coins = random.bit_generator.random_raw(len(slots) // 64 + 1)
            _descend(table, biases, slots, starts, *reviews, coins, 1 - (1 - _LAST_PACE) * done)

        for epoch in range(epochs):
            self._each_piece(first, partial(descend, epoch))
        bias = biases[ROOT] + np.where(lineages >= 0, biases[lineages], 0).sum(axis=1)
        return _in_bytes(table[:, _WEIGHT], polarities, bias)

    def _epochs(self, task: Task) -> int:
        units = len(self.corpus.units) * task.count / len(self.corpus)
        return min(20, max(2, round(8 * (1.3e7 / max(units, 1)) ** 0.35)))

    def _start(self, task: Task, first: int, lineages: Array, use_vectors: bool) -> tuple[Array, Array]:
        """Return the table and the polarities. A slot learns the faster, the more one-sided it is."""
        counts, totals = np.zeros((self.size, 2), np.uint32), np.ones(2)
        people = People(self.size, np.uint8)

        def count(span: slice) -> None:
            features, targets = self.features(span, lineages[self.corpus.nodes[span]]), task.targets(span)
            _count(counts, totals, *features.flat, targets, task.mean)
            people.add(*features.flat, self.corpus.authors[span])

        self._each_piece(first, count)
        # A slot without counts never learns, so no weight tells what one or two people wrote.
        counts[people.counts < self.corpus.least_people] = 0
        counts[ABSENT] = 0
        table, balance = counts.view(np.float32), totals.sum() / totals
        priors = word_priors(self.tables, counts, balance, use_vectors)
        _begin(counts, table, balance, task.bayes_share)
        polarities = np.zeros(self.size >> POLARITY_SHIFT, np.float32)
        for prior in priors:
            table[prior.slots, _WEIGHT] += _PREDICTED_SHARE * prior.predicted
            polarities[prior.slots >> POLARITY_SHIFT] += _POLARITY_SHARE * prior.polarity
        # What a negator says is in the words that it turns around.
        negators = self.negation.keys[self.negation.scopes > 0]
        polarities[word_slots(negators, ROOT, False, self.size) >> POLARITY_SHIFT] = 0
        table[ABSENT] = polarities[ABSENT] = 0
        return table, polarities

    def _each_piece(self, first: int, work: Callable[[slice], None]) -> None:
        """Threads share the table without locks. Few pieces wait at once, so Ctrl-C is quick."""
        pieces = ranges(self.corpus.unit_starts, _UNITS_AT_ONCE, first, len(self.corpus))
        with ThreadPoolExecutor(self.threads) as pool:
            while spans := [slice(*piece) for piece in islice(pieces, _PIECES_A_THREAD * self.threads)]:
                list(pool.map(work, spans))


def _in_bytes(weights: Array, polarities: Array, bias: Array) -> Linear:
    """Round in place, since the table is large."""
    step = max(1e-6, *(max(float(part.max()), -float(part.min())) for part in (weights, polarities))) / 127
    for part in (weights, polarities):
        part /= step
        np.rint(part, out=part)
    return Linear(weights.astype(np.int8), polarities.astype(np.int8), np.full(len(bias), step), bias)


@kernel
def _count(counts: Array, totals: Array, slots: Array, starts: Array, targets: Array, mean: float) -> None:
    for review in range(len(targets)):
        if not np.isnan(targets[review]):
            side, present = np.uint64(targets[review] > mean), 0
            for at in range(np.uint64(starts[review]), np.uint64(starts[review + 1])):
                counts[slots[at], side] += 1
                present += slots[at] != ABSENT
            totals[side] += present


@kernel
def _begin(counts: Array, table: Array, balance: Array, bayes_share: float) -> None:
    for slot in range(len(table)):
        if counts[slot, 0] or counts[slot, 1]:
            ratio = log_ratio(counts[slot, 0], counts[slot, 1], balance)
            table[slot, _WEIGHT], table[slot, _RATE] = bayes_share * ratio, _LEARNING_RATE * abs(ratio)


@kernel
def _descend(
    table: Array,
    biases: Array,
    slots: Array,
    starts: Array,
    targets: Array,
    scales: Array,
    shares: Array,
    paths: Array,
    coins: Array,
    pace: float,
) -> None:
    """For each review, one step up the gradient of

        log p(target | σ(scale · Σ weight[slot] + share · Σ bias[node]))

    A toss of a coin drops each feature, so that none is leaned on. As in AdaGrad, a slot's rate falls with
    the errors that it has seen. `slots` is overwritten.
    """
    for review in range(len(targets)):
        if np.isnan(targets[review]):
            continue
        first = stop = np.uint64(starts[review])
        for at in range(first, np.uint64(starts[review + 1])):
            slots[stop] = slot = slots[at]
            stop += (coins[at >> np.uint64(6)] >> (at & np.uint64(63))) & np.uint64(slot != ABSENT)
        evidence, bias = np.float32(0), biases[ROOT]
        for at in range(first, stop):
            evidence += table[slots[at], _WEIGHT]
        for level in range(paths.shape[1]):
            bias += biases[paths[review, level]] if paths[review, level] >= 0 else 0

        log_odds = 2 * scales[review] * evidence + shares[review] * bias
        error = targets[review] - 1 / (1 + np.exp(-log_odds))
        bias_step = _BIAS_RATE * pace * error * shares[review]
        biases[ROOT] += bias_step
        for level in range(paths.shape[1]):
            if paths[review, level] >= 0:
                biases[paths[review, level]] += bias_step
        if abs(error) > _LEAST_ERROR:
            gradient = error * scales[review]
            step, slowing = np.float32(pace * gradient), np.float32(_SLOWING * gradient * gradient)
            for at in range(first, stop):
                rate = table[slots[at], _RATE]
                table[slots[at], _WEIGHT] += step * rate
                table[slots[at], _RATE] = rate / (np.float32(1) + slowing * rate * rate)
