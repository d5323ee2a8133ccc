"""Says when two rows are the same review."""

import string
import unicodedata

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

# Below about eight words, different people write the same thing.
STOCK_PHRASE_BYTES = 40
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_SPACES = string.whitespace.encode() + b"\0"


def fingerprint(text: pa.Array, users: pa.Array | None) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """Hash each text, whatever its case and spacing; a stock phrase together with its author.

    Also return which rows are stock phrases with no known author. Those are never repeats.
    """
    keys = [_key(raw) for raw in text.cast(pa.large_binary()).to_pylist()]
    anonymous = np.fromiter(map(len, keys), np.int64, len(keys)) < STOCK_PHRASE_BYTES
    if users is not None:
        short = np.flatnonzero(anonymous)
        for row, user in zip(short.tolist(), users.take(short).to_pylist(), strict=True):
            if user.strip().lower() not in (
                "",
                "anonymous",
                "guest",
                "unknown",
                "customer",
                "amazon customer",
            ):
                keys[row] += b" " + user.strip().encode()
                anonymous[row] = False
    return np.fromiter(map(xxh3_64_intdigest, keys), np.uint64, len(keys)), anonymous


def tell_apart(fingerprints: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Give each of a sorted run of equal fingerprints one of its own, spread over the whole range."""
    occurrence = np.arange(len(fingerprints)) - np.searchsorted(fingerprints, fingerprints)
    mixed = fingerprints + occurrence.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def _key(raw: bytes) -> bytes:
    if not raw.isascii():
        raw = unicodedata.normalize("NFKC", raw.decode()).lower().replace("’", "'").encode()
    return raw.translate(_LOWER, _SPACES)
