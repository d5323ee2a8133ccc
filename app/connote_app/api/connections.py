"""The limits that uvicorn lacks: on the size of a head, on slow clients, and on what they hold together."""

import asyncio
import resource
from collections import OrderedDict
from http import HTTPStatus
from typing import Any

from connote.errors import ConnoteError
from connote_app.api.errors import HeadTooLarge, Overloaded, TooSlow, error_response
from connote_app.api.protocol import JoiningProtocol
from connote_app.api.settings import Settings, read_settings

IDLE_SECONDS = 75
"""Longer than load balancers keep an idle connection, so that none is closed under a request."""
_MAX_HEAD_BYTES = 96 << 10
"""Room for the longest URL that uvicorn takes, which is 64 KiB."""
_READ_BYTES = 16 << 10


class WaitingRoom:
    """The connections whose client has the next move, longest wait first.

    When descriptors or memory run short, the longest wait ends. So stalled clients cannot shut out others.
    """

    def __init__(self, settings: Settings) -> None:
        self.request_seconds = settings.request_seconds
        self.most_bytes = max(settings.max_upload_bytes, 2 * settings.max_body_bytes)
        # The other descriptors are for the models and the store.
        self.most_connections = resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2
        self.deadlines: OrderedDict[LimitedProtocol, float] = OrderedDict()
        self.held_bytes = 0
        self._sweep()

    def _sweep(self) -> None:
        loop = asyncio.get_running_loop()
        loop.call_later(min(1, self.request_seconds / 2), self._sweep)
        now, seconds = loop.time(), f"{self.request_seconds:g} s (CONNOTE_REQUEST_SECONDS)"
        for connection in [each for each, deadline in self.deadlines.items() if deadline < now]:
            connection.drop(TooSlow(f"The request did not arrive within {seconds}."))


class LimitedProtocol(JoiningProtocol):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        if "waiting_room" not in self.app_state:
            self.app_state["waiting_room"] = WaitingRoom(read_settings())
        self._room: WaitingRoom = self.app_state["waiting_room"]
        self._head_bytes = self._held_bytes = 0
        self._owed_reply = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        room = self._room
        self._wait(room.request_seconds)
        if len(self.connections) > room.most_connections:
            next(iter(room.deadlines)).drop(Overloaded("The server has too many connections. Try again."))

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """The parser keeps a header to itself until it ends, so it is fed in pieces that are counted."""
        room = self._room
        for start in range(0, len(data), _READ_BYTES):
            if self.transport.is_closing():
                return
            piece = data[start : start + _READ_BYTES]
            self._head_bytes += len(piece)
            super().data_received(piece)
            if self._head_bytes > _MAX_HEAD_BYTES:
                self.drop(HeadTooLarge(f"The URL and headers are over {_MAX_HEAD_BYTES:,} bytes."))
            elif self._owed_reply:
                self._held_bytes += len(piece)
                room.held_bytes += len(piece)
        while room.held_bytes > room.most_bytes:
            full = Overloaded("Unfinished uploads fill CONNOTE_MAX_UPLOAD_BYTES. Try again in a moment.")
            next(each for each in room.deadlines if each._held_bytes).drop(full)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._wait(self._room.request_seconds)
        self._owed_reply = True

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        if not self.cycle.response_complete:
            self._stop_waiting()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._wait(IDLE_SECONDS)  # For the next request, or for a client that does not read this reply.

    def drop(self, reason: ConnoteError) -> None:
        """End the connection now. A client that is in the middle of a request is told why."""
        if self._owed_reply and not self.transport.is_closing():
            self.transport.write(_reply(reason))
            self.transport.close()
        self.transport.abort()
        self.connections.discard(self)
        self._stop_waiting()

    def _wait(self, seconds: float) -> None:
        self._stop_waiting()
        self._room.deadlines[self] = self.loop.time() + seconds

    def _stop_waiting(self) -> None:
        room = self._room
        room.deadlines.pop(self, None)
        room.held_bytes -= self._held_bytes
        self._held_bytes, self._owed_reply = 0, False


def allow_many_connections() -> None:
    """The usual soft limit of 1,024 descriptors is for programs that use `select`."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = 10_240  # macOS takes no more.
    if 0 <= soft < most:
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < most else most, hard))


def _reply(error: ConnoteError) -> bytes:
    response = error_response(error)
    status = f"HTTP/1.1 {response.status_code} {HTTPStatus(response.status_code).phrase}".encode()
    headers = map(b": ".join, response.raw_headers)
    return b"\r\n".join([status, *headers, b"connection: close", b"", response.body])
