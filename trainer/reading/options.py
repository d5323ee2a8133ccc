"""What a user may say about their files, and the limits on what is read."""

import re
from dataclasses import dataclass
from pathlib import Path

from connote.errors import InputError

MAX_REVIEW_BYTES = 1_000_000
MAX_LINE_BYTES = 8_000_000
MAX_COLUMNS = 16_384
MAX_LISTINGS = 200  # The categories of one review.
# Any file may unpack to the first size, and a larger one to so many times its own. Real reviews reach 10.
FREE_UNPACKED_BYTES, MAX_EXPANSION = 200_000_000, 100
MAX_DEPTH = 32
MAX_DOMAINS = 100_000
MAX_NAME_LENGTH = 300
NO_DATE = -(2**31)


@dataclass(frozen=True)
class ReadOptions:
    """Columns left out are found by their usual names."""

    text: str | None = None
    rating: str | None = None
    label: str | None = None
    domain: tuple[str, ...] = ()
    scale: tuple[float, float] | None = None
    catalog: str | Path | None = None
    key: str | None = None
    separator: str = ">"
    depth: int | None = None
    user: str | None = None
    unrated: str | None = None
    labels: bool = True
    header: bool = True
    encoding: str | None = None
    product: str | None = None

    def __post_init__(self) -> None:
        if self.rating and self.label:
            raise InputError("Give --rating or --label, not both: each review has one sentiment.")
        if self.key and not self.catalog:
            raise InputError("--key names the column that joins a catalogue: add --catalog FILE.")
        if self.scale and not self.scale[0] < self.scale[1]:
            raise InputError("--scale goes from the lowest rating to the highest, as in 1-10.")
        if not self.separator:
            raise InputError("--separator cannot be empty.")
        if self.depth is not None and self.depth < 1:
            raise InputError("--depth must be 1 or more.")
        if self.encoding:
            try:
                "a".encode(self.encoding)
            except (LookupError, UnicodeError):
                raise InputError(f"Unknown --encoding {self.encoding!r}; try utf-8 or cp1252.") from None


def parse_scale(text: str) -> tuple[float, float]:
    """Read `1-10`, `0.5-5` or `-2..2`."""
    number = r"\s*([-+]?\d+(?:\.\d+)?)\s*"
    if not (match := re.fullmatch(rf"{number}(?:-|–|\.\.|to|:){number}", text)):
        raise InputError(f"Cannot read --scale {text!r}: give the lowest and highest rating, as in 1-10.")
    return float(match[1]), float(match[2])
