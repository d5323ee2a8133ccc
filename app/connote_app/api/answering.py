"""Makes a FastAPI route of a function whose options are declared with `About`.

FastAPI runs the route, so middleware and dependencies apply to it as to any other. Only its own parsing of
parameters and checking of replies are left out: they take several times as long as a search does.
"""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from connote.model import Model
from connote.options import Option, options_of
from connote_app.api.lanes import Lane
from connote_app.api.limits import check_batches, limited_body
from connote_app.api.live import LiveModels
from connote_app.api.parsing import Arguments, Parser
from connote_app.api.settings import Settings

Admission = Callable[[Arguments, Settings], bool]
"""May refuse a request. Returns whether it is quick enough to answer on the event loop."""


@dataclass(frozen=True)
class QueryRoute:
    method: str
    path: str
    answer: Callable[..., Any]
    """Takes the `Model` and then the options by name, as the model's own methods do."""
    admit: Admission = lambda arguments, limits: False
    options: Iterable[Option] | None = None
    """By default, those that `answer` declares."""
    version: Callable[[Arguments], str | None] = lambda arguments: arguments.pop("model", None)
    advice_on_numbers: str = ""


class Answerer:
    def __init__(self, settings: Settings, models: LiveModels) -> None:
        self._settings, self._models = settings, models
        # Apart, so that a look-up never queues behind batches, nor either behind a model that is loading.
        threads, queue = settings.threads or 1, settings.max_queue
        self._lanes = {"GET": Lane(threads, queue), "POST": Lane(threads, queue)}
        self._loads = Lane(1, max(queue, 100))

    def add(self, router: APIRouter, route: QueryRoute, **fastapi_options: Any) -> None:
        settings, models, lane, has_body = (
            self._settings,
            self._models,
            self._lanes[route.method],
            route.method == "POST",
        )
        name = route.answer.__name__
        options = options_of(route.answer).values() if route.options is None else route.options
        parser = Parser(name, options, route.advice_on_numbers)

        def answer(model: Model, arguments: Arguments) -> Response:
            reply = route.answer(model, **arguments)
            if isinstance(reply, Response):
                return reply
            body = orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY)
            return Response(body, media_type="application/json")

        async def endpoint(request: Request) -> Response:
            url = request.scope["query_string"]
            if has_body:
                arguments = parser.from_body(await limited_body(request, settings), url, settings)
            else:
                arguments = parser.from_url(url)
            check_batches(arguments, settings)
            quick, version = route.admit(arguments, settings), route.version(arguments)
            with models.borrow(version) or await self._loads.run(
                request.receive, models.open, version
            ) as model:
                return (
                    answer(model, arguments)
                    if quick
                    else await lane.run(request.receive, answer, model, arguments)
                )

        reply = inspect.signature(route.answer).return_annotation
        described = _body(parser.schema) if has_body else _parameters(parser.schema)
        if settings.key:
            described["security"] = [{"HTTPBearer": []}]
        router.add_api_route(
            route.path,
            endpoint,
            methods=[route.method],
            name=name,
            description=(inspect.getdoc(route.answer) or "").partition("\n\nArgs:")[0],
            response_model=None if reply is Response else reply,
            openapi_extra=described,
            **fastapi_options,
        )
        added = router.routes[-1]
        if isinstance(added, APIRoute) and not added.dependant.dependencies:
            added.app = _called_directly(endpoint)


def _called_directly(endpoint: Callable[[Request], Awaitable[Response]]) -> ASGIApp:
    """With no dependency to solve, preparing to solve them is a third of a small query's time."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        response = await endpoint(Request(scope, receive))
        await response(scope, receive, send)

    return app


def _parameters(schema: dict[str, Any]) -> dict[str, Any]:
    parameters = [
        {
            "name": name,
            "in": "query",
            "required": name in schema.get("required", ()),
            "description": field.get("description"),
            "schema": field,
        }
        for name, field in schema["properties"].items()
    ]
    return {"parameters": parameters}


def _body(schema: dict[str, Any]) -> dict[str, Any]:
    example = {
        name: field["examples"][0] for name, field in schema["properties"].items() if "examples" in field
    }
    content = {"application/json": {"schema": {**schema, "examples": [example]}}}
    return {"requestBody": {"required": True, "content": content}}
