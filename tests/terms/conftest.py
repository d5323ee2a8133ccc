"""A made-up language with known answers. Each word has its own neighbours, and some words lean one way."""

import csv

import numpy as np
import pytest

from connote_trainer.analysis.terms import project_polarity, weigh_evidence
from connote_trainer.corpus.build import build_corpus
from connote_trainer.pipeline import learn_corpus
from connote_trainer.reading import ReadOptions, read_reviews
from connote_trainer.recipe import Recipe
from connote_trainer.sentiment import add_scorer
from connote_trainer.settings import CorpusSettings, FitSettings
from connote_trainer.topics.stage import find_topics

WORDS = 300
PRAISE, BLAME = range(0, 20), range(20, 40)


def write_reviews(domains, seed=0):
    """`domains` maps a path to its number of reviews, its share of positive ones and its word swaps."""
    random = np.random.default_rng(seed)
    followers = np.random.default_rng(0).integers(40, WORDS, size=(WORDS, 12))
    for path, (reviews, kind, swaps) in domains.items():
        for _ in range(reviews):
            positive, words = random.random() < kind, [random.integers(40, WORDS)]
            for choice in random.integers(12, size=random.integers(10, 40)):
                words.append(followers[words[-1], choice])
            for agrees in random.random(3) < 0.9:
                words.insert(
                    random.integers(len(words)), random.choice(PRAISE if agrees == positive else BLAME)
                )
            yield " ".join(f"w{swaps.get(word, word)}" for word in words), 5 if positive else 1, path


def swap(*pairs):
    return {**dict(pairs), **{second: first for first, second in pairs}}


def names(tables, ranking):
    return [tables.words[word] for word in ranking.words]


@pytest.fixture(scope="session")
def train(tmp_path_factory):
    def train(rows, header=("text", "rating", "category"), corpus=None, **settings):
        folder = tmp_path_factory.mktemp("terms")
        with (folder / "reviews.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        reviews = read_reviews([folder / "reviews.csv"], ReadOptions(), folder)
        built = build_corpus(reviews, corpus or CorpusSettings(), folder / "corpus")
        recipe = Recipe(fit=FitSettings(**{"epochs": 8, **settings}))
        return (
            built,
            learn_corpus(built, recipe, only=[add_scorer, find_topics, weigh_evidence, project_polarity]),
            reviews,
        )

    return train


@pytest.fixture(scope="session")
def planted(train):
    """The tree is uneven, and has reviews at an inner node and at the root."""
    domains = {
        "A > Moved": (900, 0.5, swap((100, 101), (150, 151))),
        "A > Flipped": (900, 0.5, swap((0, 20), (1, 21))),
        "A": (2500, 0.5, {}),
        "B > Kind": (1200, 0.9, {}),
        "B > Plain > Deep": (700, 0.4, {}),
        "B > Plain > Tiny": (12, 0.5, {}),
        "B > Plain": (700, 0.4, {}),
        "C": (600, 0.5, {200: "own"}),
        "": (300, 0.5, {}),
    }
    return train(write_reviews(domains), corpus=CorpusSettings(min_reviews=10))
