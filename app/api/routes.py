"""The queries' routes. FastAPI describes them in OpenAPI, and `Dispatcher` calls them."""

import base64
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from app.api import queries, replies
from connote.errors import InputError
from connote.model import Model, Reply

router = APIRouter(prefix="/v1", tags=["queries"])

Served = Annotated[Model, Depends(lambda: None)]
"""The version that the query names. The dispatcher passes it; `Depends` keeps it out of the schema."""


@router.get("/domains", response_model=replies.DomainsReply)
def domains(model: Served, query: Annotated[queries.Query, Query()]) -> Reply:
    """The tree of domains, parents first."""
    return model.domains()


@router.get("/vectors", response_model=replies.VectorsReply)
def vectors(model: Served, query: Annotated[queries.VectorsQuery, Query()]) -> Reply:
    """Each word's vector in a domain. An unknown word gets an `error`, and does not fail the rest."""
    return model.vectors(query.word, query.domain, query.representation)


@router.post("/vectors", response_model=replies.VectorsReply)
def vectors_batch(model: Served, query: queries.VectorsBatch) -> Reply:
    """The same, for more words than fit in a URL."""
    return model.vectors(query.words, query.domain, query.representation)


@router.get("/neighbors", response_model=replies.NeighborsReply)
def neighbors(model: Served, query: Annotated[queries.NeighborsQuery, Query()]) -> Reply:
    """The words nearest to a word, or to `positive` minus `negative` words."""
    return _neighbors(model, query, None)


@router.post("/neighbors", response_model=replies.NeighborsBatchReply | replies.NeighborsReply)
def neighbors_batch(model: Served, query: queries.NeighborsBatch) -> Reply:
    """The neighbours of each of `words`; or one search, which may start from a raw `vector`."""
    if query.words is None:
        return _neighbors(model, query, query.vector)
    return model.neighbors_batch(
        query.words,
        query.domain,
        query.k,
        scope=query.scope,
        metric=query.metric,
        same_polarity=query.same_polarity,
    )


@router.get("/terms", response_model=replies.TermsReply)
def terms(model: Served, query: Annotated[queries.TermsQuery, Query()]) -> Reply:
    """What sets a domain apart: its own vocabulary, or the words whose meaning or polarity shifts."""
    return model.terms(query.domain, query.kind, query.k, against=query.against, evidence=query.evidence)


@router.get("/words", response_model=replies.WordReply)
def word(model: Served, query: Annotated[queries.WordQuery, Query()]) -> Reply:
    """One word in every domain that uses it."""
    return model.word(query.word, query.k)


@router.post("/sentiment", response_model=replies.SentimentReply)
def sentiment(model: Served, query: queries.SentimentBatch) -> Reply:
    """Score reviews, each in its own domain. Text that the model cannot read is `unknown`."""
    return model.sentiment(query.reviews, query.domain, explain=query.explain)


@router.post("/embeddings", response_model=replies.EmbeddingsReply)
def embeddings(model: Served, query: queries.EmbeddingsBatch) -> Reply:
    """A vector for each text, in the shape that OpenAI's clients expect."""
    name = query.model.partition(":")[2]
    domain = model.tables.taxonomy[model.tables.taxonomy.resolve(name, "model")]
    rows, counts = model.embed(query.texts(), domain.id)
    if query.dimensions not in (None, rows.shape[1]):
        raise InputError(f"This model's vectors have {rows.shape[1]} dimensions.", param="dimensions")
    packed = query.encoding_format == "base64"
    data = [
        {
            "object": "embedding",
            "index": index,
            "embedding": base64.b64encode(row.astype("<f4").tobytes()).decode() if packed else row,
            "known_words": count,
        }
        for index, (row, count) in enumerate(zip(rows, counts.tolist(), strict=True))
    ]
    total = int(counts.sum())
    return {
        "object": "list",
        "model": f"{model.name}:{domain.id}" if name else model.name,
        "fingerprint": model.fingerprint,
        "domain": domain.name,
        "data": data,
        "usage": {"prompt_tokens": total, "total_tokens": total},
    }


def _neighbors(model: Model, query: queries.NeighborsQuery, vector: list[float] | None) -> Reply:
    return model.neighbors(
        query.word,
        query.domain,
        query.k,
        positive=query.positive,
        negative=query.negative,
        vector=vector,
        scope=query.scope,
        metric=query.metric,
        same_polarity=query.same_polarity,
    )
