"""Who may ask."""

import hmac
import re
from functools import lru_cache

from starlette.types import Scope

from connote_app.api.errors import ForeignHost, Unauthorized
from connote_app.api.settings import Settings, is_loopback

_GUARDED = ("/v1/", "/metrics")
"""Probes, the documentation and the explorer's files hold nothing of a model, and stay open."""


class Access:
    def __init__(self, settings: Settings) -> None:
        self._key = settings.key.encode()
        self._open = settings.allow_no_key and not settings.check_host
        self._loopback_only = bool(settings.published_on) and not settings.allow_no_key

    def has_key(self, scope: Scope) -> bool:
        """Whether the request carries the key, if the server has one."""
        scheme, _, key = _header(scope, b"authorization").partition(b" ")
        return not self._key or (scheme.lower() == b"bearer" and hmac.compare_digest(key.strip(), self._key))

    def check(self, scope: Scope) -> None:
        if self._key:
            if scope["path"].startswith(_GUARDED) and not self.has_key(scope):
                raise Unauthorized("This server needs its API key: send `Authorization: Bearer KEY`.")
        elif not self._open and not _is_local(_header(scope, b"host"), self._loopback_only):
            raise ForeignHost(
                "A server without a key answers only to localhost. "
                "Behind a proxy, set CONNOTE_API_KEY or CONNOTE_ALLOW_NO_KEY=true."
            )


def _header(scope: Scope, wanted: bytes) -> bytes:
    for name, value in scope["headers"]:
        if name == wanted:
            return value
    return b""


@lru_cache(16)
def _is_local(host: bytes, loopback_only: bool) -> bool:
    """Any website can point its own name at 127.0.0.1, and read replies through a visitor's browser."""
    name = re.sub(r":\d+$", "", host.decode("latin-1").lower())
    if re.fullmatch(r"[\d.]+|\[.*\]", name):
        return not loopback_only or is_loopback(name)
    return "." not in name or name.endswith(".localhost")
