"""The classifiers that sentiment is measured against. Each returns a function from texts to P(positive)."""

import json
import re
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

Predict = Callable[[Sequence[str]], np.ndarray]

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

_ANSWERS = Path(tempfile.gettempdir(), "connote-distilbert-answers.json")
_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


class FastText:
    def __init__(self, texts: Sequence[str], labels: np.ndarray, threads: int) -> None:
        import fasttext

        order = np.random.default_rng(0).permutation(len(texts))
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            file.writelines(f"__label__{labels[i]} {_tokenised(texts[i])}\n" for i in order)
            file.flush()
            # Ten dimensions are as accurate here as the default hundred, and faster.
            self.model = fasttext.train_supervised(
                file.name, wordNgrams=2, dim=10, lr=0.5, thread=threads, verbose=0
            )

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        names, chances = self.model.predict([_tokenised(text) for text in texts])
        chances = np.minimum(np.concatenate(chances), 1)
        return np.where([name == ["__label__1"] for name in names], chances, 1 - chances)


def _tokenised(text: str) -> str:
    return " ".join(_TOKEN.findall(text.lower()))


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


def balanced_tfidf(texts: Sequence[str], labels: np.ndarray) -> Predict:
    regression = LogisticRegression(class_weight="balanced")
    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), regression)
    pipeline.fit(texts, labels)
    return lambda texts: pipeline.predict_proba(texts)[:, 1]


def vader(texts: Sequence[str]) -> np.ndarray:
    """Its compound score, moved to run from 0 to 1."""
    analyzer = SentimentIntensityAnalyzer()
    return np.array([(analyzer.polarity_scores(text)["compound"] + 1) / 2 for text in texts])


@cache
def distilbert_pipeline() -> Callable[[list[str]], list[dict]]:
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    return partial(pipeline("text-classification", DISTILBERT, device="cpu"), batch_size=32, truncation=True)


def distilbert(texts: Sequence[str]) -> np.ndarray:
    """It takes minutes, so its answers are kept between runs."""
    known = json.loads(_ANSWERS.read_text()) if _ANSWERS.exists() else {}
    if new := sorted(set(texts) - known.keys(), key=len):
        for text, answer in zip(new, distilbert_pipeline()(new), strict=True):
            known[text] = answer["score"] if answer["label"] == "POSITIVE" else 1 - answer["score"]
        _ANSWERS.write_text(json.dumps(known))
    return np.array([known[text] for text in texts])
