"""Publishing, listing, promoting and pruning versions."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from datetime import UTC, datetime

import sqlalchemy as sa

from connote.errors import InputError
from connote.store import contents, schema
from connote.store.database import Database
from connote.store.errors import UnknownModel
from connote.store.manifest import checksum, describe, fingerprint
from connote.store.versions import FORMAT, Published, Version, check_name, formerly_live, resolve
from connote.tables import Tables

_models, _versions = schema.models, schema.versions


class Store:
    """`url` is a database URL or a file's path. It defaults to CONNOTE_STORE, and then to `connote.db`."""

    def __init__(self, url: str | os.PathLike[str] | None = None) -> None:
        self.database = Database(url)
        self.url = self.database.url
        """Safe to print: it holds no password."""

    def prepare(self) -> None:
        """Create or migrate the store, and fail now if it cannot be written."""
        with self.database.writing() as connection:
            connection.execute(_models.update().where(sa.false()).values(last_version=0))

    def publish(self, name: str, tables: Tables, *, promote: bool = False) -> Published:
        """Add a version in one transaction. A name's first version goes live by itself."""
        check_name(name)
        manifest = describe(tables)
        with self.database.writing() as connection:
            version = _next_version(connection, name)
            row = _versions.insert().values(
                name=name,
                version=version,
                uid=uuid.uuid4().hex,
                format=FORMAT,
                created=datetime.now(UTC),
                method=tables.method,
                settings=manifest["settings"],
                metrics=manifest["metrics"],
                words=len(tables.words),
                domains=len(tables.taxonomy),
                reviews=manifest["domains"]["reviews"][0],
                bytes=sum(array.nbytes for array in tables.arrays.values()),
                checksum=checksum(manifest),
            )
            version_id = connection.execute(row.returning(_versions.c.id)).scalar_one()
            contents.write(connection, version_id, manifest, tables.arrays.values())
            live = promote or version == 1
            if live:
                _make_live(connection, name, version)
        return Published(f"{name}@{version}", live)

    def versions(self) -> list[Version]:
        """Every version, oldest first. Raises `NoModel` if there is none."""
        with self.database.reading() as connection:
            return self._list(connection)

    def find(self, model: str | None = None) -> Version:
        return resolve(self.versions(), model)

    @contextmanager
    def read(self, version: Version) -> Iterator[contents.Contents]:
        version.check_format()
        with self.database.reading() as connection:
            query = _versions.select().where(_versions.c.uid == version.uid)
            row = connection.execute(query).mappings().first()
            if row is None:
                raise UnknownModel(f"{version.model} is no longer in the store.", param="model")
            yield contents.Contents(connection, row)

    def promote(self, model: str) -> Version:
        """Make `name@version` live. A bare name stands for its newest version."""
        with self._changing() as (connection, versions):
            chosen = resolve(versions, model)
            if "@" not in model:
                chosen = [each for each in versions if each.name == chosen.name][-1]
            return self._go_live(connection, chosen)

    def rollback(self, name: str | None = None) -> Version:
        """Return to the version that was live before this one."""
        with self._changing() as (connection, versions):
            live = resolve(versions, name)
            if not live.live:
                raise InputError(f"{live.model} is not live, so it cannot be rolled back.", param="model")
            earlier = formerly_live(versions, live.name)
            if not earlier:
                raise InputError(
                    f"The store has no version that was live before {live.model}. "
                    "Choose one with `connote models promote NAME@VERSION`.",
                    param="model",
                )
            connection.execute(_versions.update().where(_versions.c.uid == live.uid).values(promotion=None))
            return self._go_live(connection, earlier[0])

    def prune(self, name: str | None = None, *, keep: int = 3, dry_run: bool = False) -> list[Version]:
        """Remove old versions of one name or all, and return them.

        A name keeps its live version and `keep` others: the one a rollback needs, and then the newest.
        """
        if keep < 0:
            raise InputError(f"keep must be 0 or more; it is {keep}.", param="keep")
        if name:
            check_name(name)
        with self._changing() as (connection, versions):
            removed = []
            for each in [resolve(versions, name).name] if name else {version.name for version in versions}:
                fallback = formerly_live(versions, each)[:1]
                others = [v for v in reversed(versions) if v.name == each and not (v.live or v in fallback)]
                removed += (fallback + others)[keep:]
            if not dry_run:
                connection.execute(_versions.delete().where(_versions.c.uid.in_([v.uid for v in removed])))
        return [version for version in versions if version in removed]

    @contextmanager
    def _changing(self) -> Iterator[tuple[sa.Connection, list[Version]]]:
        self.versions()  # A mistyped path must not become an empty store.
        with self.database.writing() as connection:
            yield connection, self._list(connection)

    def _go_live(self, connection: sa.Connection, version: Version) -> Version:
        version.check_format()
        _make_live(connection, version.name, version.version)
        return resolve(self._list(connection), version.model)

    def _list(self, connection: sa.Connection) -> list[Version]:
        live = (_versions.c.version == _models.c.live_version).label("live")
        query = sa.select(_versions, live).join_from(_versions, _models).order_by(_versions.c.id)
        versions = [_version(row) for row in connection.execute(query).mappings()]
        if not versions:
            raise self.database.empty()
        return versions


def _version(row: sa.RowMapping) -> Version:
    created = row["created"]
    created = created.astimezone(UTC) if created.tzinfo else created  # SQLite drops the zone.
    values = {**row, "created": f"{created:%Y-%m-%dT%H:%M:%SZ}", "fingerprint": fingerprint(row["checksum"])}
    return Version(**{field.name: values[field.name] for field in fields(Version)})


def _next_version(connection: sa.Connection, name: str) -> int:
    count = _models.update().where(_models.c.name == name).values(last_version=_models.c.last_version + 1)
    version = connection.scalar(count.returning(_models.c.last_version))
    if version is None:
        connection.execute(_models.insert().values(name=name, last_version=1, live_version=1))
    return version or 1


def _make_live(connection: sa.Connection, name: str, version: int) -> None:
    named = _versions.c.name == name
    latest = connection.scalar(sa.select(sa.func.max(_versions.c.promotion)).where(named)) or 0
    connection.execute(
        _versions.update().where(named, _versions.c.version == version).values(promotion=latest + 1)
    )
    connection.execute(_models.update().where(_models.c.name == name).values(live_version=version))
