"""Puts one worker's application together."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from multiprocessing.process import BaseProcess
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from connote.errors import ConnoteError, NotFound
from connote_app.api import operations
from connote_app.api.answering import Answerer
from connote_app.api.documentation import ERRORS, mount_documentation
from connote_app.api.downloads import CSV_REPLY, DOWNLOADS
from connote_app.api.errors import WrongMethod, error_response
from connote_app.api.gateway import Gateway
from connote_app.api.live import LiveModels
from connote_app.api.logs import configure_logs
from connote_app.api.metrics import Metrics
from connote_app.api.routes import ROUTES
from connote_app.api.settings import Settings, read_settings
from connote_app.web import mount_explorer

_DESCRIPTION = """What words mean, and how they feel, in each category of a review corpus.

This server's limits: {0.max_body_bytes:,} bytes in a body, {0.max_batch:,} items in a batch,
{0.max_text_chars:,} characters in a text, and {0.max_results:,} neighbours in a reply."""

_NO_TELEMETRY = dict.fromkeys(("tracing", "metrics", "logs"), False)
"""Its spans would hold the words that callers ask about, and looking for a collector slows every request."""


def create_worker() -> FastAPI:
    """The factory that uvicorn calls in each worker process."""
    configure_logs()
    # A small query gives up the GIL a few times, and waits this long for a batch's thread to give it back.
    sys.setswitchinterval(0.0005)
    # A large reply is many objects, and each full collection that they set off pauses every request.
    gc.set_threshold(100_000)
    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=[supervisor], daemon=True).start()
    return create_app(read_settings())


def _stop_after(supervisor: BaseProcess) -> None:
    """A worker that outlived a killed supervisor would keep the port from the next server."""
    supervisor.join()
    os.kill(os.getpid(), signal.SIGTERM)


def create_app(settings: Settings, **fastapi_options: Any) -> FastAPI:
    """An ordinary FastAPI application. `fastapi_options`, such as `dependencies`, go to its constructor."""
    models = LiveModels(settings)
    metrics = Metrics(models)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        models.start()
        yield
        models.stop()

    api = FastAPI(
        title="Connote",
        version=version("connote"),
        description=_DESCRIPTION.format(settings),
        lifespan=lifespan,
        openapi_url=None,  # `mount_documentation` serves it.
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HTTPException: _refuse, ConnoteError: _refuse},
        **{"telemetry": _NO_TELEMETRY, **fastapi_options},
    )
    api.state.models, api.state.metrics = models, metrics
    # `Access` checks the key. This only tells /docs to ask for it.
    key = [Depends(HTTPBearer(auto_error=False))] if settings.key else []
    answerer = Answerer(settings, models)
    for route in ROUTES:
        answerer.add(api.router, route, tags=["queries"], responses=ERRORS)
    for route in DOWNLOADS:
        answerer.add(api.router, route, tags=["files"], responses=CSV_REPLY | ERRORS, response_class=Response)
    api.include_router(operations.guarded, dependencies=key, responses=ERRORS)
    api.include_router(operations.probes)
    mount_documentation(api, settings, models)
    mount_explorer(api)
    paths = {*(route.path for route in ROUTES + DOWNLOADS), "/v1/models", "/livez", "/readyz", "/metrics"}
    api.add_middleware(Gateway, settings, metrics, paths)
    return api


async def _refuse(request: Request, cause: Exception) -> Response:
    """Give Connote's failures and FastAPI's own the one error shape."""
    if isinstance(cause, ConnoteError):
        return error_response(cause)
    assert isinstance(cause, HTTPException)
    if cause.status_code == 404:
        return error_response(NotFound("There is no such route. /docs lists them."))
    if cause.status_code == 405:
        methods = [route.method for route in ROUTES if route.path == request.url.path]
        allowed = ", ".join(methods) or (cause.headers or {}).get("Allow", "GET")
        return error_response(WrongMethod(f"This route takes the method {allowed}."), {"allow": allowed})
    response = error_response(ConnoteError(str(cause.detail)), cause.headers)  # From an added dependency.
    response.status_code = cause.status_code
    return response
