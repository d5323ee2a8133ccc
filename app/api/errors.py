"""Failures that exist only over HTTP."""

from typing import ClassVar

import orjson

from connote.errors import ConnoteError


class HttpError(ConnoteError):
    headers: ClassVar[list[tuple[bytes, bytes]]] = []


class Unauthorized(HttpError):
    status = 401
    type = "authentication_error"
    code = "invalid_api_key"
    headers: ClassVar = [(b"www-authenticate", b"Bearer")]


class ForeignHost(HttpError):
    status = 403
    type = "permission_error"
    code = "foreign_host"


class WrongMethod(HttpError):
    status = 405
    code = "method_not_allowed"


class TooSlow(HttpError):
    status = 408
    code = "request_timeout"


class HeadTooLarge(HttpError):
    status = 431
    code = "limit_exceeded"


class Overloaded(HttpError):
    status = 429
    type = "rate_limit_error"
    code = "overloaded"
    headers: ClassVar = [(b"retry-after", b"1")]


class InternalError(HttpError):
    status = 500
    type = "server_error"
    code = "internal_error"


def error_body(error: ConnoteError) -> bytes:
    return orjson.dumps({"error": error.as_dict()})
