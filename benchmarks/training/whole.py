"""Reading, and all of `connote train`, beside the usual stack: `python -m benchmarks.training.whole`."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import connote
from benchmarks.common import AMAZON_TEST, AMAZON_TRAIN, print_table, timed
from benchmarks.training.fit import CBOW
from benchmarks.training.scale import train
from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe


def read_and_tokenise() -> tuple[pd.DataFrame, list[list[str]]]:
    table = pd.read_parquet(AMAZON_TRAIN)
    return table, [simple_preprocess(text) for text in table["text"]]


def fit_cbow(reviews: list[list[str]], threads: int, file: Path) -> None:
    file.write_text("".join(" ".join(words) + "\n" for words in reviews), encoding="utf-8")
    model = Word2Vec(workers=threads, **CBOW)
    model.build_vocab(corpus_file=str(file))
    model.train(corpus_file=str(file), total_words=model.corpus_total_words, epochs=model.epochs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2)
    threads, test = parser.parse_args().threads, pd.read_parquet(AMAZON_TEST)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The first run of all also compiles the kernels.
        train(AMAZON_TEST, folder / "warm.db", "--epochs=1")
        prepare(AMAZON_TEST, Recipe(), folder / "warm")
        _, our_reading = timed(lambda: prepare(AMAZON_TRAIN, Recipe(), folder / "corpus"))
        _, ours, _ = train(AMAZON_TRAIN, folder / "store.db", f"--threads={threads}", "--device=cpu")
        reviews = [
            {"text": text, "domain": domain}
            for text, domain in zip(test["text"], test["category"], strict=True)
        ]
        answers = connote.load(store=str(folder / "store.db")).sentiment(reviews)["results"]
        accuracy = (test["label"] == [answer["label"] for answer in answers]).mean()

        (table, words), reading = timed(read_and_tokenise)
        _, cbow = timed(lambda: fit_cbow(words, threads, folder / "lines.txt"))
        tfidf = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        svm, classifying = timed(lambda: LinearSVC().fit(tfidf.fit_transform(table["text"]), table["label"]))
    theirs, their_accuracy = (
        reading + cbow + classifying,
        svm.score(tfidf.transform(test["text"]), test["label"]),
    )
    rows = [
        ("Reading and tokenising", "pandas, `simple_preprocess`", our_reading, reading, ""),
        (
            "All of `connote train`",
            "Those, gensim CBOW, TF-IDF SVM",
            ours,
            theirs,
            f"{accuracy:.3f} against {their_accuracy:.3f}",
        ),
    ]
    print_table(
        ["Work", "Peer", "Seconds", "Peer's", "Ratio", "Sentiment accuracy"],
        [
            (*names, f"{own:.1f}", f"{other:.1f}", f"{other / own:.1f}", quality)
            for *names, own, other, quality in rows
        ],
    )


if __name__ == "__main__":
    main()
