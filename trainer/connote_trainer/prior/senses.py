"""Finds the terms that a corpus uses in a sense of its own: "tank" in a clothes shop."""

import numpy as np

from connote.arrays import Array
from connote.tables import unit_length
from connote_trainer.analysis.axes import Axes
from connote_trainer.analysis.company import by_place, by_review
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team

_LEAST_USES, _ENOUGH_USES = 10, 50
_LEAST_TERMS = 100
_RIDGE, _AT_ONCE = 0.3, 1 << 13
_SAME, _OTHER = 0.85, 0.6
"""A term keeps its sense down to the first share of the usual agreement, and has left it at the second."""


def local_senses(corpus: Corpus, rows: Array, team: Team) -> tuple[Array, Array]:
    """Where each term's company would put it among unit-length rows that were learnt elsewhere.

    The second array says how far each row is contradicted by that, from 0 to 1.
    """
    uses, doubt = corpus.counts, np.zeros(len(rows), np.float32)
    used, judged = np.flatnonzero(uses), np.flatnonzero(uses >= _LEAST_USES)
    if len(judged) < _LEAST_TERMS:
        return rows, doubt
    axes = Axes(uses)
    features = axes.whitened(rows)
    # Its neighbours say more of a term's sense than the subject of its reviews does.
    company = np.hstack([by_place(corpus, features, axes, team), by_review(corpus, features, axes, team) / 2])
    del features
    company, expected = company[used], rows.copy()
    expected[used] = _left_out(company, rows[used], np.minimum(uses[used], _ENOUGH_USES))

    agreement = np.einsum("ij,ij->i", expected[judged], rows[judged])
    # More uses give a surer expectation, so a term is compared with those that are about as common.
    noise = np.column_stack([np.ones(len(judged)), 1 / np.sqrt(uses[judged])])
    usual = np.maximum(noise @ np.linalg.lstsq(noise, agreement)[0], 1e-3)
    sureness = 1 - (_LEAST_USES / uses[judged]) ** 2
    doubt[judged] = sureness * np.clip((_SAME - agreement / usual) / (_SAME - _OTHER), 0, 1)
    return expected, doubt


def moved(rows: Array, towards: Array, shares: Array) -> Array:
    return unit_length(rows + shares.astype(np.float32)[:, None] * (towards - rows))


def _left_out(inputs: Array, targets: Array, weights: Array) -> Array:
    """Each target's direction, by a ridge regression that has seen all rows but its own.

    The tables are large, so both are overwritten.
    """
    weights = (weights / weights.sum()).astype(np.float32)
    mean, pieces = weights @ targets, [slice(at, at + _AT_ONCE) for at in range(0, len(inputs), _AT_ONCE)]
    inputs -= weights @ inputs
    targets -= mean
    spread, effects = (
        sum((inputs[piece] * weights[piece, None]).T @ table[piece] for piece in pieces)
        for table in (inputs, targets)
    )
    ridge = (_RIDGE * np.diag(spread).mean() + 1e-9) * np.eye(inputs.shape[1], dtype=np.float32)
    inverse = np.linalg.inv(spread + ridge)
    for piece in pieces:
        solved = inputs[piece] @ inverse
        leverage = (np.einsum("ij,ij->i", solved, inputs[piece]) * weights[piece])[:, None]
        targets[piece] = (solved @ effects - leverage * targets[piece]) / (1 - leverage) + mean
    return unit_length(targets, targets)
