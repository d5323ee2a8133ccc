import csv

import pytest

from connote.snapshot import open_tables
from trainer.pipeline import learn
from trainer.recipe import Recipe
from trainer.sample import write_sample
from trainer.settings import CorpusSettings, FitSettings


@pytest.fixture(scope="session")
def train(sample_file, tmp_path_factory):
    """Learns a model of the sample, or of another file. Equal requests share one."""
    models = {}

    def train(method, corpus=None, file=sample_file, **fit):
        recipe = Recipe(corpus=corpus or CorpusSettings(), fit=FitSettings(method, **{"epochs": 15, **fit}))
        if (file, recipe) not in models:
            tables = learn([file], recipe).tables
            models[file, recipe] = open_tables(f"{method}@1", tables, tmp_path_factory.mktemp("indexes"))
        return models[file, recipe]

    return train


@pytest.fixture(scope="session")
def unseen_file(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("unseen") / "unseen.csv", seed=1)


@pytest.fixture(scope="session")
def unseen_rows(unseen_file):
    """Distinct reviews, as (text, rating, category)."""
    with unseen_file.open(encoding="utf-8", newline="") as file:
        return list({row[0]: tuple(row) for row in list(csv.reader(file))[1:]}.values())


@pytest.fixture
def write(tmp_path):
    def write(rows, header=("text", "rating", "category"), name="reviews.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return tmp_path / name

    return write
