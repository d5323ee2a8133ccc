"""The server's settings. Each is a CONNOTE_* variable."""

import ipaddress
import os
from typing import Any

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from connote.errors import InputError

_PREFIX = "CONNOTE_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, str_strip_whitespace=True)

    store: str | None = Field(None, repr=False)
    model: str | None = None
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1)
    threads: int | None = Field(None, ge=1)
    api_key: SecretStr | None = None
    allow_no_key: bool = False
    check_host: bool = False
    """Keep refusing names other than localhost, in spite of `allow_no_key`."""
    published_on: str | None = None
    """Where a container's port is published. In place of `host`, it decides who can reach the server."""

    max_body_bytes: int = Field(8 << 20, ge=1)
    max_batch: int = Field(2048, ge=1)
    max_text_chars: int = Field(100_000, ge=1)
    max_results: int = Field(100_000, ge=1)
    max_queue: int = Field(100, ge=0)
    max_upload_bytes: int = Field(128 << 20, ge=1)
    request_seconds: float = Field(30, gt=0)

    pinned_models: int = Field(3, ge=1)
    poll_seconds: float = Field(0.5, gt=0, le=3600)
    shutdown_seconds: int = Field(25, ge=0)
    access_log: bool = False

    @property
    def key(self) -> str:
        return self.api_key.get_secret_value().strip() if self.api_key else ""

    def export(self) -> None:
        """Put the settings in the environment, where worker processes find them."""
        for name, value in self.model_dump(exclude_none=True, exclude={"api_key"}).items():
            os.environ[_PREFIX + name.upper()] = str(value)


def read_settings(**given: Any) -> Settings:
    """Arguments that are not `None` override their variables."""
    try:
        settings = Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{_PREFIX}{str(first['loc'][0]).upper()}: {first['msg']}.") from None
    address = settings.published_on or settings.host
    if not (settings.key or settings.allow_no_key or is_loopback(address)):
        raise InputError(
            f"Listening on {address or 'every address'} opens the models to other machines. "
            "Set CONNOTE_API_KEY, or CONNOTE_ALLOW_NO_KEY=true if something else guards this port.",
            param="host",
        )
    return settings


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
