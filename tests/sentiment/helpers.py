import csv
from dataclasses import replace

import numpy as np

from connote.sentiment import Scorer
from connote_trainer.pipeline import learn_corpus, prepare
from connote_trainer.reading import ReadOptions
from connote_trainer.recipe import Recipe
from connote_trainer.sentiment import add_scorer
from connote_trainer.settings import CorpusSettings, FitSettings


def write_rows(folder, rows, header=("text", "rating", "category")):
    with (folder / "reviews.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return folder / "reviews.csv"


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return [row[:3] for row in csv.reader(file)][1:]


def trained(path, folder, *, reading=None, corpus=None, **settings):
    """Tables with embeddings and the scorer alone, whose metrics are the scorer's."""
    fit = FitSettings(**{"epochs": 5, **settings})
    recipe = Recipe(reading or ReadOptions(), corpus or CorpusSettings(), fit)
    tables = learn_corpus(prepare(path, recipe, folder / "corpus"), recipe, only=[add_scorer])
    return replace(tables, metrics=tables.metrics["sentiment"])


def ask(tables, texts, domain=None, explain=False):
    nodes = np.full(len(texts), tables.taxonomy.resolve(domain), np.int32)
    return Scorer(tables).results(texts, nodes, explain=explain)


def labels(tables, texts, domain=None):
    return [result["label"] for result in ask(tables, texts, domain)]
