"""Clients that send too much, stall or hang up cost the server little, and shut nobody out."""

import json
import socket
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.serving.harness import CONNOTE, running, serving, wait_for
from connote_app.api.limits import has_more_values

POST = b"POST /v1/sentiment HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"


def connect(server):
    return socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=30)


def peak_megabytes(server):
    with open(f"/proc/{server.process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("neighbors", '{"positive": [' + "1," * 4_000_000 + "1]}"),
        ("embeddings", '{"model": "sample@1", "input": [' + "[]," * 2_000_000 + "1]}"),
        ("sentiment", "{" + "".join(f'"{key}":0,' for key in range(600_000)) + '"reviews": []}'),
    ],
    ids=["numbers", "lists", "names"],
)
def test_a_body_of_countless_values_is_refused_unparsed(server, route, body):
    before = peak_megabytes(server)
    reply = server.client.post(f"/v1/{route}", content=body)
    assert reply.status_code == 413 and "CONNOTE_MAX_BATCH" in reply.text
    assert peak_megabytes(server) - before < 100


@given(st.lists(st.text(',[]{}"\\ a'), min_size=1, max_size=20))
def test_values_are_counted_whatever_the_strings_hold(texts):
    body = json.dumps(texts).encode()
    assert (has_more_values(body, len(texts) - 1), has_more_values(body, len(texts))) == (True, False)


@pytest.mark.parametrize(
    "start",
    [
        b"GET /livez HTTP/1.1\r\nHost: localhost\r\nX: ",
        b"GET /livez?",
        b"POST /v1/sentiment HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX: ",
    ],
    ids=["header", "url", "trailer"],
)
def test_a_huge_head_is_refused_before_its_end(server, start):
    with connect(server) as connection:
        with suppress(ConnectionError):
            connection.sendall(start + b"a" * 200_000)
        assert connection.recv(12) == b"HTTP/1.1 431"


@pytest.fixture(scope="module")
def small(sample_store):
    """Few descriptors, a small budget for uploads, and one thread."""
    limits = {"MAX_BODY_BYTES": 1 << 20, "MAX_UPLOAD_BYTES": 4 << 20, "THREADS": 1, "MAX_QUEUE": 2}
    variables = {f"CONNOTE_{name}": str(value) for name, value in {"STORE": sample_store, **limits}.items()}
    with running(["prlimit", "--nofile=256", *CONNOTE, "serve"], "/readyz", variables) as server:
        yield server


def test_silent_connections_do_not_shut_out_the_probes(small):
    with ExitStack() as silent:
        for _ in range(300):
            silent.enter_context(connect(small))
        for path in ("/livez", "/v1/neighbors?word=sharp"):
            assert httpx.get(small.url + path).status_code == 200
        assert psutil.Process(small.process.pid).num_fds() < 256


def test_the_oldest_stalled_uploads_make_room(small):
    with ExitStack() as stack:
        stalled = [stack.enter_context(connect(small)) for _ in range(6)]
        for connection in stalled:
            connection.sendall(POST % 1_000_000 + b" " * 999_999)
        assert stalled[0].recv(12) == b"HTTP/1.1 429"
        assert small.client.post("/v1/sentiment", json={"reviews": ["great " * 9000]}).status_code == 200


def test_work_for_a_client_that_has_gone_leaves_the_queue(small):
    body = json.dumps({"words": ["sharp"] * 2000, "k": 50, "metric": "euclidean"}).encode()
    with ExitStack() as stack:
        for _ in range(3):  # One runs, and two fill the queue.
            stack.enter_context(connect(small)).sendall(
                POST.replace(b"sentiment", b"neighbors") % len(body) + body
            )
        small.client.get("/livez")  # By its reply, the server has read the others.
    wait_for(lambda: 'route="/v1/neighbors",status="499"}' in small.client.get("/metrics").text, 10)
    assert small.client.post("/v1/neighbors", content=body).status_code == 200


def test_a_request_that_takes_too_long_to_arrive_is_ended(tmp_path):
    with serving(tmp_path / "empty.db", "/livez", request_seconds=0.5) as server, ExitStack() as stack:
        silent, in_head, in_body, idle = (stack.enter_context(connect(server)) for _ in range(4))
        in_head.sendall(b"GET /livez HTTP/1.1\r\nHo")
        in_body.sendall(POST % 100 + b"{")
        for _ in range(2):  # Between requests, a connection may wait for longer.
            idle.sendall(b"GET /livez HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert idle.recv(4096).startswith(b"HTTP/1.1 200")
            assert silent.recv(12) == b""
        assert [connection.recv(12) for connection in (in_head, in_body)] == [b"HTTP/1.1 408"] * 2
