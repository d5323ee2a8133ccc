"""Starts a server on loopback as a user would, for the tests and the benchmarks."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

CONNOTE = (sys.executable, "-m", "connote")


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen
    client: httpx.Client
    log: Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition: Callable[[], object], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} s.")
        time.sleep(0.03)


@contextmanager
def running(command: Sequence[str], probe: str, variables: dict[str, str]) -> Iterator[Server]:
    """Run a command that takes `--port`, until the block ends. The block begins when `probe` is 200."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        tempfile.NamedTemporaryFile() as log,
        httpx.Client(base_url=url, timeout=90, trust_env=False) as client,
    ):
        process = subprocess.Popen(
            [*command, "--port", str(port)], env=os.environ | variables, stdout=log, stderr=log
        )

        def is_up() -> bool:
            if process.poll() is not None:
                raise RuntimeError(f"The server exited:\n{Path(log.name).read_text()}")
            try:
                return client.get(probe).status_code == 200
            except httpx.TransportError:
                return False

        try:
            wait_for(is_up)
            yield Server(url, process, client, Path(log.name))
        finally:
            process.terminate()
            process.wait(60)


def serving(store: object, probe: str = "/readyz", **settings: object):
    """`connote serve`. Each setting becomes its CONNOTE_* variable."""
    variables = {
        f"CONNOTE_{name.upper()}": str(value) for name, value in {"store": store, **settings}.items()
    }
    return running([*CONNOTE, "serve"], probe, variables)
