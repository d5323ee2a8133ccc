import csv

from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings


def corpus_of(rows, folder, **settings):
    """`rows` are texts, or (text, rating, category)."""
    file = folder / "reviews.csv"
    with file.open("w", newline="", encoding="utf-8") as stream:
        full = [(row, 5, "A") if isinstance(row, str) else row for row in rows]
        csv.writer(stream).writerows([("text", "rating", "category"), *full])
    return prepare(file, Recipe(corpus=CorpusSettings(**settings)), folder / "corpus")


def words_of(corpus, review):
    return [corpus.words[word] for word in corpus.tokens[corpus.starts[review] : corpus.starts[review + 1]]]
