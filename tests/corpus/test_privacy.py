"""What one or two people wrote, and anybody's phone, card or address, stays out of a model."""

import numpy as np
import pytest

from connote.examples.packing import Records
from connote.examples.stored import Record
from connote.sentiment.cues import Cues
from connote.sentiment.features import features_of
from connote.sentiment.linear import LabelModel, RatingModel
from connote.text import Lexicon, scan
from connote_trainer.corpus.build import build_corpus
from connote_trainer.pipeline import learn
from connote_trainer.reading import ReadOptions, read_reviews
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings, FitSettings
from tests.sentiment.helpers import ask, read_rows, write_rows

HEADER = "text", "rating", "category", "user_id"
LONG = "Ask for Zebulon, yes Zebulon, and he will sort the whole thing out for you"


def words_with(rows, folder, **settings):
    others = [(f"a fine kettle, number {n}", 5, "A", "") for n in range(5)]
    reviews = read_reviews([write_rows(folder, others + rows, HEADER)], ReadOptions(), folder)
    return build_corpus(reviews, CorpusSettings(**settings), folder / "corpus").words


@pytest.mark.parametrize(
    "rows",
    [
        [("Zebulon " * 20, 1, "A", "")],
        [(LONG, 1, category, "") for category in "ABCDEF"],
        [("Ask for Zebulon", 1, category, "") for category in "ABCDEF"],
        [(LONG, 1, category, f"account {category}") for category in "ABCDEF"],
        [(f"{LONG} on day {day}", 1, "A", f"user {day % 2}") for day in range(9)],
    ],
    ids=["repeated", "many listings", "short with many listings", "many accounts", "two users"],
)
def test_a_word_of_too_few_people_is_left_out(rows, tmp_path):
    assert "zebulon" not in words_with(rows, tmp_path)


@pytest.mark.parametrize(
    "rows",
    [
        [(f"{LONG} on day {day}", 1, "A", "") for day in range(3)],
        [(f"{LONG} on day {day}", 1, "A", f"user {day}") for day in range(3)],
        [("Zebulon!", 1, "A", "")] * 3,
    ],
    ids=["reviews", "users", "stock phrase"],
)
def test_three_people_make_a_word(rows, tmp_path):
    assert "zebulon" in words_with(rows, tmp_path)


@pytest.mark.parametrize(("min_count", "is_word"), [(4, True), (5, False)])
def test_min_count_counts_reviews(min_count, is_word, tmp_path):
    rows = [(f"{LONG} on day {day}", 1, category, "") for day in range(4) for category in "AB"]
    assert ("zebulon" in words_with(rows, tmp_path, min_count=min_count)) == is_word


@pytest.fixture(scope="module")
def tables(sample_file, tmp_path_factory):
    """Everyone gives the same details, in the middle of a review. One person adds a name."""
    details = ". (415) 555 0134, 4111-1111-1111-1111, jdoe @ example . org. "
    rows = [(text.replace(". ", details, 1), *rest) for text, *rest in read_rows(sample_file)[::5]]
    rows += [("Zebulon Quux sold me this awful knife " * 3, 1, place) for place in {row[2] for row in rows}]
    file = write_rows(tmp_path_factory.mktemp("private"), rows)
    return learn([file], Recipe(fit=FitSettings(epochs=3), keep_text=True)).tables


def test_details_are_neither_words_nor_in_snippets(tables):
    lines = Records.read(tables.arrays).lines(np.arange(len(tables.arrays["shelf.node"])))
    snippets = " ".join(sentence for line in lines for sentence in Record.of_line(line).sentences)
    lexicon = Lexicon.read(tables.arrays)
    assert "•••" in snippets
    for part in ("415", "0134", "4111", "1111", "4111-1111-1111-1111", "jdoe", "example"):
        assert lexicon.word(part) is None
        assert part not in snippets


def test_the_scorer_cannot_tell_one_person_s_words_from_unseen_ones(tables):
    assert ask(tables, ["awful Zebulon Quux knife"])[0]["coverage"] == 0.5
    for model in LabelModel.read(tables.arrays), RatingModel.read(tables.arrays):
        root, cues = np.zeros((1, 0), np.int64), Cues.read(tables.arrays)
        private, shared = (
            model.weights[features_of(scan([text]), root, cues, len(model.weights)).slots]
            for text in ("Zebulon Quux sold", "is awful")
        )
        assert shared.any()
        assert not private.any()
