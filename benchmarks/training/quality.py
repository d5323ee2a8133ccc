"""How embeddings alone are judged wherever a speed is compared: by a linear probe on mean vectors."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import StandardScaler

from connote.arrays import Array
from connote.methods import vectors_of
from connote.tables import Tables
from connote_trainer.analysis.likelihood import held_out_positions, log_likelihoods
from connote_trainer.corpus import Corpus

_MOST_PROBE_REVIEWS = 30_000


def with_test_share(corpus: Corpus, share: float = 0.15) -> Corpus:
    """Hold out more than training does, so that half a point of accuracy stands out from noise."""
    return replace(corpus, held_out=int(share * len(corpus)))


def probe(corpus: Corpus, table_at: Callable[[int], Array]) -> float:
    """Accuracy on the held-out reviews. `table_at(node)` gives the vector of every word."""
    stop = min(len(corpus), corpus.held_out + _MOST_PROBE_REVIEWS)
    starts, nodes, labels = corpus.starts[: stop + 1], corpus.nodes[:stop], corpus.labels[:stop]
    shares = np.repeat(1 / np.maximum(np.diff(starts), 1), np.diff(starts)).astype(np.float32)
    bags = sparse.csr_array((shares, corpus.tokens[: starts[-1]], starts), (stop, len(corpus.words)))
    means = np.zeros((stop, table_at(0).shape[1]))
    for node in np.unique(nodes):
        means[nodes == node] = bags[nodes == node] @ table_at(node)
    means = StandardScaler().fit_transform(means)
    held_out = np.arange(stop) < corpus.held_out
    train, test = (labels >= 0) & ~held_out, (labels >= 0) & held_out
    return RidgeClassifier().fit(means[train], labels[train]).score(means[test], labels[test])


def probe_tables(corpus: Corpus, tables: Tables) -> float:
    vectors, words = vectors_of(tables), np.arange(len(corpus.words))
    return probe(corpus, lambda node: vectors.at(node, words))


def likelihood(corpus: Corpus, tables: Tables) -> float:
    return float(log_likelihoods(tables, held_out_positions(tables, corpus, 100_000)).mean())
