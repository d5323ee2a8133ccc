"""Where a store is. What the user typed may hold a password in any place, so no message repeats it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote

import sqlalchemy as sa

from connote.errors import InputError

_PASSWORD = re.compile(r"(password|pwd)\s*=|:.*@", re.I | re.S)
_ADDRESS = re.compile(
    r"""(postgres|sqlite)[\w+]*: | [\w+]+;?// | [\w.,+-]+[:@][^/]*/ | \$
        | (.*[\s;])?(host|server|dbname|database)\s*=""",
    re.I | re.X,
)
# SQLAlchemy's spelling is a little wider than libpq's: a password may hold a bare `/`, `?` or `%`.
_POSTGRES = re.compile(
    r"""postgres(ql)?(\+\w+)?://
        ((?P<user>[^:/?;=\s]*)(:(?P<password>((?!\?\w+=)[^@])*))?@)?
        (?P<host>[^/?@;=&\s]*) (/(?P<dbname>[^?@;=:]*))? (\?(?P<query>.*))?""",
    re.X,
)
_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]*))(?::(\d*))?")


@dataclass(frozen=True)
class Location:
    url: str
    """Safe to print."""
    file: Path | None = None
    server: dict[str, str] = field(default_factory=dict, repr=False)
    """libpq's connection parameters, where the store is no file."""


def locate(given: str | os.PathLike[str] | None) -> Location:
    text = os.fspath(given or os.environ.get("CONNOTE_STORE") or "connote.db")
    try:
        if parts := _POSTGRES.fullmatch(text):
            return _server(parts.groupdict(""))
        file = Path(_path(text)).expanduser().absolute()
    except (sa.exc.ArgumentError, ValueError, RuntimeError):
        raise InputError(
            "The store must be a file's path or postgresql://USER:PASSWORD@HOST/DATABASE. "
            "In a password, write @ as %40. Write a path that looks like an address as sqlite:///PATH.",
            param="store",
        ) from None
    return Location(f"sqlite:///{file}", file)


def _path(text: str) -> str:
    if "://" in text:
        url = sa.make_url(text)
        local = url.get_backend_name() == "sqlite" and not (url.host or url.username)
        if local and url.database and url.database != ":memory:":
            return url.database
    elif not _PASSWORD.search(text) and (not _ADDRESS.match(text) or os.path.isfile(text)):  # noqa: PTH113
        return text
    raise ValueError


def _server(parts: dict[str, str]) -> Location:
    query = parse_qs(parts["query"])
    values = {key: unquote(parts[key]) for key in ("user", "password", "dbname")}
    values |= {key: given[-1] for key, given in query.items()}

    hosts = [_split(host) for host in parts["host"].split(",")]
    values["port"] = values.get("port") or ",".join(port for _, port in hosts)
    if "host" in query:  # libpq lists ports apart, and SQLAlchemy repeats `host=HOST:PORT`.
        listed = ",".join(query["host"]).split(",")
        hosts = [_split(host) if _HOST.fullmatch(host) else (host, "") for host in listed]
        if any(port for _, port in hosts):
            values["port"] = ",".join(port for _, port in hosts)
    values["host"] = ",".join(host for host, _ in hosts)

    # The driver's errors quote every value but a password.
    if any(_PASSWORD.search(value) for key, value in values.items() if not key.endswith("password")):
        raise ValueError
    user = quote(values["user"], safe="") + (":***" if values["password"] else "")
    address = parts["host"] or quote(values["host"], safe=",")
    url = f"postgresql://{user and user + '@'}{address}/{quote(values['dbname'])}"
    return Location(url, server={key: value for key, value in values.items() if value})


def _split(address: str) -> tuple[str, str]:
    if not (parts := _HOST.fullmatch(address)):
        raise ValueError
    return unquote(parts[1] or parts[2]), parts[3] or ""
