"""Poddar's Table 2: held-out log-likelihood on amazon24, with the tree cut at each depth."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from benchmarks.common import AMAZON_TEST, AMAZON_TRAIN, print_table
from benchmarks.papers.fitting import Lab, spread
from connote.arrays import Array
from connote.tables import Tables
from connote_trainer.analysis.likelihood import (
    Positions,
    draw_positions,
    held_out_positions,
    likelihood_of,
    tree_scores,
)
from connote_trainer.corpus import Corpus
from connote_trainer.evaluation.reviews import Sample, known_words, place, read_sample
from connote_trainer.reading import ReadOptions
from connote_trainer.settings import CorpusSettings, FitSettings

SIGMAS = (0.1, 0.2, 0.4, 10.0)
DEPTHS = {"EFE": 0, "s-EFE": 1, "Hierarchical": 2}
PAPER = {"EFE": -2.016, "s-EFE": -1.656, "Hierarchical": -1.425}
_POSITIONS = 200_000


@cache
def held_back_reviews() -> Sample:
    return read_sample([AMAZON_TEST], ReadOptions())


def amazon(lab: Lab, depth: int) -> Corpus:
    """The reviews that training always holds out are the validation set."""
    return lab.corpus(AMAZON_TRAIN, CorpusSettings(max_depth=depth, max_words=50_000))


def fitted(lab: Lab, depth: int, sigma: float | None, seed: int) -> Tables:
    return lab.fit(amazon(lab, depth), FitSettings("hierarchical", sigma=sigma, seed=seed))


@dataclass(frozen=True)
class Scored:
    positions: Positions
    scores: Array

    @classmethod
    def of(cls, tables: Tables, positions: Positions) -> "Scored":
        scores = np.zeros(positions.targets.shape, np.float32)
        for node in np.unique(positions.nodes).tolist():
            members = np.flatnonzero(positions.nodes == node)
            for part in np.array_split(members, len(members) // 2_000 + 1):
                scores[part] = tree_scores(tables, node, positions.targets[part], positions.contexts[part])
        return cls(positions, scores)

    @property
    def likelihood(self) -> float:
        return float(likelihood_of(self.scores).mean())

    @property
    def objective(self) -> float:
        """With the negatives summed, as in training. A model cannot gain here by raising every score."""
        losses = np.logaddexp(0, -self.scores[:, 0]) + np.logaddexp(0, self.scores[:, 1:]).sum(axis=1)
        return -float(losses.mean())

    def biased(self, bias: Array, nodes: Array) -> "Scored":
        return Scored(self.positions, self.scores + bias[nodes[:, None], self.positions.targets])


def on_validation(lab: Lab, tables: Tables, depth: int) -> Scored:
    return Scored.of(tables, held_out_positions(tables, amazon(lab, depth), _POSITIONS))


def on_test(tables: Tables) -> Scored:
    reviews = held_back_reviews()
    nodes = place(reviews, tables.taxonomy)[0]
    return Scored.of(tables, draw_positions(tables, *known_words(tables, reviews.texts), nodes, _POSITIONS))


def sigma_search(lab: Lab, depth: int) -> dict[float, tuple[float, float]]:
    """Each sigma's likelihood and objective on the validation set, with the first seed."""
    scored = {sigma: on_validation(lab, fitted(lab, depth, sigma, lab.seeds[0]), depth) for sigma in SIGMAS}
    return {sigma: (each.likelihood, each.objective) for sigma, each in scored.items()}


def frequency_ratios(corpus: Corpus, smoothing: float) -> Array:
    """By node and word: the log of its fitted count there over the count that the whole corpus predicts."""
    starts, words = corpus.starts[corpus.held_out :], len(corpus.words)
    cells = np.repeat(corpus.nodes[corpus.held_out :], np.diff(starts)) * words + corpus.tokens[starts[0] :]
    counts = np.bincount(cells, minlength=len(corpus.taxonomy) * words).reshape(-1, words)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return np.log((counts + smoothing) / (expected + smoothing)).astype(np.float32)


def word_bias(corpus: Corpus, efe: Scored, nodes: Array) -> Array:
    """The context already tells part of the domain, so validation chooses how much of the ratio to add."""
    ratios = [frequency_ratios(corpus, smoothing) for smoothing in (0.3, 1, 3)]
    biases = [share * ratio for ratio, share in product(ratios, (0.4, 0.55, 0.7, 0.85, 1))]
    return max(biases, key=lambda bias: efe.biased(bias, nodes).objective)


def table_2(lab: Lab) -> None:
    searches = {name: sigma_search(lab, depth) for name, depth in DEPTHS.items() if depth}
    print("Validation log-likelihood (and objective) by sigma\n")
    print_table(
        ["Model", *map("{:g}".format, SIGMAS)],
        (
            [name, *("{:.3f} ({:.3f})".format(*each) for each in row.values())]
            for name, row in searches.items()
        ),
    )
    sigmas = {name: max(search, key=search.__getitem__) for name, search in searches.items()}

    figures, bias = defaultdict(list), None
    for seed in lab.seeds:
        runs = {}
        for name, depth in DEPTHS.items():
            tables = fitted(lab, depth, sigmas.get(name), seed)
            runs[name] = on_validation(lab, tables, depth), on_test(tables)
        for pair in runs.values():
            assert np.array_equal(pair[1].positions.targets, runs["EFE"][1].positions.targets)
        leaves = [each.positions.nodes for each in runs["Hierarchical"]]
        bias = word_bias(amazon(lab, 2), runs["EFE"][0], leaves[0]) if bias is None else bias
        runs["EFE with a word bias per leaf"] = tuple(
            each.biased(bias, nodes) for each, nodes in zip(runs["EFE"], leaves, strict=True)
        )
        for name, (validation, test) in runs.items():
            figures[name].append((validation.likelihood, test.likelihood, test.objective))

    print("Poddar's Table 2: held-out log-likelihood\n")
    print_table(
        ["Model", "Sigma", "Validation", "Test", "Test objective", "Paper, test"],
        (
            [name, f"{sigmas[name]:g}" if name in sigmas else ""]
            + [spread(column, 4) for column in zip(*rows, strict=True)]
            + [PAPER.get(name, "")]
            for name, rows in figures.items()
        ),
    )
