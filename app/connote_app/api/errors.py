"""How each failure looks over HTTP, and the failures that exist only there."""

from collections.abc import Mapping

import orjson
from starlette.responses import Response
from typing_extensions import TypedDict

from connote.errors import ConnoteError, LimitExceeded, NotFound, Problem
from connote.store import StoreError


class ErrorReply(TypedDict):
    error: Problem


class Unauthorized(ConnoteError):
    type = "authentication_error"
    code = "invalid_api_key"


class ForeignHost(ConnoteError):
    type = "permission_error"
    code = "foreign_host"


class WrongMethod(ConnoteError):
    code = "method_not_allowed"


class TooSlow(ConnoteError):
    code = "request_timeout"


class HeadTooLarge(LimitExceeded):
    pass


class Overloaded(ConnoteError):
    type = "rate_limit_error"
    code = "overloaded"


class InternalError(ConnoteError):
    type = "server_error"
    code = "internal_error"


_STATUSES: dict[type, int] = {
    ConnoteError: 400,
    Unauthorized: 401,
    ForeignHost: 403,
    NotFound: 404,
    WrongMethod: 405,
    TooSlow: 408,
    LimitExceeded: 413,
    Overloaded: 429,
    HeadTooLarge: 431,
    InternalError: 500,
    StoreError: 503,
}
_HEADERS = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}


def error_response(error: ConnoteError, headers: Mapping[str, str] | None = None) -> Response:
    status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
    body = orjson.dumps(ErrorReply(error=error.as_dict()))
    return Response(body, status, headers or _HEADERS.get(status), "application/json")
