"""A version as plain JSON: all of its tables but the bytes of its arrays."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import orjson

from connote.arrays import Array
from connote.store.database import to_json
from connote.tables import Tables
from connote.taxonomy import Domain, Taxonomy

Manifest = dict[str, Any]

_CHUNK_BYTES = 4 << 20


def describe(tables: Tables) -> Manifest:
    """Each part that becomes a SQL table is a mapping from its column names to lists."""
    tree, arrays = tables.taxonomy, tables.arrays
    unknown = [None] * len(tables.words)
    manifest = {
        "method": tables.method,
        "settings": dict(tables.settings),
        "metrics": dict(tables.metrics),
        "domains": {
            "parent": [domain.parent for domain in tree.domains],
            "path": [domain.path for domain in tree.domains],
            "reviews": [domain.reviews for domain in tree.domains],
        },
        "merged_categories": {"path": list(tree.merged), "node": list(tree.merged.values())},
        "words": {
            "word": list(tables.words),
            "count": tables.counts.astype(np.int64).tolist(),
            "p_common": unknown if tables.p_common is None else tables.p_common.astype(np.float32).tolist(),
        },
        "arrays": {
            "name": list(arrays),
            "dtype": [array.dtype.str for array in arrays.values()],
            "shape": [array.shape for array in arrays.values()],
            "checksum": [_digest(array) for array in arrays.values()],
        },
    }
    return orjson.loads(to_json(manifest))


def assemble(manifest: Manifest, arrays: Mapping[str, Array]) -> Tables:
    domains, merged, words = manifest["domains"], manifest["merged_categories"], manifest["words"]
    taxonomy = Taxonomy(
        list(map(Domain, map(tuple, domains["path"]), domains["parent"], domains["reviews"])),
        dict(zip(map(tuple, merged["path"]), merged["node"], strict=True)),
    )
    return Tables(
        method=manifest["method"],
        settings=manifest["settings"],
        metrics=manifest["metrics"],
        taxonomy=taxonomy,
        words=words["word"],
        counts=np.array(words["count"], np.int64),
        p_common=None if None in words["p_common"] else np.array(words["p_common"], np.float32),
        arrays=arrays,
    )


def checksum(manifest: Manifest) -> str:
    """Covers the arrays too, through their own checksums."""
    # The standard library's spelling of numbers will not change, as a stored checksum requires.
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()


def fingerprint(checksum: str) -> str:
    return checksum[:16]


def items_a_chunk(itemsize: int) -> int:
    """Stored versions depend on it: it must never change."""
    return max(1, _CHUNK_BYTES // itemsize)


def chunks_of(array: Array) -> Iterator[bytes]:
    """An array's bytes in C order, without a copy of the whole."""
    flat = array.reshape(-1) if array.flags.c_contiguous else array.flat
    step = items_a_chunk(array.itemsize)
    for start in range(0, array.size, step):
        yield flat[start : start + step].tobytes()


def _digest(array: Array) -> str:
    if array.dtype.kind not in "biufS":
        raise TypeError(f"Only arrays of numbers or bytes can be stored, not {array.dtype}.")
    digest = hashlib.sha256()
    for chunk in chunks_of(array):
        digest.update(chunk)
    return digest.hexdigest()
