"""The classifiers that sentiment is measured against. Each returns a function from texts to P(positive)."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

Predict = Callable[[Sequence[str]], np.ndarray]

_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


def fasttext_bigrams(texts: Sequence[str], labels: np.ndarray, folder: Path, threads: int) -> Predict:
    import fasttext

    def tokenised(text: str) -> str:
        return " ".join(_TOKEN.findall(text.lower()))

    order = np.random.default_rng(0).permutation(len(texts))
    (folder / "train.txt").write_text("".join(f"__label__{labels[i]} {tokenised(texts[i])}\n" for i in order))
    # Ten dimensions are as accurate here as the default hundred, and faster.
    model = fasttext.train_supervised(
        str(folder / "train.txt"), wordNgrams=2, dim=10, lr=0.5, thread=threads, verbose=0
    )

    def predict(texts: Sequence[str]) -> np.ndarray:
        names, chances = model.predict([tokenised(text) for text in texts])
        chances = np.minimum(np.concatenate(chances), 1)
        return np.where([name == ["__label__1"] for name in names], chances, 1 - chances)

    return predict


def nb_svm(texts: Sequence[str], labels: np.ndarray) -> Predict:
    """Wang and Manning, 2012, on 1- to 3-grams. Like any SVM it answers 0 or 1."""
    vectorizer = HashingVectorizer(
        token_pattern=_TOKEN.pattern,
        ngram_range=(1, 3),
        n_features=1 << 24,
        binary=True,
        norm=None,
        alternate_sign=False,
    )
    present = vectorizer.transform(texts)
    negative, positive = (1 + present.T @ (labels == side) for side in (0, 1))
    seen = negative + positive > 2
    ratios = np.log(positive / positive[seen].sum() / (negative / negative[seen].sum())) * seen
    present.data *= ratios[present.indices]
    svm = LinearSVC(C=0.01, random_state=0).fit(present, labels)
    share = 0.1  # Of the SVM beside naive Bayes. It and C were the best on a slice of the training file.
    weights = (share * svm.coef_[0] + (1 - share) * np.abs(svm.coef_[0, seen]).mean()) * ratios
    return lambda texts: (vectorizer.transform(texts) @ weights + share * svm.intercept_ > 0).astype(float)


def tfidf_svm(texts: Sequence[str], labels: np.ndarray, analyzer: str, longest: int) -> Predict:
    vectorizer = TfidfVectorizer(analyzer=analyzer, ngram_range=(1, longest), sublinear_tf=True)
    return make_pipeline(vectorizer, LinearSVC(random_state=0)).fit(texts, labels).predict
