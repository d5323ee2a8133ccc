"""The routes for those who run the server. None of them waits for the store."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from app.api import replies
from app.api.live import LiveModels

guarded = APIRouter(tags=["operations"])
probes = APIRouter(tags=["operations"])


@guarded.get("/v1/models", response_model=replies.ModelsReply)
async def models(request: Request) -> Any:
    """Every version in the store, oldest first."""
    live: LiveModels = request.app.state.models
    model = live.ready()
    return {"model": model and model.name, "models": [version.as_dict() for version in live.versions]}


@guarded.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Prometheus metrics, summed over the workers."""
    return PlainTextResponse(request.app.state.metrics.render(), media_type="text/plain; version=0.0.4")


@probes.get("/livez", response_model=replies.Alive)
async def livez() -> Any:
    """The process answers."""
    return {"status": "alive"}


@probes.get("/readyz", response_model=replies.Ready, responses={503: {"model": replies.ErrorReply}})
async def readyz(request: Request) -> Any:
    """A model is loaded. This stays true while the database is down."""
    live: LiveModels = request.app.state.models
    if model := live.ready():
        return {"status": "ready", "model": model.name}
    return JSONResponse({"error": live.problem.as_dict()}, 503)
