"""How any table of vectors is judged. The word lists are in the shared data, and the word pairs in gensim."""

from collections.abc import Callable, Collection, Mapping, Sequence
from importlib.resources import files

import numpy as np
from scipy import sparse
from scipy.stats import spearmanr

from benchmarks.common import SHARED
from connote.arrays import Array
from connote.tables import unit_length

PAIRS = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}
NEIGHBORS = 10


def synonyms() -> dict[str, set[str]]:
    rows = (line.split("\t") for line in (SHARED / "data/words/synonyms.tsv").read_text().splitlines())
    return {word: set(others.split(",")) for word, others in rows}


def synonym_share(neighbors: Mapping[str, Collection[str]]) -> float:
    listed = synonyms()
    return float(np.mean([not listed[word].isdisjoint(near) for word, near in neighbors.items()]))


def nearest(
    words: Sequence[str], vectors: Array, queries: Sequence[str], handicaps: Array | float = 0
) -> dict[str, list[str]]:
    ids, directions = dict(zip(words, range(len(words)), strict=True)), unit_length(vectors)
    found = {}
    for part in np.array_split(np.array([ids[word] for word in queries]), 16):
        costs = handicaps - directions[part] @ directions.T
        costs[np.arange(len(part)), part] = np.inf
        for query, rows in zip(part, costs.argpartition(NEIGHBORS)[:, :NEIGHBORS], strict=True):
            found[words[query]] = [words[row] for row in rows]
    return found


def pair_correlation(name: str, vector_of: Callable[[str], Array], known: Collection[str]) -> float:
    """Spearman's, between people's ratings and cosines."""
    lines = (files("gensim") / "test/test_data" / PAIRS[name]).read_text().lower().splitlines()
    pairs = [line.split("\t") for line in lines if not line.startswith("#")]
    pairs = [pair for pair in pairs if pair[0] in known and pair[1] in known]
    cosines = [unit_length(vector_of(one)) @ unit_length(vector_of(other)) for one, other, _ in pairs]
    return float(spearmanr(cosines, [float(rating) for *_, rating in pairs])[0])


def share_close(guessed: Array, real: Array) -> float:
    return float(np.mean((unit_length(guessed) * unit_length(real)).sum(axis=1) >= 0.8))


def same_leaf(vectors: Array, leaves: Array) -> float:
    """The share of texts whose nearest text is in the same category. `vectors` have unit length."""
    cosines = vectors @ vectors.T
    cosines = cosines.toarray() if sparse.issparse(cosines) else cosines
    np.fill_diagonal(cosines, -np.inf)
    return float(np.mean(leaves[cosines.argmax(axis=1)] == leaves))
