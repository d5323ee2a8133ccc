"""`/v1/embeddings`: text vectors, in the shape that OpenAI's clients expect."""

from typing import Annotated, Literal

from pybase64 import b64encode_as_string
from pydantic import Field
from typing_extensions import TypedDict

from connote.errors import InputError
from connote.model import Model
from connote.options import About
from connote.queries.base import DomainReply, Vector, listed
from connote_app.api.answering import QueryRoute
from connote_app.api.limits import check_batches, few_short_texts
from connote_app.api.parsing import Arguments
from connote_app.api.settings import Settings

_SEND_TEXT = " Send text, not token ids. In LangChain, set check_embedding_ctx_length=False."
_TO_FIRST_FAULT = Field(fail_fast=True)
_Ids = Annotated[list[int], _TO_FIRST_FAULT]
_Input = str | Annotated[list[str], _TO_FIRST_FAULT] | _Ids | Annotated[list[_Ids], _TO_FIRST_FAULT]


class Embedding(TypedDict):
    object: Literal["embedding"]
    index: int
    embedding: Annotated[Vector | str, About("Of length 1, or all zeros if no word was known.")]
    known_words: int


class TokenUsage(TypedDict):
    prompt_tokens: Annotated[int, About("Known words.")]
    total_tokens: int


class EmbeddingsReply(DomainReply):
    object: Literal["list"]
    data: list[Embedding]
    usage: TokenUsage


def embeddings(
    served: Model,
    model: Annotated[str, About("`name@version` or `name@version:domain-id`.", example="default@1")],
    input: Annotated[_Input, About("Text. Token ids are refused.", example=["The blade is sharp."])],
    encoding_format: Annotated[Literal["float", "base64"] | None, About("base64 is of float32s.")] = "float",
    dimensions: Annotated[int | None, About("If given, it must be the model's own.")] = None,
    user: Annotated[str | None, About("Ignored.")] = None,
) -> EmbeddingsReply:
    """A vector for each text, in the shape that OpenAI's clients expect."""
    name, tree = model.partition(":")[2], served.tables.taxonomy
    domain = tree[tree.resolve(name, "model")]
    rows, counts = served.embed(_texts(input), domain.id)
    if dimensions not in (None, rows.shape[1]):
        raise InputError(f"This model's vectors have {rows.shape[1]} dimensions.", param="dimensions")
    packed = encoding_format == "base64"
    data: list[Embedding] = [
        {
            "object": "embedding",
            "index": index,
            "embedding": b64encode_as_string(row) if packed else row,
            "known_words": count,
        }
        for index, (row, count) in enumerate(zip(rows, counts.tolist(), strict=True))
    ]
    total = int(counts.sum())
    return {
        "object": "list",
        "model": f"{served.name}:{domain.id}" if name else served.name,
        "fingerprint": served.fingerprint,
        "domain": domain.name,
        "data": data,
        "usage": {"prompt_tokens": total, "total_tokens": total},
    }


def _texts(given: _Input) -> list[str]:
    texts = listed(given) if isinstance(given, str) else [each for each in given if isinstance(each, str)]
    if given and not texts:
        raise InputError(f"Numbers mean nothing to this model.{_SEND_TEXT}", param="input")
    return texts


def _admit(arguments: Arguments, limits: Settings) -> bool:
    texts = _texts(arguments["input"])
    check_batches({"input": texts}, limits)
    return few_short_texts(texts)


def _pinned_version(arguments: Arguments) -> str:
    version = arguments["model"].partition(":")[0]
    if "@" not in version:
        raise InputError(
            "Vectors of different versions cannot be compared, so name one: `default@1`, "
            "or `default@1:domain-id`. GET /v1/models lists the versions.",
            param="model",
        )
    return version


EMBEDDINGS = QueryRoute(
    "POST", "/v1/embeddings", embeddings, _admit, version=_pinned_version, advice_on_numbers=_SEND_TEXT
)
