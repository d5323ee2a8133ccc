import csv

import pytest

from connote import Model
from connote_trainer.pipeline import learn
from connote_trainer.recipe import Recipe
from connote_trainer.sample import write_sample
from connote_trainer.settings import CorpusSettings, FitSettings


@pytest.fixture(scope="session")
def train(sample_file, tmp_path_factory):
    """Learns a model of the sample, or of another file. Equal requests share one."""
    models = {}

    def train(method, corpus=None, file=sample_file, **fit):
        recipe = Recipe(corpus=corpus or CorpusSettings(), fit=FitSettings(method, **{"epochs": 15, **fit}))
        if (file, recipe) not in models:
            tables = learn([file], recipe).tables
            models[file, recipe] = Model.of(tables, f"{method}@1")
        return models[file, recipe]

    return train


@pytest.fixture(scope="session")
def unseen_file(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("unseen") / "unseen.csv", seed=1)


@pytest.fixture(scope="session")
def unseen_rows(unseen_file):
    """Distinct reviews, as (text, rating, category)."""
    with unseen_file.open(encoding="utf-8", newline="") as file:
        return list({row[0]: tuple(row[:3]) for row in list(csv.reader(file))[1:]}.values())


@pytest.fixture
def write(tmp_path):
    def write(rows, header=("text", "rating", "category"), name="reviews.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return tmp_path / name

    return write
