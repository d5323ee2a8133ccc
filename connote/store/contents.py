"""Moves a version's manifest and arrays into rows, and out again under their checksums."""

import hashlib
import math
from collections.abc import Iterable, Iterator

import numpy as np
import sqlalchemy as sa

from connote.arrays import Array
from connote.store import schema
from connote.store.errors import DamagedVersion
from connote.store.manifest import Manifest, checksum, chunks_of, items_a_chunk
from connote.store.packing import packed, unpacked

# Each is keyed by the version and a place, in its first two columns.
_PARTS = (schema.domains, schema.merged_categories, schema.words, schema.arrays)


def write(connection: sa.Connection, version_id: int, manifest: Manifest, arrays: Iterable[Array]) -> None:
    for table in _PARTS:
        names = table.columns.keys()
        values = zip(*(manifest[table.name][name] for name in names[2:]), strict=True)
        rows = [dict(zip(names, (version_id, place, *row), strict=True)) for place, row in enumerate(values)]
        if rows:
            connection.execute(table.insert(), rows)
    for array_place, array in enumerate(arrays):
        for place, raw in enumerate(chunks_of(array)):
            data = packed(raw, array.itemsize)
            row = {"version_id": version_id, "array_place": array_place, "place": place, "data": data}
            connection.execute(schema.chunks.insert(), row)


class Contents:
    """One version, inside a transaction. `advice` says what to do if it is damaged."""

    def __init__(self, connection: sa.Connection, version: sa.RowMapping, advice: str) -> None:
        self._connection, self._version, self._advice = connection, version, advice
        self.manifest: Manifest = {key: version[key] for key in ("method", "settings", "metrics")}
        try:
            self.manifest |= {str(table.name): self._columns(table) for table in _PARTS}
            whole = checksum(self.manifest) == version["checksum"]
        except (ValueError, TypeError):  # A cell is not the JSON or text that was written.
            whole = False
        if not whole:
            raise self._damaged("catalogue")

    def chunks(self, array_place: int) -> Iterator[bytes]:
        """Yield an array's bytes. They can be trusted only once the iteration has ended."""
        chunks, digest = schema.chunks.c, hashlib.sha256()
        arrays = self.manifest["arrays"]
        itemsize = np.dtype(arrays["dtype"][array_place]).itemsize
        left = itemsize * math.prod(arrays["shape"][array_place])
        query = (
            sa.select(sa.cast(chunks.data, sa.LargeBinary))
            .where(chunks.version_id == self._version["id"], chunks.array_place == array_place)
            .order_by(chunks.place)
        )
        with self._connection.execute(query.execution_options(yield_per=1)) as rows:
            for (stored,) in rows:
                data = unpacked(stored, itemsize, min(left, items_a_chunk(itemsize) * itemsize))
                left -= len(data)
                digest.update(data)
                yield data
        if digest.hexdigest() != arrays["checksum"][array_place]:
            raise self._damaged(f"array {arrays['name'][array_place]}")

    def _columns(self, table: sa.Table) -> dict[str, list[object]]:
        version_id, place, *columns = table.columns
        query = sa.select(*columns).where(version_id == self._version["id"]).order_by(place)
        rows = self._connection.execute(query).all()
        return {str(column.name): [row[index] for row in rows] for index, column in enumerate(columns)}

    def _damaged(self, part: str) -> DamagedVersion:
        return DamagedVersion(
            f"{self._version['name']}@{self._version['version']} is damaged: its {part} fails its checksum. "
            + self._advice,
            param="model",
        )
