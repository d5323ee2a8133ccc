"""Databases as other people have set them up."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from benchmarks.serving.harness import free_port
from connote.store import Store, StoreError
from connote_trainer.job import Destination, run_job
from tests.store.helpers import read_back, small_tables, sql
from tests.store.postgres import PASSWORD


def assert_works(url, publishes=2):
    tables = small_tables()
    for _ in range(publishes):  # Each is a new client, as each command is.
        store = Store(url)
        store.prepare()
        store.promote(store.publish("default", tables).model)
        found = read_back(store)
        assert (found.words, found.taxonomy) == (tables.words, tables.taxonomy)
        store.database.engine.dispose()
    assert [version.model for version in store.prune(keep=0)][-1] == f"default@{publishes - 1}"
    assert PASSWORD not in store.url


def assert_refused_before_the_fit(url, sample_file, message):
    def progress(doing, share):
        pytest.fail(f"It went on to: {doing}")

    with pytest.raises(StoreError, match=message):
        run_job([sample_file], destination=Destination(Store(url)), progress=progress)


@pytest.mark.parametrize(
    "setting", ["extra_float_digits = 0", "DateStyle = German", "client_encoding = LATIN1"]
)
def test_a_databases_own_defaults(postgres, setting):
    url = postgres.new_database()
    sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET {setting}")
    assert_works(url)


def test_a_database_without_an_encoding(postgres):
    assert_works(postgres.new_database("ENCODING SQL_ASCII TEMPLATE template0"))


def test_a_narrow_encoding_is_refused_before_the_fit(postgres, sample_file):
    url = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    assert_refused_before_the_fit(url, sample_file, "LATIN1.*ENCODING 'UTF8'")
    assert sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_missing_privilege_is_found_before_the_fit(postgres, sample_file):
    url = postgres.new_database()
    Store(url).prepare()
    sql(url, f"CREATE ROLE limited LOGIN PASSWORD '{PASSWORD}'")
    sql(url, "GRANT ALL ON ALL TABLES IN SCHEMA public TO limited")
    limited = url.replace("connote:", "limited:")
    assert_refused_before_the_fit(limited, sample_file, "permission denied for sequence")
    sql(url, "GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO limited")
    assert_works(limited)


@pytest.mark.parametrize(
    "pattern",
    [
        "{me}@127.0.0.1:{closed},127.0.0.1:{port}/{name}?target_session_attrs=read-write",
        "{me}@/{name}?host=127.0.0.1,127.0.0.1&port={closed},{port}",
        "{me}@/{name}?host=127.0.0.1:{closed}&host=127.0.0.1:{port}",
        "{me}@{socket}:{port}/{name}",
        "{me}@:{port}/{name}?host={socket}",
        "?host={socket}&port={port}&dbname={name}&user=connote&password={password}",
    ],
)
def test_several_hosts_and_sockets(postgres, pattern):
    rest = pattern.format(
        me=f"connote:{PASSWORD}",
        password=PASSWORD,
        name=postgres.new_database().rpartition("/")[2],
        port=postgres.port,
        closed=free_port(),
        socket=quote(str(postgres.folder), safe=""),
    )
    assert_works(f"postgresql://{rest}")


@pytest.fixture
def pgbouncer(postgres):
    """The URL of a new database, behind a pool of one session in transaction mode."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip("PgBouncer is not installed")
    url, port = postgres.new_database(), free_port()
    sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET extra_float_digits = 0")
    (postgres.folder / "users").write_text(f'"connote" "{PASSWORD}"\n')
    (postgres.folder / "pool.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 1\n"
    )
    with subprocess.Popen([program, "-q", "pool.ini"], user=postgres.user, cwd=postgres.folder) as pool:
        try:
            postgres.wait_for(port)
            yield url.replace(f":{postgres.port}/", f":{port}/")
        finally:
            pool.kill()


def test_behind_pgbouncer_in_transaction_mode(pgbouncer):
    assert_works(pgbouncer, publishes=3)
    assert sql(pgbouncer, "SHOW extra_float_digits") == [("0",)]  # The next client finds it as it was.


@pytest.mark.drill
def test_sqlite_3_34(tmp_path):
    if not (library := os.environ.get("CONNOTE_TEST_OLD_SQLITE")):
        pytest.skip("set CONNOTE_TEST_OLD_SQLITE to a libsqlite3.so of 3.34, as .ci/run does")
    # Python's module names functions that the old library lacks, and that the store does not call.
    script = f"""
import os, sys
sys.setdlopenflags(os.RTLD_LAZY)
import sqlite3
assert sqlite3.sqlite_version_info < (3, 35)
from {__name__} import assert_works
assert_works(sys.argv[1])
"""
    command, root = [sys.executable, "-c", script, tmp_path / "s.db"], Path(__file__).parents[2]
    subprocess.run(command, env={**os.environ, "LD_PRELOAD": library}, cwd=root, check=True)
