"""Answers the queries' routes directly.

FastAPI's own path through middleware and dependencies takes longer than a search for neighbours does.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_type_hints

import orjson
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope

from app.api.lanes import Lane
from app.api.live import LiveModels
from app.api.parsing import Parser
from app.api.queries import Query, check_limit
from app.api.routes import router
from app.api.settings import Settings
from connote.model import Model, Reply


@dataclass(frozen=True)
class Operation:
    endpoint: Callable[[Model, Query], Reply]
    parser: Parser

    def answer(self, model: Model, query: Query) -> bytes:
        return orjson.dumps(self.endpoint(model, query), option=orjson.OPT_SERIALIZE_NUMPY)


class Dispatcher:
    def __init__(self, settings: Settings, models: LiveModels) -> None:
        self._settings, self._models = settings, models
        self.operations: dict[str, dict[str, Operation]] = {}
        """By path, and then by method."""
        for route in router.routes:
            assert isinstance(route, APIRoute)
            operation = Operation(route.endpoint, Parser(get_type_hints(route.endpoint)["query"]))
            methods = ["POST"] if "POST" in (route.methods or ()) else ["GET", "HEAD"]
            self.operations.setdefault(route.path, {}).update(dict.fromkeys(methods, operation))
        # Apart, so that a look-up never queues behind batches, nor either behind a model that is loading.
        threads, queue = settings.threads or 1, settings.max_queue
        self._batches, self._lookups = Lane(threads, queue), Lane(threads, queue)
        self._loads = Lane(1, max(queue, 100))

    async def answer(self, operation: Operation, scope: Scope, receive: Receive) -> bytes:
        if scope["method"] == "POST":
            body = await self._body(scope, receive)
            query, lane = (
                operation.parser.from_body(body, scope["query_string"], self._settings),
                self._batches,
            )
        else:
            query, lane = operation.parser.from_url(scope["query_string"]), self._lookups
        quick, name = query.admit(self._settings), query.version()
        opened = self._models.borrow(name) or await self._loads.run(receive, self._models.open, name)
        with opened as model:
            if quick:
                return operation.answer(model, query)
            return await lane.run(receive, operation.answer, model, query)

    async def _body(self, scope: Scope, receive: Receive) -> bytes:
        """A declared length is refused unread, and chunks as soon as they pass the limit."""
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        chunks: list[bytes] = []
        size, more = 0, True
        while True:
            check_limit(None, max(declared, size), "bytes of body", self._settings, "max_body_bytes")
            if not more:
                return b"".join(chunks)
            message = await receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            chunks.append(message["body"])
            size, more = size + len(chunks[-1]), message.get("more_body", False)
