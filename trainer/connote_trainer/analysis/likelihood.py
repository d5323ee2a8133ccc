"""Held-out log-likelihood as in Rudolph et al.: the true word's term plus the mean of the negatives'."""

from dataclasses import dataclass, replace

import numpy as np

from connote.arrays import Array
from connote.tables import Embeddings, Predictor, Tables
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.state import keep_chances, noise_table

_NEGATIVES = 10
_AT_ONCE, _SCORED_IN_TRAINING = 2_000, 20_000


@dataclass(frozen=True)
class Positions:
    """Test items. They depend on the text, vocabulary, window and subsampling, and not on the fit."""

    nodes: Array
    targets: Array
    """The true word, then the negatives."""
    contexts: Array
    """The words around it, or -1 past either end of the review."""


def measure_likelihood(work: Work) -> Tables:
    corpus, tables = work.corpus, work.tables
    scores = log_likelihoods(tables, held_out_positions(tables, corpus, _SCORED_IN_TRAINING))
    figure = {"log_likelihood": round(float(scores.mean()), 4)} if len(scores) else {}
    return tables.adding(reviews=len(corpus), held_out_reviews=corpus.held_out, **figure)


def draw_positions(tables: Tables, tokens: Array, starts: Array, nodes: Array, most: int) -> Positions:
    """Subsample the reviews as the fit did, and choose up to `most` positions that have a context."""
    random, plan = np.random.default_rng(0), FitPlan.of(tables)
    window = plan.window
    kept = random.random(len(tokens)) < keep_chances(tables.counts, plan.subsample)[tokens]
    words, reviews = tokens[kept], np.repeat(np.arange(len(nodes)), np.diff(starts))[kept]
    chosen = random.permutation(np.flatnonzero(np.bincount(reviews)[reviews] > 1))[:most]
    around = chosen[:, None] + np.delete(np.arange(-window, window + 1), window)
    inside = (
        (around >= 0) & (around < len(words)) & (reviews.take(around, mode="clip") == reviews[chosen, None])
    )
    negatives = random.choice(noise_table(tables.counts), (len(chosen), _NEGATIVES))
    contexts = np.where(inside, words.take(around, mode="clip"), -1)
    return Positions(nodes[reviews[chosen]], np.column_stack([words[chosen], negatives]), contexts)


def held_out_positions(tables: Tables, corpus: Corpus, most: int) -> Positions:
    starts = corpus.starts[: corpus.held_out + 1]
    return draw_positions(tables, corpus.tokens[: starts[-1]], starts, corpus.nodes[: corpus.held_out], most)


def log_likelihoods(tables: Tables, positions: Positions) -> Array:
    """One figure per position. `dse` predicts contexts from words, so it compares only with itself."""
    results, is_mixture = np.zeros(len(positions.nodes)), FitPlan.of(tables).is_mixture
    for node in np.unique(positions.nodes).tolist():
        members = np.flatnonzero(positions.nodes == node)
        for part in np.array_split(members, -(-len(members) // _AT_ONCE)):
            targets, contexts = positions.targets[part], positions.contexts[part]
            if is_mixture:
                results[part] = _dse_likelihood(tables, node, targets, contexts)
            else:
                results[part] = likelihood_of(tree_scores(tables, node, targets, contexts))
    return results


def tree_scores(tables: Tables, node: int, targets: Array, contexts: Array) -> Array:
    """The log-odds of each target in its context."""
    predictor = Predictor.read(tables.arrays)
    embeddings = replace(Embeddings.read(tables.arrays), root=predictor.root)
    words, rows = np.unique(targets, return_inverse=True)
    vectors = embeddings.at(tables.taxonomy.lineages[node], words)
    shares = (contexts >= 0).astype(np.float32) / contexts.shape[1]
    return (vectors[rows] @ (shares[:, None] @ predictor.contexts[contexts]).mT)[..., 0]


def likelihood_of(scores: Array) -> Array:
    return _log_sigmoid(scores[:, 0]) + _log_sigmoid(-scores[:, 1:]).mean(axis=1)


def _dse_likelihood(tables: Tables, node: int, targets: Array, contexts: Array) -> Array:
    """The mean over a word's context words, under its two vectors mixed by p(z) (Shi et al., Eq. 1)."""
    assert tables.p_common is not None
    embeddings, outputs = Embeddings.read(tables.arrays), Predictor.read(tables.arrays).contexts
    words = targets[:, 0]
    common, specific = embeddings.root[words], embeddings.root[words]
    found, entries = embeddings.find(node, words)
    specific[found] = embeddings.offset[entries]
    both = np.stack([common, specific], axis=-1)
    pairs = _log_sigmoid(outputs[contexts] @ both) + _log_sigmoid(-outputs[targets[:, 1:]] @ both).mean(
        axis=1, keepdims=True
    )
    prior = tables.p_common[words, None]
    mixed = np.logaddexp(pairs[..., 0] + np.log(prior), pairs[..., 1] + np.log1p(-prior))
    return np.average(mixed, axis=1, weights=contexts >= 0)


def _log_sigmoid(scores: Array) -> Array:
    return -np.logaddexp(0, -scores)
