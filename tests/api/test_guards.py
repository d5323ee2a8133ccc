import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import httpx
import pytest
import yaml

from benchmarks.serving.harness import serving, wait_for
from connote.errors import InputError
from connote_app.api.access import Access
from connote_app.api.errors import ForeignHost
from connote_app.api.settings import read_settings

KEY = "open-sesame"
SLOW = {"reviews": ["not bad at all, and the blade is sharp " * 90] * 2000, "explain": True}


@pytest.fixture(scope="module")
def strict(sample_store):
    limits = {"max_body_bytes": 2000, "max_batch": 4, "max_text_chars": 50, "max_results": 100}
    with serving(sample_store, api_key=KEY, access_log=True, **limits) as server:
        server.client.headers["Authorization"] = f"Bearer {KEY}"
        yield server


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.invalid"])
def test_other_hosts_need_a_key_or_an_opt_out(host, monkeypatch):
    monkeypatch.setenv("CONNOTE_API_KEY", " ")
    with pytest.raises(InputError, match="CONNOTE_API_KEY"):
        read_settings(host=host)
    assert (
        read_settings(host=host, api_key=KEY).host == read_settings(host=host, allow_no_key=True).host == host
    )


def test_a_bad_setting_is_named(monkeypatch):
    assert read_settings().host == "127.0.0.1"
    monkeypatch.setenv("CONNOTE_MAX_BATCH", "many")
    with pytest.raises(InputError, match="CONNOTE_MAX_BATCH"):
        read_settings()


def test_the_key_guards_everything_that_comes_from_a_model(strict):
    paths = strict.client.get("/openapi.json").json()["paths"]
    for header in ("none", "Bearer", "Bearer wrong", KEY, f"Basic {KEY}", "Bearer é".encode()):
        for path, methods in paths.items():
            for method in methods:
                reply = strict.client.request(method, path, headers={"Authorization": header})
                assert reply.status_code == (200 if path in ("/livez", "/readyz") else 401)
    assert httpx.get(f"{strict.url}/docs").status_code == 200
    assert httpx.get(f"{strict.url}/v1/domains").headers["www-authenticate"] == "Bearer"
    assert strict.client.get("/v1/domains", headers={"Host": "api.example.invalid"}).status_code == 200


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:80", 200), ("[::1]:80", 200), ("connote", 200), ("localhost.example.invalid", 403)],
)
def test_a_server_without_a_key_answers_only_to_local_names(client, host, status):
    assert client.get("/v1/domains", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("route", "body", "setting"),
    [
        ("sentiment", {"reviews": ["a"] * 5}, "4 (CONNOTE_MAX_BATCH)"),
        ("vectors", {"words": ["a"] * 5}, "4 (CONNOTE_MAX_BATCH)"),
        ("neighbors", {"negative": ["a"] * 5}, "4 (CONNOTE_MAX_BATCH)"),
        ("neighbors", {"words": ["a"] * 4, "k": 26}, "100 (CONNOTE_MAX_RESULTS)"),
        ("sentiment", {"reviews": ["a", {"text": "a" * 51}]}, "50 (CONNOTE_MAX_TEXT_CHARS)"),
        ("embeddings", {"model": "sample@1", "input": "a" * 51}, "50 (CONNOTE_MAX_TEXT_CHARS)"),
        ("vectors", {"words": ["a" * 2000]}, "2,000 (CONNOTE_MAX_BODY_BYTES)"),
    ],
)
def test_a_refusal_names_its_limit(strict, route, body, setting):
    reply = strict.client.post(f"/v1/{route}", json=body)
    assert reply.status_code == 413
    assert setting in reply.json()["error"]["message"]


@pytest.mark.parametrize("check_host", [False, True])
def test_opting_out_of_the_key_admits_other_names_unless_they_are_checked(check_host):
    access = Access(read_settings(allow_no_key=True, check_host=check_host))
    with pytest.raises(ForeignHost) if check_host else nullcontext():
        access.check({"path": "/v1/domains", "headers": [(b"host", b"example.invalid")]})


def test_what_is_at_a_limit_passes(strict):
    body = json.dumps({"reviews": ["a" * 50] * 4}).ljust(2000)
    assert strict.client.post("/v1/sentiment", content=body).status_code == 200


@pytest.mark.parametrize(
    "rest",
    [b"Content-Length: 999999999\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n1000\r\n" + b" " * 4096],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_its_end(strict, rest):
    with socket.create_connection(("127.0.0.1", httpx.URL(strict.url).port), timeout=30) as connection:
        connection.sendall(
            f"POST /v1/sentiment HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {KEY}\r\n".encode() + rest
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_logs_are_json_without_text_or_secrets(strict):
    strict.client.post("/v1/sentiment", json={"reviews": ["confidential"]})
    strict.client.post("/v1/sentiment", json={"reviews": [{"confidential": 1}]})
    strict.client.get("/confidential")
    strict.client.get("/v1/words?word=confidential")
    wait_for(lambda: "GET /v1/words 404" in strict.log.read_text())
    text = strict.log.read_text()
    assert "confidential" not in text and KEY not in text
    assert {json.loads(line)["event"] for line in text.splitlines()} >= {"listening", "serving", "request"}


@pytest.mark.drill
def test_workers_do_not_outlive_a_killed_supervisor(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving(tmp_path / "empty.db", "/livez", workers=2) as server:
        server.process.kill()

        def port_is_closed():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", httpx.URL(server.url).port)) != 0

        wait_for(port_is_closed, 60)


def test_overload_is_refused_while_small_queries_and_shutdown_go_on(sample_store):
    body = json.dumps(SLOW).encode()
    with serving(sample_store, threads=1, max_queue=2) as server, ThreadPoolExecutor(8) as pool:
        client = server.client
        batches = [pool.submit(client.post, "/v1/sentiment", content=body) for _ in range(8)]
        wait_for(lambda: any(batch.done() and batch.result().status_code == 429 for batch in batches))
        for path in ("/livez", "/v1/neighbors?word=sharp", "/v1/words?word=sharp"):
            assert client.get(path).status_code == 200
        assert client.post("/v1/sentiment", json={"reviews": ["great"]}).status_code == 200
        assert not all(batch.done() for batch in batches)

        server.process.send_signal(signal.SIGTERM)
        replies = [batch.result() for batch in batches]
        assert server.process.wait(60) == 0
    assert {reply.status_code for reply in replies} == {200, 429}
    assert all(len(reply.json()["results"]) == 2000 for reply in replies if reply.status_code == 200)
    refused = next(reply for reply in replies if reply.status_code == 429)
    assert refused.headers["retry-after"] == "1" and "CONNOTE_MAX_QUEUE" in refused.text


def test_a_machine_with_many_cores_is_served(monkeypatch):
    settings = read_settings()
    settings.threads = 384
    monkeypatch.setattr(os, "environ", os.environ.copy())
    settings.export()
    assert read_settings().threads == 384


def compose_api(monkeypatch, **variables):
    """Give this process the environment of compose's `api`, and return the address that it publishes."""

    def filled(value):
        name, _, default = value.removeprefix("${").removesuffix("}").partition(":-")
        return variables.get(name, default) if value.startswith("${") else value

    api = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]["api"]
    for name, value in {"CONNOTE_HOST": "0.0.0.0", **api["environment"]}.items():
        monkeypatch.setenv(name, filled(value))
    (port,) = api["ports"]
    return filled(port["host_ip"])


def test_compose_needs_a_key_to_publish_beyond_loopback(monkeypatch):
    assert compose_api(monkeypatch) == "127.0.0.1"
    access = Access(read_settings())
    for host in (b"127.0.0.1:8000", b"[::1]:8000", b"localhost", b"api:8000"):
        access.check({"path": "/v1/domains", "headers": [(b"host", host)]})
    with pytest.raises(ForeignHost):  # As when an override file publishes a second port.
        access.check({"path": "/v1/domains", "headers": [(b"host", b"203.0.113.7:8000")]})

    assert compose_api(monkeypatch, CONNOTE_PUBLISHED_ON="0.0.0.0") == "0.0.0.0"
    with pytest.raises(InputError, match="CONNOTE_API_KEY"):
        read_settings()
    compose_api(monkeypatch, CONNOTE_PUBLISHED_ON="0.0.0.0", CONNOTE_API_KEY=KEY)
    assert read_settings().key == KEY
