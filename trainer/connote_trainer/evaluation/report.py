"""The figures of `connote evaluate`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.errors import Unsupported
from connote.model import Model
from connote.sentiment import Scorer, Scores
from connote.tables import Tables
from connote_trainer.analysis.likelihood import draw_positions, log_likelihoods
from connote_trainer.evaluation import baseline
from connote_trainer.evaluation.reviews import Sample, known_words, place, read_sample
from connote_trainer.reading import ReadOptions
from connote_trainer.sentiment.metrics import sentiment_metrics

_SCORED_POSITIONS = 200_000
_LIKELIHOOD_REVIEWS = 50_000


def evaluate(model: Model, source: Any, reading: ReadOptions, baseline_source: Any = None) -> dict[str, Any]:
    """A domain's figures cover its whole subtree. One that cannot be had is None, and a note says why."""
    tables, notes = model.tables, list[str]()
    sample = read_sample(source, reading)
    nodes, unknown = place(sample, tables.taxonomy)
    if not sample.is_whole:
        notes.append(f"A random sample of the {sample.report.kept:,} reviews was judged.")

    ours = theirs = about_baseline = None
    if (sample.labels >= 0).any():
        try:
            ours = Scorer(tables).scores(sample.texts, nodes)
        except Unsupported as error:
            notes.append(error.message)
        training = None if baseline_source is None else read_sample(baseline_source, reading)
        theirs, about_baseline = _baseline(sample, training, notes)
    else:
        notes.append("No review is labelled positive or negative, so there are no sentiment figures.")

    position_nodes, likelihoods = _likelihoods(tables, sample.texts, nodes)
    if not len(likelihoods):
        notes.append("No review has two words that the model knows, so there is no log-likelihood.")

    rows = []
    for node, members in _subtrees(tables, nodes).items():
        entries, own = sample.distinct(np.isin(nodes, members)), likelihoods[np.isin(position_nodes, members)]
        rows.append(
            {
                "domain": tables.taxonomy[node].name,
                "id": tables.taxonomy[node].id,
                "reviews": len(entries),
                "sentiment": _metrics(ours, sample.labels, entries),
                "baseline": _metrics(theirs, sample.labels, entries),
                "log_likelihood": round(float(own.mean()), 4) if len(own) else None,
            }
        )
    return {
        "model": model.name,
        "fingerprint": model.fingerprint,
        "method": tables.method,
        "overall": rows[0],
        "domains": rows[1:],
        "baseline": about_baseline,
        "unknown_domains": unknown,
        "notes": notes,
        "input": sample.report.as_dict(),
    }


def _baseline(
    sample: Sample, training: Sample | None, notes: list[str]
) -> tuple[Scores | None, dict[str, Any] | None]:
    if training is None:
        probability = baseline.cross_validated(sample)
        if probability is None:
            notes.append(
                f"A cross-validated baseline needs {baseline.FOLDS} reviews of each label. "
                "Give --baseline FILE."
            )
            return None, None
    else:
        probability = baseline.trained_on(training, sample)
        if not training.is_whole:
            notes.append(f"The baseline learned from a sample of the {training.report.kept:,} reviews.")
        if seen := len(np.intersect1d(sample.fingerprints, training.fingerprints)):
            notes.append(
                f"{seen:,} of the judged reviews are also in the baseline's file. "
                "They flatter whatever was trained on it."
            )
    source, everywhere = training or sample, np.ones(len(probability), bool)
    about = {
        "training": "cross-validation" if training is None else "file",
        "folds": baseline.FOLDS if training is None else None,
        "reviews": len(source.distinct(source.labels >= 0)),
    }
    return Scores(probability, everywhere, everywhere, None), about


def _likelihoods(tables: Tables, texts: Sequence[str], nodes: Array) -> tuple[Array, Array]:
    """Return the node and the log-likelihood of each scored position."""
    tokens, starts = known_words(tables, texts[:_LIKELIHOOD_REVIEWS])
    positions = draw_positions(tables, tokens, starts, nodes[:_LIKELIHOOD_REVIEWS], _SCORED_POSITIONS)
    return positions.nodes, log_likelihoods(tables, positions)


def _subtrees(tables: Tables, nodes: Array) -> dict[int, list[int]]:
    """For each node with a review in its subtree, in the tree's order, the nodes of those reviews."""
    members: dict[int, list[int]] = {}
    for node in np.unique(nodes).tolist():
        for ancestor in (0, *tables.taxonomy.lineages[node]):
            members.setdefault(ancestor, []).append(node)
    return dict(sorted(members.items()))


def _metrics(scores: Scores | None, labels: Array, entries: Array) -> dict[str, float] | None:
    if scores is None:
        return None
    part = Scores(scores.probability[entries], scores.readable[entries], scores.coverage[entries], None)
    return sentiment_metrics(part, labels[entries]) or None
