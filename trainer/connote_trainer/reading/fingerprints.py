"""Says when two rows are the same review, or are by one person, or about one product."""

import string
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from connote_trainer.reading.grids import as_mask
from connote_trainer.reading.ratings import MISSING

# Below about eight words, different people write the same thing.
STOCK_PHRASE_BYTES = 40
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_SPACES = string.whitespace.encode() + b"\0"
_NOBODY = pa.array([*MISSING, "anonymous", "guest", "unknown", "customer", "amazon customer"])


def fingerprint(text: pa.Array, users: pa.Array) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """Hash each text, whatever its case and spacing; a stock phrase together with its author.

    Also return which rows are stock phrases with no known author. Those are never repeats.
    """
    keys = [_key(raw) for raw in text.cast(pa.large_binary()).to_pylist()]
    anonymous = np.fromiter(map(len, keys), np.int64, len(keys)) < STOCK_PHRASE_BYTES
    short = np.flatnonzero(anonymous)
    for row, user in zip(short.tolist(), users.take(short).to_pylist(), strict=True):
        if user:
            keys[row] += b" " + user.encode()
            anonymous[row] = False
    return np.fromiter(map(xxh3_64_intdigest, keys), np.uint64, len(keys)), anonymous


def clean_ids(column: pa.Array) -> pa.Array:
    """Ids are text, so `0123` is not `123`. But `123.0` is: pandas writes ids so once one is missing."""
    ids = pc.replace_substring_regex(pc.utf8_trim_whitespace(column), r"^(\d+)\.0$", r"\1")
    return pc.if_else(pc.is_in(pc.utf8_lower(ids), _NOBODY), "", ids)


def hash_ids(ids: pa.Array) -> NDArray[np.uint64]:
    """0 stands for an empty id."""
    known, hashes = as_mask(pc.not_equal(ids, "")), np.zeros(len(ids), np.uint64)
    raw = ids.filter(known).cast(pa.large_binary()).to_pylist()
    hashes[known] = np.fromiter(map(xxh3_64_intdigest, raw), np.uint64, len(raw))
    return hashes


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
