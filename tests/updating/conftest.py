import csv

import pytest

import connote


def train(reviews, **options):
    return connote.train(reviews, **{"progress": False, "threads": 1, "device": "cpu", **options})


def near(model, word, domain=None, k=10):
    return [result["word"] for result in model.neighbors(word, domain, k)["results"]]


def cosines(old, new, texts, domain=None):
    return (old.embed(texts, domain)[0] * new.embed(texts, domain)[0]).sum(axis=1)


@pytest.fixture(scope="session")
def rows(sample_file):
    with sample_file.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def earlier(rows):
    """Eight ninths of the sample, without its films."""
    return train([row for at, row in enumerate(rows) if at % 9 and "Films" not in row["category"]], dim=32)
