"""Transactions on a SQLite file or a PostgreSQL server. All that differs between the two is here."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
import sqlalchemy as sa

from connote.errors import InputError
from connote.store import schema
from connote.store.errors import NewerFormat, NoModel, StoreError

_WRITE_LOCK = int.from_bytes(b"connote")
_BUSY_SECONDS = 600
"""How long SQLite waits for a publish in another process."""


class Database:
    def __init__(self, location: str | os.PathLike[str] | None) -> None:
        url = _parse(os.fspath(location or os.environ.get("CONNOTE_STORE") or "connote.db"))
        self._file = Path(url.database or "") if url.drivername == "sqlite" else None
        # A query string can hold a password too.
        self.url = f"sqlite:///{self._file}" if self._file else url.set(query={}).render_as_string()
        self.engine = _engine(url)

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A consistent view of the store. It creates nothing."""
        if self._file and not os.path.exists(self._file):  # noqa: PTH110 (`Path.exists` can raise)
            raise self.empty()
        with self._explained("read"), self.engine.connect() as connection:
            begin = "BEGIN" if self._file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(begin)
            revision = _revision(connection)
            if revision is None:
                raise self.empty()
            self._refuse_newer(revision)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction on a store that is created and migrated as needed. Writers take turns."""
        with self._explained("write"):
            if self._file:
                self._file.parent.mkdir(parents=True, exist_ok=True)
            with self.engine.begin() as connection:
                if self._file:
                    connection.exec_driver_sql("PRAGMA foreign_keys = ON")
                    if not self._file.stat().st_size:  # So that pruning shrinks the file.
                        connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                else:
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITE_LOCK)))
                revision = _revision(connection)
                if revision != schema.REVISION:
                    self._refuse_newer(revision)
                    _migrate(connection)
                yield connection

    def empty(self) -> NoModel:
        return NoModel(
            f"There is no model in the store {self.url} yet. Run `connote train FILE`, "
            "or name another store with --store or CONNOTE_STORE."
        )

    def _refuse_newer(self, revision: str | None) -> None:
        if revision and revision > schema.REVISION:
            raise NewerFormat(
                f"The store {self.url} was written by a newer release (schema {revision}; "
                f"this one reads up to {schema.REVISION}). Upgrade Connote."
            )

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, OSError) as error:
            # The driver's own message has the cause, without the statement and its values.
            cause = " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split())
            raise StoreError(f"Cannot {action} the store {self.url}: {cause}") from None


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def _parse(location: str) -> sa.URL:
    # The location may hold a password, so the message does not repeat it.
    refusal = InputError(
        "The store must be a file's path, sqlite:///PATH or postgresql://USER:PASSWORD@HOST/DATABASE. "
        "In a password, write @ as %40.",
        param="store",
    )
    if "://" not in location and re.search(r"^(postgres|sqlite)[\w+]*:|password=", location):
        raise refusal
    try:
        url = sa.make_url(location) if "://" in location else sa.URL.create("sqlite", database=location)
    except (sa.exc.ArgumentError, ValueError):
        raise refusal from None
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql") and "@" not in f"{url.host}{url.database}":
        return url.set(drivername="postgresql")
    if backend == "sqlite" and url.database and url.database != ":memory:" and not url.host:
        return sa.URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))
    raise refusal


def _engine(url: sa.URL) -> sa.Engine:
    options = {"json_serializer": lambda value: to_json(value).decode(), "hide_parameters": True}
    if url.drivername == "sqlite":
        # No pool, so that a replaced file is seen. Transactions are begun by hand, with the right lock.
        arguments = {"timeout": _BUSY_SECONDS, "isolation_level": None}
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=arguments, **options)
    timeouts = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "30000"}
    url = url.set(drivername="postgresql+psycopg", query={**timeouts, **url.query})
    try:
        return sa.create_engine(url, pool_size=1, pool_pre_ping=True, **options)
    except ImportError:
        raise StoreError("A PostgreSQL store needs its driver: pip install 'connote[postgres]'.") from None


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(schema.REVISION_TABLE):
        return None
    return connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(schema.REVISION_TABLE)))


def _migrate(connection: sa.Connection) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "connote.migrations:.")
    command.upgrade(settings, "head")
