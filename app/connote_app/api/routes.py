"""The queries' routes. Most are a method of `Model`, which declares their options and their reply."""

from dataclasses import replace
from typing import Any, cast

from pybase64 import b64encode_as_string

from connote.errors import InputError
from connote.model import Model
from connote.options import options_of
from connote.queries.neighbors import NeighborsBatchReply, NeighborsReply, Search
from connote.queries.vectors import MatrixReply, VectorsReply
from connote_app.api.answering import Admission, QueryRoute
from connote_app.api.embeddings import EMBEDDINGS
from connote_app.api.limits import check_limit, few_short_texts
from connote_app.api.parsing import Arguments
from connote_app.api.settings import Settings

_VECTORS = options_of(Model.vectors) | {"encoding_format": options_of(EMBEDDINGS.answer)["encoding_format"]}
_ONE_SEARCH, _BATCH = options_of(Model.neighbors), options_of(Model.neighbors_batch)
_SOURCES = _ONE_SEARCH.keys() - _BATCH.keys()
_PLAIN = frozenset({"word", "domain", "model"})


def vectors(model: Model, words: list[str], encoding_format: str = "float", **options: Any) -> VectorsReply:
    """Each word's vector in a domain. An unknown word gets an `error`, and does not fail the rest."""
    reply = model.vectors(words, **options)
    if encoding_format == "base64":
        for result in cast(list[Any], reply["results"]):
            if (vector := result["vector"]) is not None:
                result["vector"] = b64encode_as_string(vector)
    return reply


def matrix(model: Model, **options: Any) -> MatrixReply:
    """The words' vectors as one matrix in base64, which is the quickest way to get many."""
    reply = model.matrix(**options)
    return cast(MatrixReply, reply | {"matrix": b64encode_as_string(reply["matrix"].tobytes())})


def few_vectors(model: Model, word: list[str], **options: Any) -> VectorsReply:
    """Each word's vector in a domain. Repeat `word` for several, or POST more than fit in a URL."""
    return vectors(model, word, **options)


def searches(
    model: Model, words: list[str] | None = None, **options: Any
) -> NeighborsBatchReply | NeighborsReply:
    """The neighbours of each of `words`; or one search, which may start from a raw `vector`."""
    if words is None:
        return model.neighbors(**options)
    if any(options.pop(name, None) not in (None, []) for name in _SOURCES):
        raise InputError(
            "`words` is a batch. It cannot go with word, positive, negative or vector.", param="words"
        )
    return model.neighbors_batch(words, **options)


def _always(arguments: Arguments, limits: Settings) -> bool:
    return True


def _few(name: str) -> Admission:
    return lambda arguments, limits: len(arguments[name]) <= 256


def _small_search(arguments: Arguments, limits: Settings) -> bool:
    if arguments.keys() <= _PLAIN:
        return True
    search = Search(**{name: arguments[name] for name in arguments.keys() & Search._fields})
    words = len(arguments.get("words") or ())
    if words:
        check_limit("k", words * search.k, "neighbours in all", limits, "max_results")
    sources = len(arguments.get("positive", ())) + len(arguments.get("negative", ()))
    return search.is_indexed and search.scope == "domain" and search.k + sources <= 200 and words <= 8


ROUTES = [
    QueryRoute(
        "GET",
        "/v1/neighbors",
        Model.neighbors,
        _small_search,
        [each for each in _ONE_SEARCH.values() if each.name != "vector"],
    ),
    QueryRoute(
        "POST",
        "/v1/neighbors",
        searches,
        _small_search,
        [*_ONE_SEARCH.values(), replace(_BATCH["words"], type=_BATCH["words"].type | None, default=None)],
    ),
    QueryRoute(
        "GET",
        "/v1/vectors",
        few_vectors,
        _few("word"),
        [replace(each, name="word") if each.name == "words" else each for each in _VECTORS.values()],
    ),
    QueryRoute("POST", "/v1/vectors", vectors, _few("words"), _VECTORS.values()),
    QueryRoute("POST", "/v1/matrix", matrix, _few("words"), options_of(Model.matrix).values()),
    QueryRoute(
        "POST", "/v1/sentiment", Model.sentiment, lambda arguments, _: few_short_texts(arguments["reviews"])
    ),
    EMBEDDINGS,
    QueryRoute("GET", "/v1/domains", Model.domains, _always),
    QueryRoute("GET", "/v1/terms", Model.terms),
    QueryRoute("GET", "/v1/topics", Model.topics),
    QueryRoute("GET", "/v1/examples", Model.examples),
    QueryRoute("GET", "/v1/words", Model.word),
]
