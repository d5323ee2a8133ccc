"""What every request passes through: the key, the one error shape, the metrics and the log."""

from collections.abc import Sequence
from time import perf_counter

from fastapi import FastAPI
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Scope, Send

from app.api.access import Access
from app.api.dispatcher import Dispatcher
from app.api.errors import HttpError, InternalError, WrongMethod, error_body
from app.api.logs import log, log_fault
from app.api.metrics import Metrics
from app.api.settings import Settings
from connote.errors import ConnoteError

Headers = Sequence[tuple[bytes, bytes]]

_JSON = (b"content-type", b"application/json")
_CLIENT_GONE = 499
_METHODS = frozenset({"GET", "HEAD", "POST"})


class Gateway:
    """Queries go to the dispatcher, and everything else to FastAPI."""

    def __init__(self, settings: Settings, api: FastAPI, dispatcher: Dispatcher, metrics: Metrics) -> None:
        self.api = api
        self._dispatcher, self._metrics = dispatcher, metrics
        self._access, self._access_log = Access(settings), settings.access_log
        self._routes = {*dispatcher.operations, "/v1/models", "/livez", "/readyz", "/metrics"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.api(scope, receive, send)
            return
        started = perf_counter()
        # Only known names become labels and log fields. A caller could make up any number of others.
        route = scope["path"] if scope["path"] in self._routes else "other"
        method = scope["method"] if scope["method"] in _METHODS else "other"
        try:
            self._access.check(scope)
            operations = self._dispatcher.operations.get(route)
            if operations is None:
                status = await self._delegate(scope, receive, send)
            elif method in operations:
                status = await _send(
                    send, 200, await self._dispatcher.answer(operations[method], scope, receive)
                )
            else:
                allowed = ", ".join(operations)
                refusal = WrongMethod(f"{route} takes {allowed}.")
                status = await _send(send, 405, error_body(refusal), [(b"allow", allowed.encode())])
        except ConnoteError as error:
            headers = error.headers if isinstance(error, HttpError) else ()
            status = await _send(send, error.status, error_body(error), headers)
        except ClientDisconnect:
            status = _CLIENT_GONE
        except Exception:
            log_fault(f"{method} {route} failed.", method=method, route=route)
            status = await _send(
                send, 500, error_body(InternalError("The server failed. Its log has the cause."))
            )
        seconds = perf_counter() - started
        self._metrics.observe(method, route, status, seconds)
        if self._access_log:
            fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 3)}
            log("request", f"{method} {route} {status}", **fields)

    async def _delegate(self, scope: Scope, receive: Receive, send: Send) -> int:
        status = _CLIENT_GONE

        async def watch(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.api(scope, receive, watch)
        except Exception:  # FastAPI has answered with a 500 already.
            log_fault("A request failed.")
        return status


async def _send(send: Send, status: int, body: bytes, headers: Headers = ()) -> int:
    length = (b"content-length", b"%d" % len(body))
    await send({"type": "http.response.start", "status": status, "headers": [_JSON, length, *headers]})
    await send({"type": "http.response.body", "body": body})
    return status
