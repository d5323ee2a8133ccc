"""Compresses an array's chunks. A chunk that is shorter than its place in the array is a compressed one."""

from contextlib import suppress

import numpy as np
import zstandard


def packed(raw: bytes, itemsize: int) -> bytes:
    """The numbers' first bytes go together, then their second: signs and exponents repeat, digits do not."""
    planes = np.frombuffer(raw, np.uint8).reshape(-1, itemsize).T.tobytes()
    return min(raw, zstandard.compress(planes, 1), key=len)


def unpacked(data: bytes, itemsize: int, size: int) -> bytes:
    """What cannot be unpacked to `size` bytes is returned as it is, and then fails the array's checksum."""
    with suppress(zstandard.ZstdError):
        if len(data) < size == zstandard.frame_content_size(data):
            planes = np.frombuffer(zstandard.decompress(data), np.uint8).reshape(itemsize, -1)
            return np.stack(list(planes), axis=1).tobytes()
    return data
