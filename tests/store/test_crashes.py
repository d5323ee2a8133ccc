"""A publish that is killed, runs out of room or meets another leaves every version whole."""

import multiprocessing
import random
import resource
import time

import pytest

from connote.store import Store, StoreError
from tests.store.helpers import read_back, small_tables, sql

KILLS = 50
LARGEST_FILE = 17 << 20
"""The system refuses to write past this, as on a full disk. It leaves room for a PostgreSQL log segment."""

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload([__name__, "alembic.command", "psycopg", "sqlalchemy.dialects.postgresql"])


def publish(url, barrier, megabytes):
    store, tables = Store(url), small_tables(megabytes=megabytes)
    barrier.wait()
    store.publish("default", tables, promote=True)


def publish_without_room(url):
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    with pytest.raises(StoreError, match="Cannot write the store"):
        Store(url).publish("default", small_tables(megabytes=24), promote=True)


def started(work, *arguments):
    process = processes.Process(target=work, args=arguments)
    process.start()
    return process


def assert_whole(url):
    """Return the number of the newest version, which must be the live one."""
    store = Store(url)
    versions = store.versions()
    for version in versions:
        read_back(store, version.model)
    for table in ("words", "domains", "arrays", "chunks"):
        assert sql(url, f"SELECT count(DISTINCT version_id) FROM {table}") == [(len(versions),)]
    assert store.find() == versions[-1]
    return versions[-1].version


@pytest.mark.drill
def test_killed_publishes(url):
    def publish_for(seconds):
        barrier = processes.Barrier(2)
        process = started(publish, url, barrier, 5)
        barrier.wait()
        start = time.perf_counter()
        process.join(seconds)
        process.kill()
        process.join()
        return time.perf_counter() - start, process.exitcode

    store, chance, newest, killed = Store(url), random.Random(0), 2, 0
    store.publish("default", small_tables())
    duration, _ = publish_for(None)
    while killed < KILLS:
        seconds, exit_code = publish_for(chance.uniform(0, duration))
        store.prepare()  # Waits for a commit that was already on its way.
        before, newest = newest, assert_whole(url)
        if exit_code:
            killed += 1
            assert newest in (before, before + 1)
        else:
            duration = seconds
            assert newest == before + 1
        store.prune(keep=1)


def test_a_full_disk(url, request):
    Store(url).publish("default", small_tables(megabytes=1))
    if url.startswith("postgres"):
        postgres = request.getfixturevalue("postgres")
        postgres.stop()
        postgres.start(LARGEST_FILE)
        request.addfinalizer(postgres.start)
        request.addfinalizer(postgres.stop)
    process = started(publish_without_room, url)
    process.join()
    assert process.exitcode == 0
    assert assert_whole(url) == 1
    if not url.startswith("postgres"):
        assert Store(url).publish("default", small_tables()).model == "default@2"


def test_trainers_that_create_and_publish_at_once(url):
    barrier = processes.Barrier(3)
    trainers = [started(publish, url, barrier, 2) for _ in range(3)]
    for trainer in trainers:
        trainer.join()
    assert [trainer.exitcode for trainer in trainers] == [0, 0, 0]
    assert assert_whole(url) == 3
