"""A running server follows its store, and outlives it."""

import gc
import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import httpx
import numpy as np
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.serving.harness import serving, wait_for
from connote.store import DamagedVersion, NoModel, Store, UnknownModel
from connote_app.api.live import LiveModels
from connote_app.api.settings import read_settings
from tests.store.helpers import damage, sql
from tests.store.postgres import PASSWORD

WORDS = ["sharp", "memory", "great"]


def scaled(tables, factor):
    """A version that can be told by its root vectors."""
    return replace(
        tables, arrays={**tables.arrays, "embeddings.root": tables.arrays["embeddings.root"] * factor}
    )


def answering(server):
    return server.client.get("/readyz").json().get("model")


@contextmanager
def steady_load(server, tables):
    """Count replies by version. Version n must return n times the vectors of `tables`."""
    rows = tables.arrays["embeddings.root"][[tables.words.index(word) for word in WORDS]]
    seen, lock, done = Counter(), threading.Lock(), threading.Event()

    def ask():
        # A new connection each time, so that every worker gets some.
        with httpx.Client(base_url=server.url, headers={"Connection": "close"}, timeout=90) as client:
            while not done.wait(0.005):
                reply = client.get("/v1/vectors", params={"word": WORDS}).raise_for_status().json()
                vectors = np.float32([result["vector"] for result in reply["results"]])
                np.testing.assert_array_equal(vectors, rows * int(reply["model"].partition("@")[2]))
                with lock:
                    seen[reply["model"]] += 1

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(ask) for _ in range(3)]

        def wait_for_replies(model, count=10):
            goal = seen[model] + count
            wait_for(lambda: seen[model] >= goal or any(asker.done() for asker in askers))

        try:
            yield wait_for_replies, seen
        finally:
            done.set()
        for asker in askers:
            asker.result()


@pytest.mark.drill
def test_twenty_promotions_and_rollbacks_with_two_workers(tmp_path, sample_tables):
    store = Store(tmp_path / "s.db")
    store.publish("default", sample_tables)
    with serving(store.url, workers=2, poll_seconds=0.03, pinned_models=1) as server:
        with steady_load(server, sample_tables) as (wait_for_replies, seen):
            for version in range(2, 22):
                wait_for_replies(store.publish("default", scaled(sample_tables, version), promote=True).model)
                wait_for_replies(store.rollback().model)
                store.prune(keep=1)
        assert len(seen) == 21

        def counted():
            families = text_string_to_metric_families(httpx.get(f"{server.url}/metrics").text)
            samples = (sample for family in families for sample in family.samples)
            wanted = {"method": "GET", "route": "/v1/vectors", "status": "200"}
            return sum(s.value for s in samples if s.name == "connote_requests_total" and s.labels == wanted)

        wait_for(lambda: counted() == seen.total(), 10)
        assert {counted() for _ in range(6)} == {seen.total()}
    assert server.process.returncode == 0


@pytest.mark.drill
def test_a_server_is_ready_only_once_every_worker_is(tmp_path, sample_tables):
    store = Store(tmp_path / "s.db")
    with serving(store.url, "/livez", workers=2, poll_seconds=0.03) as server:

        def workers_that_logged(event):
            entries = map(json.loads, server.log.read_text().split("\n")[:-1])
            return {entry["pid"] for entry in entries if entry["event"] == event}

        def probe():
            return httpx.get(f"{server.url}/readyz", timeout=90)  # A new connection, to either worker.

        wait_for(lambda: len(workers_that_logged("no_model")) == 2)
        slow = psutil.Process(workers_that_logged("no_model").pop())
        slow.suspend()
        try:
            store.publish("default", sample_tables)
            wait_for(lambda: httpx.get(f"{server.url}/v1/models").json()["model"])
            reply = probe()
        finally:
            slow.resume()
        assert reply.status_code == 503
        assert "Another worker" in reply.json()["error"]["message"]
        wait_for(lambda: probe().is_success)
        assert len(workers_that_logged("serving")) == 2
        assert all(probe().is_success for _ in range(20))


def test_from_an_empty_store_through_a_damaged_version(tmp_path, sample_tables):
    store = Store(tmp_path / "s.db")
    with serving(store.url, "/livez", poll_seconds=0.03) as server:
        wait_for(lambda: "connote train" in server.client.get("/readyz").text)
        for path in ("/readyz", "/v1/domains"):
            reply = server.client.get(path)
            assert (reply.status_code, reply.json()["error"]["code"]) == (503, "no_model")
        assert server.client.get("/v1/models").json()["models"] == []
        assert not (tmp_path / "s.db").exists()

        store.publish("shop", sample_tables)
        wait_for(lambda: answering(server) == "shop@1")
        with steady_load(server, sample_tables) as (wait_for_replies, seen):
            store.publish("shop", scaled(sample_tables, 2))
            damage(store.url, 2)
            sql(store.url, "UPDATE models SET live_version = 2")  # As if the damage came after a promotion.
            wait_for(lambda: "fails its checksum" in server.log.read_text())
            store.publish("default", sample_tables)
            assert server.client.get("/v1/domains?model=default").json()["model"] == "default@1"
            assert server.client.get("/v1/domains?model=shop@2").json()["error"]["code"] == "damaged_version"
            wait_for_replies("shop@1")
            wait_for_replies(store.publish("shop", scaled(sample_tables, 3), promote=True).model)
        assert set(seen) == {"shop@1", "shop@3"}
        listed = server.client.get("/v1/models").json()["models"]
        assert [each["model"] for each in listed if each["live"]] == ["default@1", "shop@3"]


@pytest.mark.drill
def test_queries_go_on_while_postgres_is_down(postgres, sample_tables):
    url = postgres.new_database()
    Store(url).publish("default", sample_tables)
    Store(url).publish("default", scaled(sample_tables, 2))
    with (
        serving(url, poll_seconds=0.03) as server,
        steady_load(server, sample_tables) as (wait_for_replies, _),
    ):
        wait_for_replies("default@1")
        postgres.stop("immediate")
        try:
            wait_for(lambda: "connote_store_up 0" in server.client.get("/metrics").text)
            wait_for_replies("default@1", 50)
            assert answering(server) == "default@1"
            unloaded = server.client.get("/v1/domains?model=default@2")
            assert unloaded.status_code == 503 and "127.0.0.1" not in unloaded.text
        finally:
            postgres.start()
        wait_for_replies(Store(url).promote("default@2").model)
        assert PASSWORD not in server.log.read_text()


@pytest.fixture
def store(tmp_path, sample_tables):
    store = Store(tmp_path / "s.db")
    for _ in range(4):
        store.publish("default", sample_tables)
    return store


def test_pinned_versions_stay_within_their_bound(store):
    models = LiveModels(read_settings(store=store.url, pinned_models=2))
    live = models.open().version
    for name in ("default@2", "default@3", "default@2", "default@4"):
        assert models.open(name).model.name == name
    assert [bool(models.ready(f"default@{version}")) for version in (1, 2, 3, 4)] == [True, True, False, True]
    assert models.ready("default@1") is models.ready("default") is live


def test_a_pruned_version_stops_answering(store):
    models = LiveModels(read_settings(store=store.url, poll_seconds=0.03))
    models.open("default@2")
    store.prune(keep=0)
    models.start()
    wait_for(lambda: models.ready() and not models.ready("default@2"))
    models.stop()
    with pytest.raises(UnknownModel):
        models.open("default@2")


def test_a_server_pinned_to_a_version_ignores_promotions(store):
    store.promote("default@3")
    models = LiveModels(read_settings(store=store.url, model="default@2"))
    assert (models.open().model.name, models.open("default").model.name) == ("default@2", "default@3")


def test_a_start_after_a_bad_promotion_serves_the_version_before(store):
    store.promote("default@3")
    store.promote("default@4")
    damage(store.url, 4)
    models = LiveModels(read_settings(store=store.url))
    assert models.open().model.name == "default@3"
    with pytest.raises(DamagedVersion):
        models.open("default@4")


def test_callers_are_not_told_where_the_store_is(tmp_path):
    with pytest.raises(NoModel) as failure:
        LiveModels(read_settings(store=str(tmp_path / "private.db"))).open()
    assert "private" not in failure.value.message


@pytest.mark.drill
def test_two_hundred_swaps_leave_no_descriptor_open(store):
    with serving(store.url, poll_seconds=0.01, pinned_models=1) as server:
        held = []
        for swap in range(200):
            model = store.promote(f"default@{swap % 4 + 1}").model
            wait_for(lambda: answering(server) == model)  # noqa: B023
            assert server.client.get("/v1/terms?domain=Knives&k=1").json()["model"] == model
            held.append(psutil.Process(server.process.pid).num_fds())
    assert min(held[-10:]) <= max(held[4:14])


def test_a_version_is_closed_by_its_last_user_without_the_garbage_collector(store):
    models, descriptors = (
        LiveModels(read_settings(store=store.url, pinned_models=1)),
        psutil.Process().num_fds,
    )
    gc.disable()
    try:
        with models.open("default@2") as borrowed:
            one_open = descriptors()
            with models.open("default@3"):
                assert borrowed.terms("Knives")["results"]
        assert descriptors() == one_open
    finally:
        gc.enable()


def test_a_store_made_again_is_told_by_its_fingerprint(tmp_path, sample_tables):
    def fingerprints():
        client = server.client
        replies = [client.get(path) for path in ("/readyz", "/v1/domains", "/v1/vectors?word=sharp")]
        replies.append(client.post("/v1/embeddings", json={"model": "default@1", "input": "sharp"}))
        return {reply.json()["fingerprint"] for reply in replies}

    for name, factor in (("s.db", 1), ("again.db", 2)):
        Store(tmp_path / name).publish("default", scaled(sample_tables, factor))
    with serving(tmp_path / "s.db", poll_seconds=0.03) as server:
        (first,) = fingerprints()
        (tmp_path / "again.db").replace(tmp_path / "s.db")
        wait_for(lambda: first not in fingerprints())
        assert fingerprints() == {Store(tmp_path / "s.db").find().fingerprint}
