"""A whole version as one file: an uncompressed zip of its JSON manifest and its `.npy` arrays."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from connote.arrays import Array
from connote.errors import InputError
from connote.export.files import Location, Summary, new_file
from connote.export.soundness import check_manifest, check_tables
from connote.model import Model
from connote.store import DEFAULT_NAME, FORMAT, NewerFormat
from connote.store.manifest import assemble, checksum, describe
from connote.tables import Tables

_HEADER = "connote.json"


@dataclass(frozen=True)
class Bundle:
    model: str
    """The `name@version` that it had in the store that it came from."""
    tables: Tables

    @property
    def name(self) -> str:
        """What a store would call it."""
        name, published, _ = self.model.partition("@")
        return name if published else DEFAULT_NAME


def write_bundle(model: Model, path: Location, *, overwrite: bool = False) -> Summary:
    manifest = describe(model.tables)
    header = {"format": FORMAT, "model": model.name, "checksum": checksum(manifest), "manifest": manifest}
    # Members carry no date, so a version always gives the same bytes.
    with new_file(path, overwrite=overwrite) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), orjson.dumps(header))
        for place, array in enumerate(model.tables.arrays.values()):
            with archive.open(f"{place}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    return {"model": model.name, "bytes": Path(path).stat().st_size}


def read_bundle(path: Location) -> Bundle:
    """Read and check a file from anywhere. No name in it becomes a path, and nothing in it is run."""
    name = os.fspath(path)
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (only a failure to open is explained this way)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            return _read(archive, name, os.fstat(file.fileno()).st_size)
    except NewerFormat:
        raise
    except Exception as error:  # Damage shows as almost any error of the zip, JSON and array readers.
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise InputError(
            f"{name} is damaged, or was not made by `connote export model` or `Model.save` ({cause}). "
            "Copy or export it again."
        ) from None


def _read(archive: zipfile.ZipFile, name: str, size: int) -> Bundle:
    if sum(member.file_size for member in archive.infolist()) > size:
        raise ValueError("it unpacks to more than its own size")
    header: dict[str, Any] = orjson.loads(archive.read(_HEADER))
    if header["format"] > FORMAT:
        raise NewerFormat(
            f"{name} was made by a newer release (format {header['format']}; "
            f"this one reads up to {FORMAT}). Upgrade Connote."
        )
    manifest = header["manifest"]
    check_manifest(manifest)
    arrays = {key: _array(archive, place) for place, key in enumerate(manifest["arrays"]["name"])}
    tables = assemble(manifest, arrays)
    if not checksum(manifest) == checksum(describe(tables)) == header["checksum"]:
        raise ValueError("its checksum does not match")
    check_tables(tables)
    return Bundle(str(header["model"]), tables)


def _array(archive: zipfile.ZipFile, place: int) -> Array:
    with archive.open(f"{place}.npy") as member:
        return np.lib.format.read_array(member, allow_pickle=False)
