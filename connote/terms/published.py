"""The papers' rankings, which list every word, with no test against chance."""

from collections.abc import Callable
from functools import partial

import numpy as np

from connote.arrays import Array
from connote.queries.terms import Kind
from connote.tables import Embeddings, Tables
from connote.terms.figures import WordFigures
from connote.terms.findings import Finder, Findings, distances
from connote.terms.sides import Side, sides
from connote.terms.statistics import Shifts


def _findings(
    deviation: Callable[[Side, Side], Array],
    tables: Tables,
    figures: WordFigures,
    kind: Kind,
    node: int,
    other: int,
) -> Findings:
    rows = Embeddings.read(tables.arrays)
    words = rows.word[rows.span(node)]
    here, there = sides(tables, node, other, words)
    ours, theirs = figures.polarity(node, words), figures.polarity(other, words)
    if kind == "polarity" and ours is not None and theirs is not None:
        score = np.abs(ours - theirs)
    else:
        score = deviation(here, there)
    return Findings(
        here, there, Shifts(score, np.ones(len(words), bool)), figures.p_common(node, words), ours, theirs
    )


def _specific_distances(here: Side, there: Side) -> Array:
    """A domain's rows are its own vectors. Where the other side has none, the common vector stands in."""
    rows, p_common, words = Embeddings.read(here.tables.arrays), here.tables.p_common, here.words
    assert p_common is not None
    theirs = rows.root[words]
    found, entries = rows.find(there.node, words)
    theirs[found] = rows.offset[entries]
    return (1 - p_common[words]) * np.linalg.norm(rows.offset[rows.span(here.node)] - theirs, axis=1)


tree_findings: Finder = partial(_findings, distances)
dse_findings: Finder = partial(_findings, _specific_distances)
