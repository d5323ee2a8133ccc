"""What a user may say about their files, and the limits on what is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from connote.errors import InputError
from connote.options import About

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


def _column(help: str) -> About:
    return About(help, metavar="COL")


@dataclass(frozen=True)
class ReadOptions:
    """Columns left out are found by their usual names."""

    text: Annotated[str | None, _column("Column of review text.")] = None
    rating: Annotated[str | None, _column("Column of stars or other ratings.")] = None
    label: Annotated[str | None, _column("Column of labels, such as positive and negative.")] = None
    domain: Annotated[
        Sequence[str], _column("Column of category paths; or several, one for each level.")
    ] = ()
    scale: Annotated[
        tuple[float, float] | None, About("The ratings' scale, if not 1-5.", metavar="LOW-HIGH")
    ] = None
    catalog: Annotated[
        str | Path | None, About("Product catalogue that holds the categories.", metavar="FILE")
    ] = None
    key: Annotated[str | None, About("Column that joins reviews to the catalogue.", metavar="COL[=COL]")] = (
        None
    )
    separator: Annotated[str, About("What splits a category path.")] = ">"
    depth: Annotated[int | None, About("Keep only the top N levels of each category.", metavar="N")] = None
    user: Annotated[str | None, _column("Column that identifies the reviewer.")] = None
    unrated: Annotated[str | None, About("A value that means no rating, such as 0.", metavar="VALUE")] = None
    labels: Annotated[bool, About("Whether to read ratings and labels.")] = True
    header: Annotated[bool, About("Whether there is a header. Without one, columns go by number.")] = True
    encoding: Annotated[str | None, About("Text encoding, if the one detected is wrong.", metavar="NAME")] = (
        None
    )
    product: Annotated[str | None, _column("Column that identifies what is reviewed.")] = None

    def __post_init__(self) -> None:
        # Callers may give these as a person would write them.
        object.__setattr__(
            self, "domain", (self.domain,) if isinstance(self.domain, str) else tuple(self.domain)
        )
        if isinstance(self.scale, str):
            object.__setattr__(self, "scale", parse_scale(self.scale))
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
