"""Starts uvicorn."""

import os
import signal
import socket
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import uvicorn

from connote.errors import InputError
from connote_app.api.connections import IDLE_SECONDS, LimitedProtocol, allow_many_connections
from connote_app.api.logs import configure_logs, log
from connote_app.api.settings import Settings


def run(settings: Settings) -> None:
    # Before NumPy and FAISS load. Requests run side by side, so threads within one would only contend.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    from joblib import cpu_count  # It follows a container's quota.

    from connote.store import Store

    store = Store(settings.store)
    settings.port = _check_address(settings.host, settings.port)
    settings.threads = settings.threads or max(1, cpu_count() // settings.workers)
    settings.export()
    allow_many_connections()
    configure_logs()
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    url = f"http://{host}:{settings.port}"
    fields = {"url": url, "store": store.url, "workers": settings.workers, "threads": settings.threads}
    log("listening", f"Listening on {url} (the API is described at {url}/docs). Ctrl-C stops it.", **fields)
    # uvicorn finishes the requests in flight, and then passes the signal on to this handler.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        if settings.workers > 1:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="connote-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
            # One file for each worker that has yet to load a model. `LiveModels` takes them away.
            loading = stack.enter_context(tempfile.TemporaryDirectory(prefix="connote-loading-"))
            for worker in range(settings.workers):
                Path(loading, str(worker)).touch()
            os.environ["_CONNOTE_LOADING_WORKERS"] = loading
        uvicorn.run(
            "connote_app.api.application:create_worker",
            factory=True,
            host=settings.host,
            port=settings.port,
            workers=settings.workers,
            http=LimitedProtocol,
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=settings.shutdown_seconds,
            timeout_worker_healthcheck=60,
        )


def _check_address(host: str, port: int) -> int:
    """Return the port, which the system chooses if it is 0."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
            return probe.getsockname()[1]
    except (OSError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port."
        ) from None
