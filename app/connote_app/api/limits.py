"""The server's limits on a request. Each refusal names the setting."""

from collections.abc import Mapping
from typing import Any

from starlette.requests import Request

from connote.errors import LimitExceeded
from connote_app.api.settings import Settings

_VALUES_AN_ITEM, _OTHER_VALUES = 16, 2048


def check_limit(param: str | None, size: int, unit: str, limits: Settings, setting: str) -> None:
    limit = getattr(limits, setting)
    if size > limit:
        message = f"{size:,} {unit} is over the limit of {limit:,} (CONNOTE_{setting.upper()})."
        raise LimitExceeded(message, param=param)


async def limited_body(request: Request, limits: Settings) -> bytes:
    """A declared length is refused unread, and chunks as soon as they pass the limit."""
    check_limit(
        None, int(request.headers.get("content-length", 0)), "bytes of body", limits, "max_body_bytes"
    )
    chunks, size = [], 0
    async for chunk in request.stream():
        chunks.append(chunk)
        size += len(chunk)
        check_limit(None, size, "bytes of body", limits, "max_body_bytes")
    return b"".join(chunks)


def check_values(body: bytes, limits: Settings, advice: str) -> None:
    most = _VALUES_AN_ITEM * limits.max_batch + _OTHER_VALUES
    if len(body) > most and has_more_values(body, most):
        raise LimitExceeded(
            f"The body holds over {most:,} values. "
            f"A batch is limited to {limits.max_batch:,} (CONNOTE_MAX_BATCH).{advice}"
        )


def has_more_values(body: bytes, most: int) -> bool:
    """Counted without parsing: a value takes two bytes to send, and hundreds to parse and to refuse."""
    parts = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * most)
    if len(parts) > 4 * most:  # A value has at most two strings: its name and itself.
        return True
    between_strings = b"".join(parts[::2])
    return sum(map(between_strings.count, (b",", b"[", b"{"))) > most


def check_batches(arguments: Mapping[str, Any], limits: Settings) -> None:
    """Hold every list of words, texts or reviews to the limits."""
    for name, batch in arguments.items():
        if isinstance(batch, list) and batch and isinstance(batch[0], str | dict):
            check_limit(name, len(batch), "items in a batch", limits, "max_batch")
            lengths = text_lengths(batch)
            if (longest := max(lengths)) > limits.max_text_chars:
                place = f"{name}[{lengths.index(longest)}]"
                check_limit(place, longest, "characters in a text", limits, "max_text_chars")


def text_lengths(batch: list[Any]) -> list[int]:
    return [len(item if isinstance(item, str) else item["text"]) for item in batch]


def few_short_texts(batch: list[Any]) -> bool:
    return len(batch) <= 64 and sum(text_lengths(batch)) <= 20_000
