"""Splits one row of delimited text into cells, in each of the ways that people escape a quote.

In the patterns here, `Q` stands for the quote and `D` for the delimiter.
"""

import re
from collections.abc import Iterable


class QuoteStillOpen(Exception):
    """The row goes on in the next block."""


class Dialect:
    def __init__(self, delimiter: bytes, quote: bytes) -> None:
        self.delimiter, self.quote = delimiter, quote
        quoted_bodies = (
            rb"[^Q]*+(?:QQ[^Q]*+)*+",  # The standard: a quote inside is doubled.
            rb"[^Q\\]*+(?:\\[\s\S][^Q\\]*+)*+",  # Database exports: it follows a backslash.
            rb"[^\r\n]*?",  # Typed by hand: it is left as it is.
        )
        ending = rb"(D|\r\n|\n|\r|\Z)"
        self.readings = [
            self.compile(rb"(?: *Q(%b)(?:Q *|\Z)|([^D\r\n]*+))%b" % (b, ending)) for b in quoted_bodies
        ]

    def compile(self, pattern: bytes) -> re.Pattern[bytes]:
        return re.compile(pattern.replace(b"Q", self.quote).replace(b"D", re.escape(self.delimiter)))

    def split(self, reading: int, data: bytes, position: int, final: bool = True) -> tuple[list[bytes], int]:
        """The cells of the row at `position`, and where it ends. No cells if a quote never closes."""
        escaped_quote = b"\\" + self.quote if reading == 1 else self.quote * 2
        cells = []
        while match := self.readings[reading].match(data, position):
            quoted, plain, ending = match.groups()
            if not ending and not final:
                raise QuoteStillOpen
            if not ending:
                break
            cells.append(plain if quoted is None else quoted.replace(escaped_quote, self.quote))
            position = match.end()
            if ending != self.delimiter:
                return cells, position
        return [], position

    def first_row(self, data: bytes, position: int) -> tuple[list[bytes], int]:
        cells, end = self.split(0, data, position)
        return (cells, end) if cells else self.split(2, data, position)

    def join(self, cells: Iterable[bytes]) -> bytes:
        quote = self.quote
        return self.delimiter.join(quote + cell.replace(quote, quote * 2) + quote for cell in cells) + b"\n"
