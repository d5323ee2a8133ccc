"""gensim and fastText behind FastAPI, written as their users would, with the faster choice at each turn."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from fastapi import FastAPI
from gensim.models import KeyedVectors
from pydantic import BaseModel

import connote
from benchmarks.common import AMAZON_TRAIN
from benchmarks.sentiment.peers import fasttext_bigrams
from connote.model import Model


class Neighbor(BaseModel):
    word: str
    similarity: float


class Vector(BaseModel):
    word: str
    vector: list[float]


class Words(BaseModel):
    words: list[str]


class Review(BaseModel):
    text: str
    domain: str | None = None


class Reviews(BaseModel):
    reviews: list[Review]


class Score(BaseModel):
    label: str
    probability: float


def vectors_of(model: Model, words: list[str], domain: str | None) -> np.ndarray:
    return np.array([result["vector"] for result in model.vectors(words, domain)["results"]])


def create_app() -> FastAPI:
    """gensim gets the root's vectors from CONNOTE_STORE, and fastText is trained here."""
    model = connote.load()
    words = list(model.tables.words)
    rows = vectors_of(model, words, None)
    vectors = KeyedVectors(rows.shape[1])
    vectors.add_vectors(words, rows)
    reviews = pq.read_table(AMAZON_TRAIN).to_pydict()
    with tempfile.TemporaryDirectory() as folder:
        labels = (np.array(reviews["label"]) == "positive").astype(int)
        predict = fasttext_bigrams(reviews["text"], labels, Path(folder), threads=2)
    del reviews
    app = FastAPI()

    @app.get("/empty")
    async def empty():
        return {}

    @app.get("/v1/neighbors")
    async def neighbors(word: str, k: int = 10) -> list[Neighbor]:
        return [{"word": near, "similarity": cosine} for near, cosine in vectors.most_similar(word, topn=k)]

    @app.post("/v1/vectors")
    async def lookup(batch: Words) -> list[Vector]:
        rows = vectors[batch.words].tolist()
        return [{"word": word, "vector": row} for word, row in zip(batch.words, rows, strict=True)]

    @app.post("/v1/sentiment")
    async def sentiment(batch: Reviews) -> list[Score]:
        chances = predict([review.text for review in batch.reviews]).tolist()
        return [{"label": "positive" if p >= 0.5 else "negative", "probability": p} for p in chances]

    return app
