"""The routes for those who run the server. None of them waits for the store."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import PlainTextResponse
from typing_extensions import TypedDict

from connote.options import About
from connote.queries.base import Reply
from connote.store import NoModel, Version, resolve
from connote.store.versions import VersionSummary
from connote_app.api.errors import ErrorReply
from connote_app.api.live import LiveModels

guarded = APIRouter(tags=["operations"])
probes = APIRouter(tags=["operations"])


async def _live_models(request: Request) -> LiveModels:
    return request.app.state.models


Live = Annotated[LiveModels, Depends(_live_models)]


class OpenAiModel(TypedDict):
    id: str
    object: Literal["model"]
    created: int
    owned_by: str
    fingerprint: str


class ModelsReply(TypedDict):
    model: Annotated[str | None, About("What answers when no model is named.", example="default@1")]
    models: list[VersionSummary]
    object: Literal["list"]
    data: list[OpenAiModel]


class Alive(TypedDict):
    status: Literal["alive"]


class Ready(Reply):
    status: Literal["ready"]


@guarded.get("/v1/models")
async def models(live: Live) -> ModelsReply:
    """Every version in the store, oldest first. `data` lists them again, as OpenAI's clients expect."""
    served, versions = live.ready(), live.versions
    return {
        "model": served.model if served else None,
        "models": [version.as_dict() for version in versions],
        "object": "list",
        "data": list(map(_for_openai, versions)),
    }


@guarded.get("/v1/models/{model}")
async def one_model(live: Live, model: str) -> OpenAiModel:
    """A name's live version, or `name@version`, as OpenAI's clients expect."""
    if not live.versions:
        raise live.unreadiness()
    return _for_openai(resolve(live.versions, model.partition(":")[0]))


@guarded.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Prometheus metrics, summed over the workers."""
    return PlainTextResponse(request.app.state.metrics.render(), media_type="text/plain; version=0.0.4")


@probes.get("/livez")
async def livez() -> Alive:
    """The process answers."""
    return {"status": "alive"}


@probes.get("/readyz", responses={503: {"model": ErrorReply}})
async def readyz(live: Live) -> Ready:
    """Every worker has loaded a model. This stays true while the database is down."""
    if not (version := live.ready()):
        raise live.unreadiness()
    if live.loading_workers.remain():
        raise NoModel("Another worker has yet to load the model.")
    return {"status": "ready", "model": version.model, "fingerprint": version.fingerprint}


def _for_openai(version: Version) -> OpenAiModel:
    return {
        "id": version.model,
        "object": "model",
        "created": int(datetime.fromisoformat(version.created).timestamp()),
        "owned_by": "connote",
        "fingerprint": version.fingerprint,
    }
