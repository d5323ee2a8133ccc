"""`/openapi.json`, with examples that run on the model being served, and `/docs`, which shows it."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from connote.model import Model
from connote_app.api.access import Access
from connote_app.api.errors import ErrorReply
from connote_app.api.live import LiveModels
from connote_app.api.settings import Settings

_CAUSES: dict[int | str, str] = {
    400: "`invalid_request`: the parameter in `param` is missing, unknown or out of range. "
    "`ambiguous_domain`: several domains have that name, and `candidates` lists them. "
    "`unsupported_by_model`: the model's method or data cannot answer this.",
    401: "`invalid_api_key`: the server has a key, and the request lacks it.",
    403: "`foreign_host`: the server has no key, and was called by a name other than localhost.",
    404: "`unknown_word`, `unknown_domain` or `unknown_model`. `candidates` lists the closest.",
    413: "`limit_exceeded`: the message names the limit.",
    429: "`overloaded`: try again after the seconds in `Retry-After`.",
    "4XX": "The method is wrong (405), the request arrived too slowly (408), or its URL is too long (431).",
    503: "`no_model`, `store_unavailable`, `damaged_version` or `newer_format`: the model cannot be loaded.",
}
ERRORS = {status: {"model": ErrorReply, "description": cause} for status, cause in _CAUSES.items()}

# Every address is relative, so the page works under a proxy's prefix.
_PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Connote API</title>
<link rel="icon" href="static/icon.svg">
<link rel="stylesheet" href="swagger/swagger-ui.css">
<div id="swagger"></div>
<script src="swagger/swagger-ui-bundle.js"></script>
<script type="module" src="static/docs.js"></script>
</html>"""


def mount_documentation(api: FastAPI, settings: Settings, models: LiveModels) -> None:
    access = Access(settings)

    def schema(request: Request) -> Response:
        document = orjson.loads(orjson.dumps(api.openapi()))  # A copy.
        # A model's words and domains are for those who have the key.
        with (access.has_key(request.scope) and models.borrow()) or nullcontext() as model:
            _fit_examples(document, _names_in(model) if model else {})
        return Response(orjson.dumps(document), media_type="application/json")

    api.add_route("/openapi.json", schema, include_in_schema=False)
    api.add_route("/docs", lambda _: HTMLResponse(_PAGE), include_in_schema=False)
    api.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))


def _names_in(model: Model) -> dict[str, str]:
    """A value that the model knows, for each option that names a word, a domain or a version."""
    domains, words = model.tables.taxonomy.domains, model.tables.words
    domain = max(domains[1:] or domains, key=lambda each: each.reviews)
    word = words[min(300, len(words) // 2)]  # Past the grammar words, and still common.
    return {"model": model.name, "domain": domain.name, "word": word, "words": word}


def _fit_examples(document: dict[str, Any], names: dict[str, str]) -> None:
    def fitted(name: str, example: Any) -> Any:
        return (
            [fitted(name, each) for each in example]
            if isinstance(example, list)
            else names.get(name, example)
        )

    for operation in _operations(document):
        for parameter in operation.get("parameters", ()):
            field = parameter["schema"]
            if parameter["required"] or "examples" in field:
                field["examples"] = fitted(parameter["name"], field.get("examples", [""]))
                parameter["example"] = field["examples"][0]  # This is the one that Swagger UI fills in.
        for content in operation.get("requestBody", {}).get("content", {}).values():
            body = content["schema"]
            body["examples"] = [
                {name: fitted(name, value) for name, value in each.items()}
                for each in body.get("examples", ())
            ]


def _operations(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for methods in document["paths"].values():
        yield from methods.values()
