"""Shi's Tables 1 and 2: linear SVMs on the vectors of reviews and of lexicon words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import joblib
import numpy as np
from scipy import sparse
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold, StratifiedKFold
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks.common import SHARED, print_table
from benchmarks.papers.blitzer import Embedding, Pair, embeddings, reviews
from benchmarks.papers.fitting import Bags, Lab, spread
from connote.arrays import Array
from connote.tables import Tables
from connote.text import Lexicon
from connote_trainer.sentiment.metrics import accuracy, macro_f1

Folds = Sequence[tuple[Array, Array]]

PAPER = {
    "accuracy": {
        "BOW": (0.680, 0.738, 0.734, 0.705, 0.706, 0.739),
        "EmbeddingP": (0.753, 0.752, 0.742, 0.740, 0.707, 0.761),
        "EmbeddingQ": (0.736, 0.697, 0.706, 0.762, 0.758, 0.783),
        "EmbeddingCat": (0.769, 0.768, 0.763, 0.787, 0.770, 0.807),
        "EmbeddingAll": (0.769, 0.765, 0.775, 0.783, 0.779, 0.819),
        "DSE_c": (0.773, 0.783, 0.775, 0.797, 0.784, 0.806),
        "DSE_w": (0.794, 0.806, 0.797, 0.843, 0.829, 0.856),
    },
    "HL": {
        "EmbeddingP": (0.740, 0.742, 0.747, 0.744, 0.745, 0.628),
        "EmbeddingQ": (0.743, 0.627, 0.464, 0.621, 0.462, 0.465),
        "EmbeddingCat": (0.780, 0.773, 0.772, 0.744, 0.755, 0.683),
        "EmbeddingAll": (0.777, 0.773, 0.762, 0.712, 0.749, 0.670),
        "DSE": (0.802, 0.833, 0.832, 0.804, 0.796, 0.725),
    },
    "MPQA": {
        "EmbeddingP": (0.733, 0.734, 0.735, 0.701, 0.709, 0.574),
        "EmbeddingQ": (0.701, 0.573, 0.453, 0.577, 0.450, 0.453),
        "EmbeddingCat": (0.772, 0.756, 0.751, 0.728, 0.702, 0.639),
        "EmbeddingAll": (0.769, 0.730, 0.760, 0.707, 0.724, 0.658),
        "DSE": (0.788, 0.828, 0.799, 0.797, 0.786, 0.683),
    },
}
_COSTS = (0.03, 0.1, 0.3, 1, 3)


def svm_scores(features: Any, labels: Array, folds: Folds) -> Array:
    """Each fold's accuracy and macro-F1. The SVM's C is chosen inside the first fold's training part."""
    first = folds[0][0]
    if not sparse.issparse(features):
        # One shift and one factor for all columns, which keeps the weighting of Eq. 16.
        features = features - features[first].mean(axis=0)
        features /= np.sqrt(np.square(features[first]).sum(axis=1).mean())
    svm = LinearSVC(dual=True, tol=0.1, random_state=0)
    search = GridSearchCV(svm, {"C": _COSTS}, cv=3, refit=False).fit(features[first], labels[first])
    scores = []
    for train, test in folds:
        answers = (
            svm.set_params(**search.best_params_).fit(features[train], labels[train]).predict(features[test])
        )
        scores.append((accuracy(labels[test], answers), macro_f1(labels[test], answers)))
    return np.array(scores)


def _remembered_scores(lab: Lab, features: Any, labels: Array, folds: Folds) -> Array:
    key = _COSTS, joblib.hash((features, labels, folds))
    return lab.remember(key, partial(svm_scores, features, labels, folds))


@cache
def labelled(domain: str) -> tuple[list[str], Array, Folds]:
    """Five splits of 800 and 200 a class. The few repeated reviews stay on one side."""
    rows = reviews("labeled")[reviews("labeled").domain == domain]
    labels = (rows.rating > 3).to_numpy(int)
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0).split(rows, labels, rows.text)
    return rows.text.tolist(), labels, list(folds)


def _review_features(methods: Mapping[str, Embedding], domain: str) -> Iterator[tuple[str, Any]]:
    texts = labelled(domain)[0]
    yield "BOW", normalize(Bags(methods["DSE_w"].tables, texts).counts)
    for name, embedding in methods.items():
        yield name, Bags(embedding.tables, texts).means(embedding.vectors[domain])


def table_1(lab: Lab, pairs: Mapping[str, Pair]) -> None:
    """The first split is the test. The defaults were chosen inside its training part."""
    scores = defaultdict(list)
    for seed in lab.seeds:
        for pair in pairs.values():
            methods = embeddings(lab, pair, seed)
            for domain in pair:
                for name, features in _review_features(methods, domain):
                    scores[name].append(_remembered_scores(lab, features, *labelled(domain)[1:]))
    rows, tested = [], {}
    for name, runs in scores.items():
        # By seed, pair and split, averaged over the pair's two domains.
        right, f1 = np.moveaxis(np.reshape(runs, (len(lab.seeds), len(pairs), 2, -1, 2)).mean(axis=2), -1, 0)
        means = right[..., 0].mean(axis=1), f1[..., 0].mean(axis=1), right.mean(axis=(1, 2))
        tested[name] = means[0]
        rows.append([name, *right[..., 0].mean(axis=0), *map(spread, means), _paper("accuracy", name)])
    print("Shi's Table 1: review accuracy\n")
    print_table(["Method", *pairs, "Mean", "Macro-F1", "Mean of 5 splits", "Paper"], rows)
    print(
        f"DSE_w leads EmbeddingAll by {spread(100 * (tested['DSE_w'] - tested['EmbeddingAll']), 2)} points.\n"
    )


@cache
def lexicons() -> dict[str, list[tuple[str, int]]]:
    def text(name: str) -> str:
        return (SHARED / "data/lexicons" / name).read_text("latin-1")

    sides = ("negative", "positive")
    clues = re.findall(
        r"word1=(\S+).*priorpolarity=(negative|positive)", text("subjclueslen1-HLTEMNLP05.tff")
    )
    return {
        "HL": [
            (word, label)
            for label, side in enumerate(sides)
            for word in re.findall(r"^[^;\s]\S*", text(f"{side}-words.txt"), re.MULTILINE)
        ],
        "MPQA": [(word, sides.index(side)) for word, side in clues],
    }


def lexicon_terms(tables: Tables, entries: Sequence[tuple[str, int]]) -> tuple[Array, Array]:
    """The known words and their labels. Spellings of one stem count once, and only if their labels agree."""
    lexicon, labels = Lexicon.read(tables.arrays), defaultdict(set)
    for spelling, label in entries:
        if (word := lexicon.word(spelling)) is not None:
            labels[word].add(label)
    return tuple(np.array([(word, *said) for word, said in labels.items() if len(said) == 1]).T)


def table_2(lab: Lab, pairs: Mapping[str, Pair]) -> None:
    scores, sizes = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    for seed in lab.seeds:
        for pair in pairs.values():
            methods = embeddings(lab, pair, seed)
            # Both representations have the one common vector, and unstemmed words would be another test.
            del methods["DSE_c"], methods["joint, all defaults"]
            for lexicon, entries in lexicons().items():
                words, labels = lexicon_terms(methods["DSE_w"].tables, entries)
                folds = list(StratifiedKFold(5, shuffle=True, random_state=seed).split(words, labels))
                sizes[lexicon].append(len(words))
                for name, embedding in methods.items():
                    found = _remembered_scores(lab, embedding.vectors[None][words], labels, folds)
                    scores[lexicon][name.removesuffix("_w")].append(found[:, 1].mean())
    for lexicon, by_method in scores.items():
        tables = {name: np.reshape(runs, (len(lab.seeds), -1)) for name, runs in by_method.items()}
        print(
            f"Shi's Table 2: macro-F1 on {min(sizes[lexicon])} to {max(sizes[lexicon])} stems of {lexicon}\n"
        )
        print_table(
            ["Method", *pairs, "Mean", "Paper"],
            (
                [name, *table.mean(axis=0), spread(table.mean(axis=1)), _paper(lexicon, name)]
                for name, table in tables.items()
            ),
        )


def _paper(table: str, method: str) -> float | str:
    """The paper's mean over all six pairs."""
    return float(np.mean(PAPER[table][method])) if method in PAPER[table] else ""
