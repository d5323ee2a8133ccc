"""Logistic regression on hashed n-grams, streamed from the corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from connote.arrays import Array
from connote.jit import frozen, kernel
from connote.sentiment.cues import Cues
from connote.sentiment.features import ABSENT, Features, features_of, salted_lineages
from connote.sentiment.judge import known_totals
from connote.sentiment.linear import POLARITY_SHIFT, Linear
from connote.tables import Tables
from connote.taxonomy import ROOT
from connote_trainer.corpus.arrays import Corpus, ranges
from connote_trainer.corpus.people import People
from connote_trainer.corpus.units import units_of
from connote_trainer.sentiment.base import News
from connote_trainer.sentiment.knowledge import Knowledge
from connote_trainer.sentiment.prior import Counts, WordPrior, log_ratio, word_priors
from connote_trainer.sentiment.tasks import Task
from connote_trainer.team import Team

_WEIGHT, _RATE = range(2)
"""The columns of the table. Before that, the same memory counts each slot's negative and positive reviews."""

_UNITS_AT_ONCE = 1 << 16
_LEARNING_RATE, _BIAS_RATE, _LAST_PACE, _SLOWING = 0.025, 0.01, 0.3, 50.0
_WITHOUT_DOMAIN = 0.25
"""This share of the reviews is fitted at the root, which answers alone when a query names no domain."""
_PREDICTED_SHARE, _POLARITY_SHARE = 0.04, 0.15
"""Weights for each unit of log-ratio."""
_LEAST_ERROR = 0.003
_HALF_OWN_LABELS, _MOST_FORGOTTEN = 1_500, 0.6


@dataclass(frozen=True)
class Regression:
    corpus: Corpus
    tables: Tables
    size: int
    """The number of slots."""
    knowledge: Knowledge
    salts: Array
    news: News
    team: Team
    seed: int

    @cached_property
    def lineages(self) -> Array:
        return salted_lineages(self.corpus.taxonomy, self.salts)

    def features(self, span: slice, nodes: Array) -> Features:
        units = units_of(self.corpus, span.start, span.stop)
        return features_of(units, self.lineages[nodes], self.knowledge.cues, self.size)

    def fit(self, task: Task, first: int, *, use_vectors: bool) -> tuple[Linear, Cues]:
        """Learn from the reviews from `first` on. Return a model to calibrate, and the cues as they moved."""
        lineages = self.corpus.taxonomy.lineage_table
        table, polarities, cues = self._start(task, first, use_vectors)
        biases, epochs = np.zeros(len(lineages)), self._epochs(task)
        if task.start:
            parents = [domain.parent or ROOT for domain in self.corpus.taxonomy.domains[1:]]
            biases += task.start.bias - np.append(0, task.start.bias[parents])

        def descend(epoch: int, span: slice) -> None:
            random = np.random.default_rng([self.seed, epoch, span.start])
            nodes, targets = self.corpus.nodes[span], task.targets(span)
            nodes = np.where(random.random(len(nodes)) < _WITHOUT_DOMAIN, ROOT, nodes)
            features = self.features(span, nodes)
            slots, starts = features.distinct()
            done = (epoch + (span.start - first) / (len(self.corpus) - first)) / epochs
            reviews = (
                targets,
                task.weights(targets) * self.news.weights(self.corpus, span),
                task.valence_gain * known_totals(features) if task.valence_gain else np.zeros(len(nodes)),
                features.evidence_scale,
                features.fullness,
                lineages[nodes],
            )
            coins = random.bit_generator.random_raw(len(slots) // 64 + 1)
            _descend(table, biases, slots, starts, *reviews, coins, 1 - (1 - _LAST_PACE) * done)

        replicas = [self.team.ranks.replica(learnt[:, None]) for learnt in (table[:, _WEIGHT], biases)]
        for epoch in range(epochs):
            self._each_piece(first, partial(descend, epoch))
            for replica in replicas:
                replica.merge()
        bias = biases[ROOT] + np.where(lineages >= 0, biases[lineages], 0).sum(axis=1)
        return _in_bytes(table[:, _WEIGHT], polarities, bias), cues

    def _epochs(self, task: Task) -> int:
        units = len(self.corpus.units) * task.count / len(self.corpus)
        most = 6 if task.start else 20  # More would wear away what the earlier model knew.
        return max(2, round(self.news.share**0.7 * min(most, 8 * (1.3e7 / max(units, 1)) ** 0.35)))

    def _start(self, task: Task, first: int, use_vectors: bool) -> tuple[Array, Array, Cues]:
        """Return the table, the polarities and the cues. A one-sided slot learns faster."""
        counts, totals = np.zeros((self.size, 2), np.uint32), np.zeros(2)
        people = People(self.size, np.uint8)

        def count(span: slice) -> None:
            slots, starts = self.features(span, self.corpus.nodes[span]).distinct()
            _count(counts, totals, slots, starts, task.targets(span), task.mean)
            people.add(slots, starts, self.corpus.authors[span])

        self._each_piece(first, count)
        for own in counts.view(np.int32), totals:
            self.team.ranks.sum(own)
        people.join(self.team.ranks)
        totals += 1
        # A slot without counts never learns, so no weight tells what one or two people wrote.
        counts[people.counts < self.corpus.least_people] = 0
        counts[ABSENT] = 0
        table, balance = counts.view(np.float32), totals.sum() / totals
        priors = word_priors(self.tables, Counts(counts, balance), self.salts, use_vectors)
        cues = self.knowledge.moved_by(Counts(counts, balance), self.salts, self.tables)
        _begin(counts, table, balance, task.bayes_share)
        polarities = np.zeros(self.size >> POLARITY_SHIFT, np.float32)
        for prior in priors:
            table[prior.slots, _WEIGHT] += _PREDICTED_SHARE * prior.predicted
            polarities[prior.slots >> POLARITY_SHIFT] += _POLARITY_SHARE * prior.polarity
        if task.start:
            table[:, _WEIGHT] *= self.news.share
            _inherit(task.start, self.news.share, task.count, table[:, _WEIGHT], polarities, priors)
        # What a negator says is in the words that it turns around.
        polarities[self.knowledge.negator_slots(self.size) >> POLARITY_SHIFT] = 0
        table[ABSENT] = polarities[ABSENT] = 0
        return table, polarities, cues

    def _each_piece(self, first: int, work: Callable[[slice], None]) -> None:
        """Threads share the table without locks. Each process has its own."""
        pieces = ranges(self.corpus.unit_starts, _UNITS_AT_ONCE, first, len(self.corpus))
        self.team.each(work, (slice(*piece) for piece in pieces))


def _inherit(
    start: Linear, news: float, labels: int, weights: Array, polarities: Array, priors: list[WordPrior]
) -> None:
    """Mix in the earlier model. It gives way as far as the new labels could stand without it."""
    own = labels / (labels + _HALF_OWN_LABELS)
    step, known = np.float32(start.gain.mean()), np.flatnonzero(start.weights)
    weights[known] = own * weights[known] + (1 - _MOST_FORGOTTEN * news * own) * step * start.weights[known]
    certainty = np.zeros(len(polarities), np.float32)
    for prior in priors:
        certainty[prior.slots >> POLARITY_SHIFT] = prior.certainty
    polarities *= certainty
    polarities += (1 - certainty) * step * start.polarities


def _in_bytes(weights: Array, polarities: Array, bias: Array) -> Linear:
    """Round in place, since the table is large."""
    step = max(1e-6, *(max(float(part.max()), -float(part.min())) for part in (weights, polarities))) / 127
    for part in (weights, polarities):
        part /= step
        np.rint(part, out=part)
    tables = frozen(weights.astype(np.int8)), frozen(polarities.astype(np.int8))
    return Linear(*tables, np.full(len(bias), step), bias)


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
    emphases: Array,
    offsets: Array,
    scales: Array,
    shares: Array,
    paths: Array,
    coins: Array,
    pace: float,
) -> None:
    """For each review, one step up the gradient of

        log p(target | σ(scale · Σ weight[slot] + share · Σ bias[node] + offset))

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

        log_odds = 2 * scales[review] * evidence + shares[review] * bias + offsets[review]
        error = emphases[review] * (targets[review] - 1 / (1 + np.exp(-log_odds)))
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
