"""The options that several commands share, and the way into the server."""

from typing import Annotated

import typer

StoreOption = Annotated[
    str | None,
    typer.Option(
        "--store",
        envvar="CONNOTE_STORE",
        metavar="URL",
        show_default="connote.db",
        help="A SQLite file, or postgresql://USER:PASSWORD@HOST/DATABASE.",
    ),
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", envvar="CONNOTE_MODEL", metavar="NAME[@VERSION]", help="Defaults to the live version."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
HostOption = Annotated[
    str | None,
    typer.Option(
        "--host", envvar="CONNOTE_HOST", show_default="127.0.0.1", help="Other hosts need CONNOTE_API_KEY."
    ),
]
PortOption = Annotated[int | None, typer.Option("--port", envvar="CONNOTE_PORT", show_default="8000")]


def as_text(argument: str) -> str:
    """A shell can pass bytes that are not text."""
    return argument.encode(errors="replace").decode()


def serve_store(
    store: str | None,
    host: str | None = None,
    port: int | None = None,
    *,
    model: str | None = None,
    workers: int | None = None,
) -> None:
    """Serve until interrupted. What is not given comes from its CONNOTE_* variable, or its default."""
    from connote_app.api.server import run
    from connote_app.api.settings import read_settings

    run(read_settings(store=store, host=host, port=port, model=model, workers=workers))
