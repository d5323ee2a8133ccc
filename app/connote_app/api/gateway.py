"""The middleware that every request passes through: the key, the metrics and the log."""

from collections.abc import Collection
from time import perf_counter

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from connote.errors import ConnoteError
from connote_app.api.access import Access
from connote_app.api.errors import InternalError, error_response
from connote_app.api.logs import log, log_fault
from connote_app.api.metrics import Metrics
from connote_app.api.settings import Settings

_CLIENT_GONE = 499
_METHODS = frozenset({"GET", "HEAD", "POST"})


class Gateway:
    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics, paths: Collection[str]) -> None:
        self._app, self._metrics, self._paths = app, metrics, paths
        self._access, self._access_log = Access(settings), settings.access_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = perf_counter(), _CLIENT_GONE
        # Only known names become labels and log fields. A caller could make up any number of others.
        route = scope["path"] if scope["path"] in self._paths else "other"
        method = scope["method"] if scope["method"] in _METHODS else "other"

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            self._access.check(scope)
            await self._app(scope, receive, watched)
        except ConnoteError as error:
            await error_response(error)(scope, receive, watched)
        except ClientDisconnect:
            pass
        except Exception:
            log_fault(f"{method} {route} failed.", method=method, route=route)
            if status == _CLIENT_GONE:  # Nothing has been sent.
                failure = InternalError("The server failed. Its log has the cause.")
                await error_response(failure)(scope, receive, watched)
        seconds = perf_counter() - started
        self._metrics.observe(method, route, status, seconds)
        if self._access_log:
            fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 3)}
            log("request", f"{method} {route} {status}", **fields)
