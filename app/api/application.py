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
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from app.api import operations, routes
from app.api.dispatcher import Dispatcher
from app.api.errors import InternalError, WrongMethod, error_body
from app.api.gateway import Gateway
from app.api.live import LiveModels
from app.api.logs import configure_logs
from app.api.metrics import Metrics
from app.api.replies import ErrorReply
from app.api.settings import Settings, read_settings
from app.web import mount_explorer
from connote.errors import ConnoteError, NotFound

_DESCRIPTION = """What words mean, and how they feel, in each category of a review corpus.

This server's limits: {0.max_body_bytes:,} bytes in a body, {0.max_batch:,} items in a batch,
{0.max_text_chars:,} characters in a text, and {0.max_results:,} neighbours in a reply."""

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorReply, "description": "The request is wrong, over a limit, or must wait (429)."},
    503: {"model": ErrorReply, "description": "The model cannot be loaded."},
}


def create_worker() -> Gateway:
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


def create_app(settings: Settings) -> Gateway:
    models = LiveModels(settings)
    metrics = Metrics(models)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        models.start()
        yield
        models.stop()

    api = FastAPIOffline(
        title="Connote",
        version=version("connote"),
        description=_DESCRIPTION.format(settings),
        lifespan=lifespan,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # The default sends the schema's address to swagger.io.
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HTTPException: _refuse, ConnoteError: _refuse, Exception: _refuse},
    )
    api.state.models, api.state.metrics = models, metrics
    key = [Depends(HTTPBearer(auto_error=False))] if settings.key else []  # For /docs: `Access` checks it.
    api.include_router(routes.router, dependencies=key, responses=_ERRORS)
    api.include_router(operations.guarded, dependencies=key, responses=_ERRORS)
    api.include_router(operations.probes)
    mount_explorer(api)
    return Gateway(settings, api, Dispatcher(settings, models), metrics)


async def _refuse(request: Request, cause: Exception) -> Response:
    """Give FastAPI's own failures the one error shape."""
    error: ConnoteError = InternalError("The server failed. Its log has the cause.")
    headers = None
    if isinstance(cause, ConnoteError):
        error = cause
    elif isinstance(cause, HTTPException):
        headers = cause.headers
        error = (
            WrongMethod("This route does not take that method.")
            if cause.status_code == 405
            else NotFound("There is no such route. /docs lists them.")
        )
    return Response(error_body(error), error.status, headers, "application/json")
