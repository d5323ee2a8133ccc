"""A throwaway PostgreSQL server on loopback, and the fixtures that run a test on both databases."""

import os
import resource
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from benchmarks.serving.harness import free_port

PASSWORD = "s3cret-word"


def find_programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self.folder, self.port = programs, folder, free_port()
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        (folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(folder, self.user)
            shutil.chown(folder / "password", self.user)
        self.run(
            "initdb",
            "-Ddata",
            "-Uconnote",
            "-Ascram-sha-256",
            "--pwfile=password",
            "-EUTF8",
            "-N",
            "--no-locale",
        )

    def run(self, program, *arguments, **options):
        command = [self._programs / program, *arguments]
        return subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, capture_output=True, **options
        ).stdout

    def start(self, largest_file=None):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off"
        self.run(
            "pg_ctl", "start", "-Ddata", "-llog", "-o", options, preexec_fn=limit if largest_file else None
        )

    def stop(self, mode="fast"):
        self.run("pg_ctl", "stop", "-Ddata", "-m", mode)

    def wait_for(self, port):
        """Until a pooler in front of it answers."""
        for _ in range(600):
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.05)

    def new_database(self, options=""):
        name = f"store_{uuid.uuid4().hex}"
        self.run("psql", self._url("postgres"), "-c", f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://connote:{PASSWORD}@127.0.0.1:{self.port}/{database}"


@pytest.fixture(scope="session")
def postgres():
    programs = find_programs()
    if programs is None:
        pytest.skip("PostgreSQL is not installed")
    # Not pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="connote-postgres-") as folder:
        server = Postgres(programs, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    """An empty store."""
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    return request.getfixturevalue("postgres").new_database()
