"""What each word says when taken alone, in each domain: from its counts, and from the embeddings."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from connote.arrays import Array
from connote.methods import vectors_of
from connote.sentiment.clauses import NEGATED, PLAIN
from connote.sentiment.features import word_slots
from connote.tables import Tables, Usage, unit_length
from connote.taxonomy import ROOT
from connote.text import Lexicon
from connote_trainer.fit.plan import FitPlan

_HALF_CERTAIN_COUNT = 20
_LEAST_USES = 10


class WordPrior(NamedTuple):
    """Log-ratios of words at the root, or their changes from a domain's parent to the domain."""

    slots: Array
    predicted: Array
    """From the words' vectors, by ridge regression."""
    polarity: Array
    """The prediction where few labelled reviews use the word, and what was counted where many do."""
    certainty: Array


@register_jitable
def log_ratio(negative: Any, positive: Any, balance: Array) -> Any:
    """Naive Bayes, from counts of reviews. `balance` makes the two sides equally large."""
    smoothing = max(balance[0], balance[1])  # As much as one review of the rarer side.
    return np.log((positive * balance[1] + smoothing) / (negative * balance[0] + smoothing))


@dataclass(frozen=True)
class Counts:
    reviews: Array
    """The negative and the positive reviews of each slot."""
    balance: Array

    def uses(self, slots: Array) -> Array:
        """As many reviews, half of each side, would say as much."""
        return self.reviews[slots].sum(axis=1) * 2 / self.balance.max()

    def observed(self, slots: Array) -> tuple[Array, Array]:
        """Each slot's log-ratio, and how far to trust it."""
        (negative, positive), uses = self.reviews[slots].T, self.uses(slots)
        certainty = uses / (uses + _HALF_CERTAIN_COUNT)
        return log_ratio(negative, positive, self.balance), certainty.astype(np.float32)


def word_priors(tables: Tables, counts: Counts, salts: Array, use_vectors: bool) -> list[WordPrior]:
    lexicon, usage = Lexicon.read(tables.arrays), Usage.read(tables.arrays)
    vectors = vectors_of(tables)
    # A word of several units has the key of their n-gram.
    keys, words = lexicon.keys[lexicon.words >= 0], lexicon.words[lexicon.words >= 0]
    size, dim = len(counts.reviews), FitPlan.of(tables).dim

    def at(node: int, words: Array) -> Array:
        # The common and the specific half of a dse vector lie in one space.
        return unit_length(vectors.at(node, words).reshape(len(words), -1, dim).sum(axis=1))

    slots, root = word_slots(keys, ROOT, PLAIN, size), at(ROOT, words)
    ratios, certainty = counts.observed(slots)
    root -= root.mean(axis=0)
    weighted = root.T * certainty
    direction = np.linalg.solve(weighted @ root + np.eye(dim), weighted @ ratios).astype(np.float32)
    direction *= use_vectors
    predicted = root @ direction
    polarity = certainty * ratios + (1 - certainty) * predicted
    priors = [WordPrior(slots, predicted, polarity, certainty)]

    # A vector mixes a word's negated uses with its plain ones, so it is the polarity that is turned around.
    priors.append(WordPrior(word_slots(keys, ROOT, NEGATED, size), -polarity, -polarity, certainty))

    above = [polarity]  # The polarities from the root down to the node before this one.
    for node, lineage in enumerate(tables.taxonomy.lineages[1:], 1):
        span, parent = usage.span(node), [ROOT, *lineage][-2]
        used = np.isin(words, usage.word[span][usage.count[span] >= _LEAST_USES], kind="table")
        polarity = above[len(lineage) - 1].copy()
        above[len(lineage) :] = [polarity]
        if used.any():
            slots = word_slots(keys[used], salts[node], PLAIN, size)
            ratios, certainty = counts.observed(slots)
            moved = (at(node, words[used]) - at(parent, words[used])) @ direction
            change = certainty * (ratios - polarity[used]) + (1 - certainty) * moved
            polarity[used] += change
            # A domain that is simply kinder moves all of its words. That is for its bias to learn.
            priors.append(WordPrior(slots, moved - moved.mean(), change - np.median(change), certainty))
    return priors
