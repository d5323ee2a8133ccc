"""A reader that the system does not let write to a SQLite store."""

import json
import lzma
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from connote.store import Store
from tests.store.freeze import RELEASES
from tests.store.helpers import small_tables

pytestmark = pytest.mark.drill

# Lists the store, and checks its live version, once for each line of input.
READER = """
import json, sys
from connote.store import Store
from tests.store.helpers import read_back
store = Store(sys.argv[1])
for _ in sys.stdin:
    read_back(store)
    print(json.dumps([version.model for version in store.versions()]), flush=True)
"""
KILLED_PUBLISH = """
import os, sys
from connote.store import Store, store
from tests.store.helpers import small_tables
store._make_live = lambda *_: os.kill(os.getpid(), 9)
Store(sys.argv[1]).publish("default", small_tables(megabytes=8), promote=True)
"""
ROOT = RELEASES.parents[2]


def set_writable(folder, writable):
    for path in [*folder.iterdir(), folder]:
        path.chmod((0o555 if path.is_dir() else 0o444) | (0o200 if writable else 0))


@contextmanager
def reader_of(file):
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*unprivileged, sys.executable, "-c", READER, file]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT
    ) as reader:

        def listed():
            set_writable(file.parent, False)
            try:
                print(file=reader.stdin, flush=True)
                return json.loads(reader.stdout.readline())
            finally:
                set_writable(file.parent, True)

        yield listed


def test_after_a_killed_publish(tmp_path, monkeypatch):
    monkeypatch.setenv("CONNOTE_CACHE", str(tmp_path / "cache"))
    file = tmp_path / "store" / "s.db"
    Store(file).publish("default", small_tables())
    assert subprocess.run([sys.executable, "-c", KILLED_PUBLISH, file], cwd=ROOT).returncode == -9
    with reader_of(file) as listed:
        assert listed() == listed() == ["default@1"]
        assert (tmp_path / "store" / "s.db-journal").exists()
        Store(file).publish("default", small_tables())
        assert listed() == ["default@1", "default@2"]
    assert not list((tmp_path / "cache").rglob("*.db"))


def test_a_store_of_the_first_schema_opens_unmigrated(tmp_path):
    file, content = tmp_path / "s.db", lzma.decompress((RELEASES / "0.1.0.db.xz").read_bytes())
    file.write_bytes(content)
    with reader_of(file) as listed:
        assert listed() == ["default@1"]
    assert file.read_bytes() == content
    assert Store(file).keep("default@1") == Store(file).find()
