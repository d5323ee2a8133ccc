"""gensim and fastText behind FastAPI, written as their users would, with the faster choice at each turn."""

import os
import re
from pathlib import Path
from typing import Annotated

import fasttext
from fastapi import FastAPI, Query
from gensim.models import KeyedVectors
from pydantic import BaseModel

_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


def tokenised(text: str) -> str:
    return " ".join(_TOKEN.findall(text.lower()))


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


def create_app() -> FastAPI:
    folder = Path(os.environ["PEER_FILES"])
    vectors = KeyedVectors.load(str(folder / "vectors.kv"))
    vectors.fill_norms()
    classifier = fasttext.load_model(str(folder / "fasttext.bin"))
    app = FastAPI()

    @app.get("/empty")
    async def empty():
        return {}

    @app.get("/v1/neighbors")
    async def neighbors(word: Annotated[str, Query()], k: int = 10) -> list[Neighbor]:
        return [{"word": near, "similarity": cosine} for near, cosine in vectors.most_similar(word, topn=k)]

    @app.post("/v1/vectors")
    async def lookup(batch: Words) -> list[Vector]:
        rows = vectors[batch.words].tolist()
        return [{"word": word, "vector": row} for word, row in zip(batch.words, rows, strict=True)]

    @app.post("/v1/sentiment")
    async def sentiment(batch: Reviews) -> list[Score]:
        labels, chances = classifier.predict([tokenised(review.text) for review in batch.reviews])
        return [
            {"label": label[0].removeprefix("__label__"), "probability": float(chance[0])}
            for label, chance in zip(labels, chances, strict=True)
        ]

    return app
