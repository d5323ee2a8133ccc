"""The stages that keep a new model in its base's space. Without a base they do nothing."""

from dataclasses import replace

import numpy as np

from connote.arrays import Array
from connote.tables import Embeddings, Tables, TextWeights, unit_length
from connote.taxonomy import ROOT
from connote_trainer.analysis.axes import Axes
from connote_trainer.analysis.stage import Work
from connote_trainer.prior.matched import Prior
from connote_trainer.prior.senses import local_senses, moved

_MOSTLY_ELSEWHERE = 0.25
"""With less of the evidence from other reviews than this, the fit has found the terms' senses by itself."""
_COMPANY_SHARE, _HALF_SURE_USES = 0.6, 10
_WITHOUT_PRETRAINED = 0.25
"""Vectors that lack the base's pretrained knowledge get this much of their share, lest they wash it out."""


def follow_base(work: Work) -> Tables:
    """Turn the served vectors onto the base's, and move each from there by its share of the evidence."""
    tables, prior = work.tables, work.corpus.prior
    if prior is None:
        return tables
    embeddings = Embeddings.read(tables.arrays)
    old, is_known = prior.rows(Embeddings.read(prior.tables.arrays).root), prior.terms >= 0
    old_lengths, lengths = (np.linalg.norm(rows, axis=1) for rows in (old, embeddings.root))
    old, new = unit_length(old), unit_length(embeddings.root)
    if (shared := np.minimum(prior.counts, prior.uses)).any():
        new = Axes(shared).rotated(new, old)
    old[~is_known] = new[~is_known]

    shares = _shares(work, prior)
    root = _with_own_senses(work, prior, old, moved(old, new, shares))
    root *= (old_lengths + shares * (lengths - old_lengths))[:, None]
    return tables.adding(replace(embeddings, root=root))


def _shares(work: Work, prior: Prior) -> Array:
    before, now = (tables.settings.get("pretrained") for tables in (prior.tables, work.tables))
    if work.recipe.pretrained:
        return prior.shares if now == before else np.ones_like(prior.shares)
    return np.where(prior.terms < 0, 1, _WITHOUT_PRETRAINED * prior.shares) if before else prior.shares


def _with_own_senses(work: Work, prior: Prior, old: Array, rows: Array) -> Array:
    """A few passes over a small corpus leave a row near the base's, even where that is wrong or rough."""
    if prior.elsewhere < _MOSTLY_ELSEWHERE:
        return rows
    corpus = work.corpus
    expected, doubt = local_senses(corpus, old, work.team)
    rough = (
        _COMPANY_SHARE * prior.elsewhere * prior.shares * corpus.counts / (corpus.counts + _HALF_SURE_USES)
    )
    # What the base learnt from these same reviews has been judged before.
    return moved(rows, expected, np.maximum(doubt * (prior.terms >= 0), rough) * (1 - prior.overlap))


def carry_domains(work: Work) -> Tables:
    """Add the base's rows for the terms that a domain's reviews no longer use enough to fit."""
    tables, prior = work.tables, work.corpus.prior
    if prior is None:
        return tables
    ours, theirs = Embeddings.read(tables.arrays), Embeddings.read(prior.tables.arrays)
    words, offsets = [], []
    for node, domain in enumerate(tables.taxonomy.domains):
        terms, entries = prior.entries(theirs, node)
        unfitted = ~ours.find(node, terms)[0]
        terms, carried = terms[unfitted], theirs.offset[entries[unfitted]].astype(np.float32)
        if domain.parent == ROOT and not work.plan.is_mixture:
            carried -= ours.root[terms] - theirs.root[prior.terms[terms]]  # They stay as the root moves.
        listed = np.concatenate([ours.word[ours.span(node)], terms])
        order = listed.argsort()
        words.append(listed[order])
        offsets.append(np.concatenate([ours.offset[ours.span(node)], carried])[order])
    start = np.cumsum([0, *map(len, words)])
    return tables.adding(
        Embeddings(start, np.concatenate(words), ours.root, np.concatenate(offsets)), prior.known
    )


def follow_text_weights(work: Work) -> Tables:
    """Texts keep their vectors only if their terms keep their weights."""
    tables, prior = work.tables, work.corpus.prior
    if prior is None:
        return tables
    ours = TextWeights.read(tables.arrays)
    if not TextWeights.is_in(prior.tables.arrays):  # Release 0.1.0 weighed terms by their counts alone.
        kept = {name: array for name, array in tables.arrays.items() if name not in ours.named()}
        return replace(tables, arrays=kept)
    old = prior.rows(TextWeights.read(prior.tables.arrays).weight)
    return tables.adding(TextWeights(old + prior.shares * (ours.weight - old)))
