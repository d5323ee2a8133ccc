"""Adds what the term rankings, `p_common` and polarity need to a fitted model."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from connote.arrays import Array
from connote.tables import Embeddings, Predictor, Tables, Usage
from connote.terms.comparison import Comparison
from connote.terms.polarity import polarity_of
from connote.terms.stored import Commonality, Evidence, Polarity
from connote_trainer.analysis.evidence import gather_evidence
from connote_trainer.analysis.stage import Work
from connote_trainer.team import Team


def weigh_evidence(work: Work) -> Tables:
    """For the rankings that are tested against chance."""
    tables, team = work.tables, work.team
    # The matrices are small: BLAS's own threads would only wait for each other and for ours.
    with threadpool_limits(1):
        evidence = gather_evidence(work.corpus, tables, team)
        tables = tables.adding(evidence)
        commonality = _commonality(tables, evidence, team)
    tables = replace(tables.adding(commonality), p_common=commonality.value[: len(tables.words)])
    return tables.adding(_polarity(tables, evidence)) if evidence.rated.any() else tables


def project_polarity(work: Work) -> Tables:
    """For a fit that learned a sentiment direction."""
    return work.tables.adding(_dse_polarity(work.tables)) if work.corpus.has_both_labels else work.tables


def _commonality(tables: Tables, evidence: Evidence, team: Team) -> Commonality:
    """Each node against the rest of its parent, and at the root each word's p(z_w = 1).

    That is the mean over the word's occurrences of the chance that it is common at every level above them.
    """
    taxonomy, usage = tables.taxonomy, Usage.read(tables.arrays)
    values, common = np.ones(len(evidence.word), np.float32), usage.count.astype(np.float64)

    def compare(node: int) -> tuple[Array, float]:
        comparison = Comparison(tables, node, taxonomy[node].parent or 0)
        return comparison.p_common(), comparison.p_common_unseen

    upwards = range(len(taxonomy) - 1, 0, -1)
    for node, (seen, unseen) in zip(upwards, team.map(compare, upwards), strict=True):
        values[evidence.span(node)], span = seen, usage.span(node)
        _, above = usage.find(taxonomy[node].parent or 0, usage.word[span])
        p_common = evidence.lookup(values, node, usage.word[span], unseen)
        common[above] += p_common * common[span] - usage.count[span]
    root = usage.span(0)
    values[usage.word[root]] = np.clip(common[root] / usage.count[root], 0, 1)
    return Commonality(evidence.start, evidence.word, values)


def _polarity(tables: Tables, evidence: Evidence) -> Polarity:
    """From the root down, each node's polarities start from its parent's."""
    values = np.zeros(len(evidence.word), np.float32)
    for node, domain in enumerate(tables.taxonomy.domains):
        span = evidence.span(node)
        inherited = evidence.lookup(values, domain.parent or 0, evidence.word[span])
        values[span] = polarity_of(
            evidence.positive[span], evidence.rated[span], evidence.expected[span], inherited
        )
    return Polarity(evidence.start, evidence.word, values)


def _dse_polarity(tables: Tables) -> Polarity:
    """2 σ(u·s) - 1: at the root of the common vector, and in a domain its mean over z."""
    rows, direction = Embeddings.read(tables.arrays), Predictor.read(tables.arrays).direction
    common, own = (np.tanh(vectors @ direction / 2) for vectors in (rows.root, rows.offset))
    p_common: Array = tables.p_common[rows.word] if tables.p_common is not None else np.zeros(len(own))
    words = len(common)
    return Polarity(
        np.concatenate([[0], rows.start[1:] + words]),
        np.concatenate([np.arange(words, dtype=rows.word.dtype), rows.word]),
        np.concatenate([common, p_common * common[rows.word] + (1 - p_common) * own]).astype(np.float32),
    )
