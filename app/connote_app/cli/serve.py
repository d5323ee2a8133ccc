"""`connote serve`."""

from typing import Annotated

import typer

from connote_app.cli.options import HostOption, ModelOption, PortOption, StoreOption, serve_store


def serve(
    host: HostOption = None,
    port: PortOption = None,
    workers: Annotated[
        int | None,
        typer.Option(envvar="CONNOTE_WORKERS", show_default="1", help="Processes. They share the model."),
    ] = None,
    model: ModelOption = None,
    store: StoreOption = None,
) -> None:
    """Serve the live model over HTTP, and follow each promotion."""
    serve_store(store, host, port, model=model, workers=workers)
