import csv
import io
import itertools

import pytest

from connote_trainer.reading import ReadOptions, grids, read_reviews, spill

HEADER = ["text", "rating", "category"]
ROWS = [
    ["Holds its edge for months, even on a glass board at home", "5", "Kitchen > Knives"],
    ["The tip snapped off; I wouldn’t trust it near a pumpkin again", "1", "Kitchen > Knives"],
    ["It toasts one side of a bagel and merely warms up the other", "3", "Kitchen > Toasters"],
    ["A café novel with a naïve hero whom I came to like a lot", "4", "Books > Crème & crime"],
    ["Nothing happens for four hundred pages and then it just ends", "2", "Books > Crème & crime"],
]
LABELS = {"1": 0, "2": 0, "3": -1, "4": 1, "5": 1, "": -1}


def table(rows=ROWS, header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows([header, *rows] if header else rows)
    return out.getvalue()


def records(rows=ROWS, header=HEADER):
    return [dict(zip(header, row, strict=True)) for row in rows]


def expected(rows=ROWS):
    return sorted((text.strip(), LABELS[rating], category) for text, rating, category in rows)


def listed(reviews):
    return [row for batch in reviews.batches() for row in batch.to_pylist()]


def stream(reviews):
    """The rows in order, without their places in the files. As text, since NaN is not NaN."""
    return str([row | {"source": 0, "row": 0} for row in listed(reviews)])


def corpus(reviews):
    """What training would see, in the shape of `expected`."""
    rows = listed(reviews)
    return sorted((row["text"].strip(), row["label"], " > ".join(reviews.paths[row["path"]])) for row in rows)


@pytest.fixture
def save(tmp_path):
    def save(content, name="reviews.csv"):
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(tmp_path, save):
    """Read paths, or content that is saved first."""
    numbers = itertools.count()

    def read(*files, **options):
        paths = [save(file) if isinstance(file, str | bytes) else file for file in files]
        reviews = read_reviews(paths, ReadOptions(**options), tmp_path / f"work{next(numbers)}")
        report = reviews.report
        assert report.rows == report.kept + sum(report.skipped.counts.values())
        assert report.kept == sum(report.labels.values())
        return reviews

    return read


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a small file cross the boundaries of many blocks, runs and ranges."""
    monkeypatch.setattr(grids, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(spill, "RUN_BYTES", 3000)
    monkeypatch.setattr(spill, "RANGE_BYTES", 5000)
