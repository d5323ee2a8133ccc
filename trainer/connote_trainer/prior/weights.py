"""Starts a fit from the base's rows. A row then moves only as far as its uses in a few passes take it."""

import numpy as np

from connote.arrays import WordsByNode
from connote.tables import Embeddings, Predictor
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.state import Weights
from connote_trainer.prior.matched import Prior

_KEPT_PER_EPOCH = 0.96
"""What was learnt from reviews that are read again fades, or a chain of updates would learn them by heart."""


def start_from(prior: Prior, weights: Weights, rows: WordsByNode, plan: FitPlan) -> None:
    """Overwrite the initial weights wherever the base has a row. `rows` are the nodes' own."""
    fitted, embeddings = Predictor.read(prior.tables.arrays), Embeddings.read(prior.tables.arrays)
    known = np.flatnonzero(prior.terms >= 0)
    root, own = np.split(weights.vectors[:, : plan.dim], [len(prior.words)])
    root[known] = fitted.root[prior.terms[known]]
    weights.contexts[known, : plan.dim] = fitted.contexts[prior.terms[known]]
    weights.direction[0, : plan.dim] = fitted.direction
    if plan.is_mixture and prior.tables.p_common is not None:
        weights.p_common[known] = prior.tables.p_common[prior.terms[known]]
        own[:] = root[rows.word]
    for node in range(1, len(prior.taxonomy)):
        terms, theirs = prior.entries(embeddings, node)
        found, ours = rows.find(node, terms)
        own[ours] = embeddings.offset[theirs[found]]
    kept = (_KEPT_PER_EPOCH ** (plan.epochs * prior.repeated))[:, None]
    root *= kept
    own *= kept[rows.word]
    weights.contexts[:] *= kept
