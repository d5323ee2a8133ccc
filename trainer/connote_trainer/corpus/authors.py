"""Says who wrote each listing, as nearly as the data tells."""

from typing import Any

import numpy as np
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from connote.arrays import Array

_SHORT = 80
"""Characters. The reader gives the copies of any longer text one fingerprint."""


class Authors:
    """A listing's author is its review's user where that is known, and otherwise the review itself.

    The reader keeps equal short texts without a user apart, since many people write "Great!". Yet they may be
    one review with a row in each category. So the first of them in every category share an author, the
    second share another, and so on.
    """

    def __init__(self) -> None:
        self._authors: list[Array] = []
        self._is_short: list[Array] = []
        self._short_paths: list[Array] = []

    def add(self, batch: Any) -> None:
        fingerprints, paths = batch["fingerprint"].to_numpy(), batch["path"].to_numpy()
        # Fingerprints are sorted. One text has one author, even if several accounts posted it.
        first, stop = (fingerprints.searchsorted(fingerprints, side) for side in ("left", "right"))
        users = batch["user"].to_numpy()[first]
        authors = np.where(users != 0, users, fingerprints)
        is_short = (users == 0) & (stop - first == 1) & (pc.utf8_length(batch["text"]).to_numpy() < _SHORT)
        keys = ("".join(text.lower().split()).encode() for text in batch["text"].filter(is_short).to_pylist())
        authors[is_short] = np.fromiter(map(xxh3_64_intdigest, keys), np.uint64)
        self._authors.append(authors)
        self._is_short.append(is_short)
        self._short_paths.append(paths[is_short])

    def finish(self) -> Array:
        authors, paths = np.concatenate(self._authors), np.concatenate(self._short_paths)
        rows = np.flatnonzero(np.concatenate(self._is_short))
        keys = authors[rows] + paths.astype(np.uint64)
        order = np.argsort(keys, kind="stable")
        copy = np.arange(len(rows)) - keys[order].searchsorted(keys[order])
        authors[rows[order]] += copy.astype(np.uint64)
        return authors
