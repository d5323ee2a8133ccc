"""Transactions on a SQLite file or a PostgreSQL server. All that differs between the two is here."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import orjson
import sqlalchemy as sa

from connote.store import schema
from connote.store.errors import NewerFormat, NoModel, StoreError
from connote.store.location import locate
from connote.store.recovery import journal_of, recovered_copy

_WRITE_LOCK = int.from_bytes(b"connote")
_BUSY_SECONDS = 600
"""How long SQLite waits for a publish in another process."""
# For one transaction only, because a pooler hands the session on. A server's own defaults could round
# floats, spell dates so that the driver cannot read them, or cut a long publish short. Text in a narrow
# encoding is read unconverted, as it was written.
_SETTINGS = """SELECT set_config(name, value, true) FROM (VALUES
    ('extra_float_digits', '3'), ('DateStyle', 'ISO'),
    ('statement_timeout', '0'), ('lock_timeout', '0'), ('idle_in_transaction_session_timeout', '10min'),
    ('client_encoding', replace(current_setting('server_encoding'), 'SQL_ASCII', 'UTF8'))
) AS settings (name, value)"""
_OPTIONS: dict[str, Any] = {"json_serializer": lambda value: to_json(value).decode(), "hide_parameters": True}


class Database:
    def __init__(self, location: str | os.PathLike[str] | None) -> None:
        found = locate(location)
        self.url, self._file = found.url, found.file
        self.engine = _sqlite(self._file) if self._file else _postgres(found.server)
        self._copy: Path | None = None

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A consistent view of the store. It changes nothing, so `info["revision"]` may be an old one."""
        if self._file and not os.path.exists(self._file):  # noqa: PTH110 (`Path.exists` can raise)
            raise self.empty()
        with self._explained("read"), ExitStack() as stack:
            connection = self._begin_reading(stack)
            revision = connection.info["revision"]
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
                    _begin_postgres(connection, "READ COMMITTED")  # So that it sees the writer before it.
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITE_LOCK)))
                revision = _revision(connection)
                if revision != schema.REVISION:
                    self._refuse_newer(revision)
                    _migrate(connection)
                connection.info["revision"] = schema.REVISION
                yield connection

    def check_holds_any_text(self, connection: sa.Connection) -> None:
        encoding = "UTF8" if self._file else connection.scalar(sa.text("SHOW server_encoding"))
        if encoding not in ("UTF8", "SQL_ASCII"):  # The second keeps bytes as they come.
            raise StoreError(
                f"The store {self.url} has the encoding {encoding}, which cannot hold every word. "
                "Use one made by: CREATE DATABASE connote ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0"
            )

    def empty(self) -> NoModel:
        return NoModel(
            f"There is no model in the store {self.url} yet. Run `connote train FILE`, "
            "or name another store with --store or CONNOTE_STORE."
        )

    def _begin_reading(self, stack: ExitStack) -> sa.Connection:
        try:
            connection = stack.enter_context(_view(self.engine))
        except sa.exc.OperationalError as error:
            busy = "BUSY" in getattr(error.orig, "sqlite_errorname", "")
            if not self._file or busy or not journal_of(self._file).exists():
                raise
            self._copy = copy = recovered_copy(self._file)
            return stack.enter_context(_view(_sqlite(copy) if copy else self.engine))
        if copy := self._copy:  # A writer has mended the store.
            self._copy = None
            copy.unlink(missing_ok=True)
        return connection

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


def _sqlite(file: Path) -> sa.Engine:
    # No pool, so that a replaced file is seen. Transactions are begun by hand, with the right lock.
    arguments = {"timeout": _BUSY_SECONDS, "isolation_level": None}
    url = sa.URL.create("sqlite", database=str(file))
    return sa.create_engine(url, poolclass=sa.NullPool, connect_args=arguments, **_OPTIONS)


def _postgres(server: dict[str, str]) -> sa.Engine:
    timeouts = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "30000"}
    # A prepared statement belongs to a session, which a pooler shares among its clients.
    arguments = {**timeouts, **server, "client_encoding": "UTF8", "prepare_threshold": None}
    try:
        return sa.create_engine(
            "postgresql+psycopg://", pool_size=1, pool_pre_ping=True, connect_args=arguments, **_OPTIONS
        )
    except ImportError:
        raise StoreError("A PostgreSQL store needs its driver: pip install 'connote[postgres]'.") from None


@contextmanager
def _view(engine: sa.Engine) -> Iterator[sa.Connection]:
    with engine.connect() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            _begin_postgres(connection, "REPEATABLE READ")
        connection.info["revision"] = _revision(connection)
        yield connection


def _begin_postgres(connection: sa.Connection, isolation: str) -> None:
    connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL {isolation}")
    connection.exec_driver_sql(_SETTINGS)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(schema.REVISION_TABLE):
        return None
    return connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(schema.REVISION_TABLE)))


def _migrate(connection: sa.Connection) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "connote_migrations:.")
    command.upgrade(settings, "head")
