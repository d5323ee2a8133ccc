"""Publishing, listing, promoting and pruning versions."""

import os
import uuid
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import UTC, datetime
from typing import Any, Self

import numpy as np
import sqlalchemy as sa

from connote.errors import InputError
from connote.store import contents, schema
from connote.store.database import Database
from connote.store.errors import UnknownModel
from connote.store.manifest import Manifest, checksum, describe, fingerprint
from connote.store.versions import FORMAT, Published, Version, check_name, formerly_live, resolve
from connote.tables import Tables
from connote.taxonomy import Domain, Taxonomy

_models, _versions = schema.models, schema.versions


class Store:
    """`url` is a database URL or a file's path. It defaults to CONNOTE_STORE, and then to `connote.db`."""

    def __init__(self, url: str | os.PathLike[str] | None = None) -> None:
        self.database = Database(url)
        self.url = self.database.url
        """Safe to print: it holds no password."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.engine.dispose()

    def prepare(self) -> None:
        """Create or migrate the store, and rehearse a publish, so that what would fail one fails now."""
        tables = _rehearsal()
        with self.database.writing() as connection, connection.begin_nested() as rehearsal:
            self._add(connection, "(rehearsal)", tables, describe(tables), promote=True)
            self._verify(connection, resolve(self._list(connection), "(rehearsal)"))
            rehearsal.rollback()

    def publish(self, name: str, tables: Tables, *, promote: bool = False) -> Published:
        """Add a version in one transaction. A name's first version goes live by itself."""
        check_name(name)
        manifest = describe(tables)
        with self.database.writing() as connection:
            return self._add(connection, name, tables, manifest, promote)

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
            advice = "Run `connote models rollback`, train again, or restore the store from a backup."
            yield _contents(connection, version, advice)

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

    def keep(self, model: str, kept: bool = True) -> Version:
        """Mark `name@version`, or a name's live version, so that pruning spares it."""
        with self._changing() as (connection, versions):
            chosen = resolve(versions, model)
            connection.execute(_versions.update().where(_versions.c.uid == chosen.uid).values(kept=kept))
        return replace(chosen, kept=kept)

    def prune(
        self,
        name: str | None = None,
        *,
        keep: int = 3,
        dry_run: bool = False,
        among: Collection[Version] | None = None,
    ) -> list[Version]:
        """Remove old versions of one name or all, and return them.

        A name keeps its live version, the marked ones, and `keep` others: the one a rollback needs, and
        then the newest. `among` is the list from a dry run, so that nothing goes that was not shown.
        """
        if keep < 0:
            raise InputError(f"keep must be 0 or more; it is {keep}.", param="keep")
        if name:
            check_name(name)
        if dry_run:
            return _prunable(self.versions(), name, keep)
        with self._changing() as (connection, versions):
            allowed = {each.uid for each in (versions if among is None else among)}
            removed = [each for each in _prunable(versions, name, keep) if each.uid in allowed]
            connection.execute(_versions.delete().where(_versions.c.uid.in_([each.uid for each in removed])))
        return removed

    def _add(
        self, connection: sa.Connection, name: str, tables: Tables, manifest: Manifest, promote: bool
    ) -> Published:
        self.database.check_holds_any_text(connection)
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
        version_id = connection.execute(row).inserted_primary_key[0]  # type: ignore[index]
        contents.write(connection, version_id, manifest, tables.arrays.values())
        live = promote or version == 1
        if live:
            _make_live(connection, name, version)
        return Published(f"{name}@{version}", live)

    def _verify(self, connection: sa.Connection, version: Version) -> None:
        found = _contents(connection, version, "It cannot go live: promote another version, or train again.")
        for place in range(len(found.manifest["arrays"]["name"])):
            deque(found.chunks(place), maxlen=0)

    @contextmanager
    def _changing(self) -> Iterator[tuple[sa.Connection, list[Version]]]:
        self.versions()  # A mistyped path must not become an empty store.
        with self.database.writing() as connection:
            yield connection, self._list(connection)

    def _go_live(self, connection: sa.Connection, version: Version) -> Version:
        version.check_format()
        self._verify(connection, version)
        _make_live(connection, version.name, version.version)
        return resolve(self._list(connection), version.model)

    def _list(self, connection: sa.Connection) -> list[Version]:
        live = (_versions.c.version == _models.c.live_version).label("live")
        query = sa.select(*_columns(connection), live).join_from(_versions, _models).order_by(_versions.c.id)
        versions = [_version(row) for row in connection.execute(query).mappings()]
        if not versions:
            raise self.database.empty()
        return versions


def _columns(connection: sa.Connection) -> list[sa.ColumnElement[Any]]:
    """Readers never migrate, and a store of the first schema has no marks."""
    if connection.info["revision"] == "0001":
        return [*(column for column in _versions.c if column.name != "kept"), sa.false().label("kept")]
    return list(_versions.c)


def _contents(connection: sa.Connection, version: Version, advice: str) -> contents.Contents:
    query = sa.select(*_columns(connection)).where(_versions.c.uid == version.uid)
    row = connection.execute(query).mappings().first()
    if row is None:
        raise UnknownModel(f"{version.model} is no longer in the store.", param="model")
    return contents.Contents(connection, row, advice)


def _prunable(versions: list[Version], name: str | None, keep: int) -> list[Version]:
    removed = []
    for each in [resolve(versions, name).name] if name else {version.name for version in versions}:
        fallback = formerly_live(versions, each)[:1]
        others = [v for v in reversed(versions) if v.name == each and not (v.live or v in fallback)]
        removed += [version for version in fallback + others if not version.kept][keep:]
    return [version for version in versions if version in removed]


def _rehearsal() -> Tables:
    """A row for every table, with the text and the numbers that a database could spoil."""
    return Tables(
        method="joint",
        settings={},
        metrics={},
        taxonomy=Taxonomy([Domain((), None, 1)], {("好",): 0}),
        words=["é好🙂"],
        counts=np.ones(1, np.int64),
        p_common=np.array([1 / 3], np.float32),
        arrays={"bytes": np.arange(256, dtype=np.uint8)},
    )


def _version(row: sa.RowMapping) -> Version:
    created = row["created"]
    created = created.astimezone(UTC) if created.tzinfo else created  # SQLite drops the zone.
    values = {**row, "created": f"{created:%Y-%m-%dT%H:%M:%SZ}", "fingerprint": fingerprint(row["checksum"])}
    return Version(**{field.name: values[field.name] for field in fields(Version)})


def _next_version(connection: sa.Connection, name: str) -> int:
    named = _models.c.name == name
    last = connection.scalar(sa.select(_models.c.last_version).where(named))  # Writers take turns.
    if last is None:
        connection.execute(_models.insert().values(name=name, last_version=1, live_version=1))
        return 1
    connection.execute(_models.update().where(named).values(last_version=last + 1))
    return last + 1


def _make_live(connection: sa.Connection, name: str, version: int) -> None:
    named = _versions.c.name == name
    latest = connection.scalar(sa.select(sa.func.max(_versions.c.promotion)).where(named)) or 0
    connection.execute(
        _versions.update().where(named, _versions.c.version == version).values(promotion=latest + 1)
    )
    connection.execute(_models.update().where(_models.c.name == name).values(live_version=version))
