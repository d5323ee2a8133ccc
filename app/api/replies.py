"""What each route answers, for OpenAPI. Replies come straight from `Model`; tests hold them to these."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from connote.terms import Kind


class Problem(BaseModel):
    message: str = Field(examples=["The model has no word 'shrap'. Did you mean: sharp, strap?"])
    type: str = Field(examples=["not_found_error"])
    param: str | None = Field(examples=["word"])
    code: str = Field(examples=["unknown_word"])
    candidates: list[str] = Field([], examples=[["sharp", "strap"]])


class ErrorReply(BaseModel):
    error: Problem


class Reply(BaseModel):
    model: str = Field(description="The exact version that answered.", examples=["default@1"])
    fingerprint: str = Field(description="Of its contents. Two stores' `default@1` differ in it.")


class DomainReply(Reply):
    domain: str = Field(description="The domain that answered.", examples=["Electronics"])


class Domain(BaseModel):
    id: str = Field(description="URL-safe, and the same in every version.", examples=["kitchen-0a1b2c3d"])
    path: str = Field(examples=["Home > Kitchen"])
    parent: str | None = Field(description="The parent's id.")
    reviews: int = Field(description="In the whole subtree.", examples=[4100])


class DomainsReply(Reply):
    domains: list[Domain]


class Vector(BaseModel):
    word: str = Field(examples=["sharp"])
    vector: list[float] | None = Field(examples=[[0.12, -0.4, 0.07]])
    p_common: float | None = Field(description="The chance that its use here is its use elsewhere.")
    error: Problem | None = Field(None, description="Only for an unknown word.")


class VectorsReply(DomainReply):
    results: list[Vector]


class Neighbor(BaseModel):
    word: str = Field(examples=["crisp"])
    similarity: float = Field(description="Cosine.", examples=[0.81])
    count: int = Field(description="Occurrences in the domain.", examples=[57])
    polarity: float | None = Field(description="Above 0 is positive.", examples=[0.6])
    distance: float | None = Field(None, description="Only with the Euclidean metric.")


class NeighborsReply(DomainReply):
    results: list[Neighbor]


class WordNeighbors(BaseModel):
    word: str = Field(examples=["sharp"])
    results: list[Neighbor]
    error: Problem | None = Field(None, description="Only for an unknown word.")


class NeighborsBatchReply(DomainReply):
    results: list[WordNeighbors]


class Term(BaseModel):
    word: str = Field(examples=["canon"])
    score: float = Field(examples=[2.4])
    count: int = Field(examples=[310])
    count_against: int | None = Field(None, examples=[42])
    p_common: float | None = Field(examples=[0.02])
    polarity: float | None = None
    polarity_against: float | None = None
    direction: str | None = Field(None, description="Which way its polarity differs here.")
    neighbors: list[str] = Field([], examples=[["nikon", "dslr"]])
    neighbors_against: list[str] = Field([], examples=[["lore", "continuity"]])
    examples: list[str] = Field([], description="Snippets, if training kept any.")


class TermsReply(DomainReply):
    kind: Kind
    against: str = Field(examples=["(all)"])
    note: str | None = Field(description="Why the list is short or empty.")
    results: list[Term]


class WordInDomain(BaseModel):
    domain: str = Field(examples=["Home > Kitchen"])
    id: str = Field(examples=["kitchen-0a1b2c3d"])
    count: int = Field(examples=[140])
    p_common: float | None = Field(examples=[0.1])
    polarity: float | None = Field(examples=[0.3])
    neighbors: list[Neighbor]


class WordReply(Reply):
    word: str = Field(examples=["sharp"])
    count: int = Field(examples=[900])
    p_common: float | None = Field(description="The word's p(z_w = 1).", examples=[0.4])
    domains: list[WordInDomain]


class Span(BaseModel):
    text: str = Field(examples=["not bad"])
    start: int = Field(description="In Unicode code points.", examples=[11])
    end: int = Field(examples=[18])
    weight: float = Field(description="Above 0 moved the score towards positive.", examples=[1.3])


class Sentiment(BaseModel):
    label: Literal["positive", "negative", "unknown"]
    probability: float | None = Field(description="Of being positive.", examples=[0.93])
    coverage: float = Field(description="The share of the text that the model can read.", examples=[1.0])
    domain: str = Field(examples=["Electronics"])
    rating: float | None = Field(description="If training had ratings.", examples=[4.3])
    explanation: list[Span] = Field([], description="Only with `explain`.")


class SentimentReply(Reply):
    results: list[Sentiment]


class Embedding(BaseModel):
    object: Literal["embedding"]
    index: int
    embedding: list[float] | str = Field(description="Of length 1, or all zeros if no word was known.")
    known_words: int


class Usage(BaseModel):
    prompt_tokens: int = Field(description="Known words.")
    total_tokens: int


class EmbeddingsReply(DomainReply):
    object: Literal["list"]
    data: list[Embedding]
    usage: Usage


class Version(Reply):
    name: str = Field(examples=["default"])
    version: int = Field(examples=[1])
    live: bool
    format: int
    created: str = Field(examples=["2027-01-02T09:50:06Z"])
    method: str = Field(examples=["joint"])
    words: int
    domains: int
    reviews: int
    bytes: int
    settings: dict[str, Any]
    metrics: dict[str, Any]


class OpenAiModel(BaseModel):
    id: str = Field(examples=["default@1"])
    object: Literal["model"]
    created: int
    owned_by: str
    fingerprint: str


class ModelsReply(BaseModel):
    model: str | None = Field(description="What answers when no model is named.", examples=["default@1"])
    models: list[Version]
    object: Literal["list"]
    data: list[OpenAiModel]


class Alive(BaseModel):
    status: Literal["alive"]


class Ready(Reply):
    status: Literal["ready"]
