import csv
from dataclasses import replace

import numpy as np

from connote.sentiment import Scorer
from trainer.analysis.embeddings import fitted_tables
from trainer.corpus.build import build_corpus
from trainer.fit.loop import Run, fit
from trainer.fit.methods import choose_method
from trainer.reading import ReadOptions, read_reviews
from trainer.sentiment import train_sentiment
from trainer.settings import CorpusSettings, FitSettings


def write_rows(folder, rows, header=("text", "rating", "category")):
    with (folder / "reviews.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return folder / "reviews.csv"


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def trained(path, folder, *, reading=None, corpus=None, **settings):
    """Tables with embeddings and the scorer alone, whose metrics are the scorer's."""
    reviews = read_reviews([path], reading or ReadOptions(), folder)
    prepared = build_corpus(reviews, corpus or CorpusSettings(), folder / "corpus")
    method = choose_method(FitSettings(**{"epochs": 5, **settings}), prepared.fitted_tokens)
    tables = fitted_tables(prepared, method, fit(prepared, method, Run()))
    arrays, metrics = train_sentiment(prepared, tables, 1, 0)
    return replace(tables, arrays={**tables.arrays, **arrays}, metrics=metrics)


def ask(tables, texts, domain=None, explain=False):
    nodes = np.full(len(texts), tables.taxonomy.resolve(domain), np.int32)
    return Scorer(tables).results(texts, nodes, explain=explain)


def labels(tables, texts, domain=None):
    return [result["label"] for result in ask(tables, texts, domain)]
