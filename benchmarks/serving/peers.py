"""gensim and fastText behind FastAPI, as a skilled user would write them: no reply is validated."""

import numpy as np
import orjson
import pyarrow.parquet as pq
from fastapi import FastAPI, Response
from gensim.models import KeyedVectors
from pybase64 import b64encode_as_string
from pydantic import BaseModel

import connote
from benchmarks.common import AMAZON_TRAIN
from benchmarks.sentiment.peers import FastText
from connote.index import used_words
from connote.model import Model


class Words(BaseModel):
    words: list[str]
    domain: str
    encoding_format: str = "float"


class Review(BaseModel):
    text: str
    domain: str | None = None


class Reviews(BaseModel):
    reviews: list[Review]


def keyed_vectors(model: Model) -> dict[str, KeyedVectors]:
    """By each domain's id, the very words that we search there, with their vectors there."""
    tables, found = model.tables, {}
    for node, domain in enumerate(tables.taxonomy.domains):
        words = [tables.words[word] for word in used_words(tables, node)]
        rows = np.array([result["vector"] for result in model.vectors(words, domain.id)["results"]])
        found[domain.id] = KeyedVectors(rows.shape[1])
        found[domain.id].add_vectors(words, rows)
        found[domain.id].fill_norms()
    return found


def _json(results: list[dict]) -> Response:
    body = orjson.dumps({"results": results}, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(body, media_type="application/json")


def create_app() -> FastAPI:
    """gensim gets its vectors from CONNOTE_STORE, and fastText is trained here."""
    vectors, reviews = keyed_vectors(connote.load()), pq.read_table(AMAZON_TRAIN).to_pydict()
    predict = FastText(reviews["text"], (np.array(reviews["label"]) == "positive").astype(int), threads=2)
    del reviews
    app = FastAPI(openapi_url=None, telemetry=dict.fromkeys(("tracing", "metrics", "logs"), False))

    def rows_of(batch: Words) -> np.ndarray:
        """One gather, which is quicker than `keyed[words]`: that stacks the rows one by one."""
        keyed = vectors[batch.domain]
        return keyed.vectors[[keyed.key_to_index[word] for word in batch.words]]

    @app.get("/v1/neighbors")
    async def neighbors(word: str, domain: str, k: int = 10) -> Response:
        found = vectors[domain].most_similar(word, topn=k)
        return _json([{"word": near, "similarity": cosine} for near, cosine in found])

    @app.post("/v1/vectors")
    async def lookup(batch: Words) -> Response:
        rows = rows_of(batch)
        if batch.encoding_format == "base64":
            rows = map(b64encode_as_string, rows)
        return _json([{"word": word, "vector": row} for word, row in zip(batch.words, rows, strict=True)])

    @app.post("/v1/matrix")
    async def matrix(batch: Words) -> Response:
        return _json([{"matrix": b64encode_as_string(rows_of(batch))}])

    @app.post("/v1/sentiment")
    async def sentiment(batch: Reviews) -> Response:
        chances = predict([review.text for review in batch.reviews]).tolist()
        return _json([{"label": "positive" if p >= 0.5 else "negative", "probability": p} for p in chances])

    @app.get("/empty")
    async def empty() -> Response:
        return _json([])

    return app
