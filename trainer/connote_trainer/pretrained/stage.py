"""Blends pretrained vectors into the served ones."""

from dataclasses import replace

import numpy as np

from connote.arrays import Array
from connote.errors import InputError
from connote.tables import Embeddings, Tables, unit_length
from connote_trainer.analysis.axes import Axes
from connote_trainer.analysis.stage import Work
from connote_trainer.pretrained import Pretrained
from connote_trainer.prior.senses import local_senses, moved
from connote_trainer.team import Team

_OWN_WEIGHT, _HALF_SURE_USES = 0.7, 10
"""A term's own vector has up to this length, beside a pretrained one of length 1."""
_LEAST_SHARE = 0.1


def blend_pretrained(work: Work) -> Tables:
    """Reduce both vectors of each term to one, and lay that over the served rows, where offsets add to it."""
    source, tables, corpus = work.recipe.pretrained, work.tables, work.corpus
    if source is None or not work.ranks.leads:  # Only the leader has it, and the others take its result.
        return tables
    assert isinstance(source, Pretrained)
    embeddings = Embeddings.read(tables.arrays)
    own, theirs = unit_length(embeddings.root), unit_length(source.encode(tables.words).astype(np.float32))
    is_covered = np.linalg.norm(theirs, axis=1) > 0
    if (share := tables.counts[is_covered].sum() / tables.counts.sum()) < _LEAST_SHARE:
        raise InputError(
            f"--pretrained: {source.name} knows only {share:.0%} of the words. Is it of another language?",
            param="pretrained",
        )
    uses = corpus.prior.known.uses if corpus.prior else tables.counts
    axes = Axes(uses * is_covered)
    rows = _blended(axes, own, theirs, is_covered, uses)
    del own, theirs
    rows = moved(rows, *local_senses(corpus, rows, Team(work.threads)))
    root = axes.rotated(rows, unit_length(embeddings.root)) * np.linalg.norm(embeddings.root, axis=1)[:, None]
    return tables.adding(replace(embeddings, root=root))


def _blended(axes: Axes, own: Array, theirs: Array, is_covered: Array, uses: Array) -> Array:
    theirs = axes.whitened(theirs, 0.5)
    # A term that the source lacks takes what its own vector predicts.
    theirs[~is_covered] = own[~is_covered] @ axes.regression(own, theirs)
    sureness = (uses / (uses + _HALF_SURE_USES)).astype(np.float32)[:, None]
    return axes.reduced([_OWN_WEIGHT * sureness * own, theirs], own.shape[1])
