"""The routes for those who run the server. None of them waits for the store."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from app.api import replies
from app.api.live import LiveModels
from connote.store import Version, resolve

guarded = APIRouter(tags=["operations"])
probes = APIRouter(tags=["operations"])


@guarded.get("/v1/models", response_model=replies.ModelsReply)
async def models(request: Request) -> Any:
    """Every version in the store, oldest first. `data` lists them again, as OpenAI's clients expect."""
    live: LiveModels = request.app.state.models
    served, versions = live.ready(), live.versions
    return {
        "model": served and served.model,
        "models": [version.as_dict() for version in versions],
        "object": "list",
        "data": list(map(_for_openai, versions)),
    }


@guarded.get("/v1/models/{model}", response_model=replies.OpenAiModel)
async def one_model(request: Request, model: str) -> Any:
    """A name's live version, or `name@version`, as OpenAI's clients expect."""
    live: LiveModels = request.app.state.models
    if not live.versions:
        return JSONResponse({"error": live.problem.as_dict()}, 503)
    return _for_openai(resolve(live.versions, model.partition(":")[0]))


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
    if version := live.ready():
        return {"status": "ready", "model": version.model, "fingerprint": version.fingerprint}
    return JSONResponse({"error": live.problem.as_dict()}, 503)


def _for_openai(version: Version) -> dict[str, Any]:
    return {
        "id": version.model,
        "object": "model",
        "created": int(datetime.fromisoformat(version.created).timestamp()),
        "owned_by": "connote",
        "fingerprint": version.fingerprint,
    }
