import csv

from trainer.corpus.build import build_corpus
from trainer.reading import ReadOptions, read_reviews
from trainer.settings import CorpusSettings


def corpus_of(rows, folder, **settings):
    """`rows` are texts, or (text, rating, category)."""
    file = folder / "reviews.csv"
    with file.open("w", newline="", encoding="utf-8") as stream:
        full = [(row, 5, "A") if isinstance(row, str) else row for row in rows]
        csv.writer(stream).writerows([("text", "rating", "category"), *full])
    return build_corpus(
        read_reviews([file], ReadOptions(), folder), CorpusSettings(**settings), folder / "corpus"
    )


def words_of(corpus, review):
    return [corpus.words[word] for word in corpus.tokens[corpus.starts[review] : corpus.starts[review + 1]]]
