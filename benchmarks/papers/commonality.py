"""Shi's Table 4, and what else moves `p(z_w)`."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
from scipy.stats import spearmanr

from benchmarks.common import print_table
from benchmarks.papers.blitzer import PREPROCESSING, Pair, dse, reviews
from benchmarks.papers.fitting import Lab, spread
from connote.tables import Tables, Usage
from connote.vocabulary import Vocabulary
from connote_trainer.settings import FitSettings

PAPER = {
    "lightweight": {"B&D": 0.999, "B&E": 0.404, "B&K": 0.241, "D&E": 0.380, "D&K": 0.013, "E&K": 0.696},
    "die": {"B&E": 0.435, "B&K": 0.492, "E&K": 0.712},
    "mysterious": {"B&E": 0.297},
    "great": {"B&D": 0.760, "B&E": 0.603, "B&K": 0.628, "D&E": 0.804, "D&K": 0.582, "E&K": 0.805},
}
_LEAST_USES = 10


def table_4(lab: Lab, pairs: Mapping[str, Pair]) -> None:
    fits = {name: [dse(lab, pair, seed) for seed in lab.seeds] for name, pair in pairs.items()}
    print("Shi's Table 4: p(z = 1), with the paper's in brackets\n")
    print_table(
        ["Word", *pairs],
        (
            [word, *(_cell(word, fits[name], paper.get(name)) for name in pairs)]
            for word, paper in PAPER.items()
        ),
    )
    name, pair = next(iter(pairs.items()))
    fits[f"{name}, domains shuffled"] = _shuffled(lab, pair)
    print(f"p(z = 1) of the words that both domains use {_LEAST_USES} times or more\n")
    print_table(
        ["Pair", "Words", "Median", "Rank correlation with count", "Rank correlation between seeds"],
        ([name, *_diagnosis(runs)] for name, runs in fits.items()),
    )


def _cell(word: str, runs: list[Tables], paper: float | None) -> str:
    found = Vocabulary(runs[0]).find(word)
    ours = "too rare" if found is None else spread((tables.p_common[found] for tables in runs), 2)
    return ours if paper is None else f"{ours} ({paper:.2f})"


def _shuffled(lab: Lab, pair: Pair) -> list[Tables]:
    """With reviews dealt to the domains at random, every word is common."""
    rows = reviews("corpus")[reviews("corpus").domain.isin(pair)]
    corpus = lab.whole_corpus(
        rows.assign(domain=np.random.default_rng(0).permutation(rows.domain)), PREPROCESSING
    )
    return [lab.fit(corpus, FitSettings("dse", seed=seed)) for seed in lab.seeds]


def _diagnosis(runs: list[Tables]) -> list[object]:
    usage, counts = Usage.read(runs[0].arrays), runs[0].counts
    shared = np.minimum(*(usage.counts(node, np.arange(len(counts))) for node in (1, 2))) >= _LEAST_USES
    chances = [tables.p_common[shared] for tables in runs]
    agreements = [spearmanr(*two).statistic for two in combinations(chances, 2)]
    return [
        int(shared.sum()),
        spread(map(np.median, chances), 2),
        spread((spearmanr(counts[shared], each).statistic for each in chances), 2),
        spread(agreements, 2) if agreements else "needs two seeds",
    ]
