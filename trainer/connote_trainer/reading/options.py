"""What a user may say about their files, and the limits on what is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from connote.errors import InputError
from connote.options import About, check_options
from connote_trainer.reading.scales import parse_scales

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

    text: Annotated[
        str | Sequence[str] | None, _column("Column of review text; or several, which are joined.")
    ] = None
    rating: Annotated[str | None, _column("Column of stars or other ratings.")] = None
    label: Annotated[str | None, _column("Column of labels, such as positive and negative.")] = None
    domain: Annotated[
        Sequence[str], _column("Column of category paths; or several, one for each level.")
    ] = ()
    scale: Annotated[
        str | Sequence[str | float] | Mapping[str, Any] | None,
        About(
            "The ratings' scale, if not 1-5; or its words, worst first, as in Poor,Fair,Good. "
            "A further one, such as old.csv=1-5, is for that file or category.",
            metavar="LOW-HIGH",
        ),
    ] = None
    catalog: Annotated[
        str | Path | None, About("Product catalogue that holds the categories.", metavar="FILE")
    ] = None
    key: Annotated[str | None, About("Column that joins reviews to the catalogue.", metavar="COL[=COL]")] = (
        None
    )
    separator: Annotated[str, About("What splits a category path.")] = ">"
    depth: Annotated[int | None, About("Keep only the top N levels of a category.", least=1, metavar="N")] = (
        None
    )
    user: Annotated[str | None, _column("Column that identifies the reviewer.")] = None
    unrated: Annotated[str | None, About("A value that means no rating, such as 0.", metavar="VALUE")] = None
    labels: Annotated[bool, About("Whether to read ratings and labels.")] = True
    header: Annotated[bool, About("Whether there is a header. Without one, columns go by number.")] = True
    encoding: Annotated[str | None, About("Text encoding, if the one detected is wrong.", metavar="NAME")] = (
        None
    )
    product: Annotated[str | None, _column("Column that identifies what is reviewed.")] = None
    date: Annotated[str | None, _column("Column that says when a review was written.")] = None
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, About("What 03/04/2026 means, where its file does not show.")
    ] = None
    tags: Annotated[bool, About("The category column is a list of tags, in no order.")] = False
    sheet: Annotated[str | None, About("Read only this sheet of a workbook.", metavar="NAME")] = None
    whole_names: Annotated[bool, About("Keep files such as store_1 and store_2 as two categories.")] = False

    def __post_init__(self) -> None:
        # Callers may give these as a person would write them.
        object.__setattr__(
            self, "domain", (self.domain,) if isinstance(self.domain, str) else tuple(self.domain)
        )
        parse_scales(self.scale)
        check_options(ReadOptions, vars(self))
        if self.rating and self.label:
            raise InputError("Give --rating or --label, not both: each review has one sentiment.")
        if self.key and not self.catalog:
            raise InputError("--key names the column that joins a catalogue: add --catalog FILE.")
        if not self.separator:
            raise InputError("--separator cannot be empty.")
        if self.encoding:
            try:
                "a".encode(self.encoding)
            except (LookupError, UnicodeError):
                raise InputError(f"Unknown --encoding {self.encoding!r}; try utf-8 or cp1252.") from None

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.text,) if isinstance(self.text, str) else tuple(self.text or ())
