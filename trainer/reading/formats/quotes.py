"""Makes sure that a stray quote does not swallow rows.

CSV parsers merge a review that opens a quote with every row up to one that ends in `12"`, and say
nothing. So each block is checked first. Runs of plain rows pass untouched; any other row is
read in each way that people quote until it fits the columns, and is written back as strict CSV.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from trainer.reading.chunks import Wanted
from trainer.reading.ratings import looks_like_rating

DAMAGED = "\uffff"  # Starts the first cell of a row that fits no reading. Not a character of any text.
_LONGEST_QUOTE = 16 << 20
_LINE = re.compile(rb"([^\r\n]*+)(?:\r\n|\n|\r)")
_FENCE = re.compile(rb"\s*```\s*")


class _QuoteStillOpen(Exception):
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
                raise _QuoteStillOpen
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


class Mender:
    """Rewrites blocks of lines so that every row is strict CSV with the header's number of cells."""

    def __init__(self, dialect: Dialect, names: Sequence[str], wanted: Wanted) -> None:
        self._dialect = dialect
        self._width = len(names)
        self._needed = max((index + 1 for index, name in enumerate(names) if wanted.known(name)), default=1)
        self._rating = next((index for index, name in enumerate(names) if wanted.is_rating(name)), None)
        self._text_is_last = wanted.essential(names[-1])
        self._strays = 0
        plain = rb"(?! *Q)[^D\r\n]*+"
        row = rb"(?:CELL)(?:D(?:CELL)){%d}(?:\r\n|\n|\r)" % (self._width - 1)
        one_line = row.replace(b"CELL", rb"Q[^Q\r\n]*+(?:QQ[^Q\r\n]*+)*+Q|" + plain)
        self._plain_rows = dialect.compile(rb"(?:%b)*+" % one_line)
        self._strict_row = dialect.compile(row.replace(b"CELL", rb"Q[^Q]*+(?:QQ[^Q]*+)*+Q|" + plain))

    def mend(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        rest = b""
        for block in chain(blocks, [None]):
            data = rest + (block or b"")
            pieces, position = [], 0
            try:
                while position < len(data):
                    end = self._plain_rows.match(data, position).end()  # type: ignore[union-attr]
                    pieces.append(data[position:end])
                    if (position := end) < len(data):
                        final = block is None or len(data) - position > _LONGEST_QUOTE
                        row, position = self._mend_row(data, position, final)
                        pieces.append(row)
            except _QuoteStillOpen:
                pass
            rest = data[position:]
            if position:
                yield b"".join(pieces)

    def take_notes(self) -> list[str]:
        strays, self._strays = self._strays, 0
        return ["a quote that would have swallowed other rows was read as text"] if strays else []

    def _mend_row(self, data: bytes, start: int, final: bool) -> tuple[bytes, int]:
        dialect = self._dialect
        if (strict := self._strict_row.match(data, start)) and not self._holds_rows(strict[0]):
            return strict[0], strict.end()
        self._strays += bool(strict)

        line = _LINE.match(data, start)
        assert line, "every block ends with a line end"
        readings = []
        for reading in range(len(dialect.readings)):
            cells, end = dialect.split(reading, data, start, final)
            if cells and (end == line.end() or not self._holds_rows(data[start:end])):
                if len(cells) == self._width:
                    return dialect.join(cells), end
                readings.append((cells, end))
        readings.append((line[1].split(dialect.delimiter), line.end()))
        if len(readings[-1][0]) == self._width and (dialect.delimiter == b"\t" or self._is_row(line[1])):
            return dialect.join(readings[-1][0]), line.end()

        blanks = [b""] * self._width
        for cells, end in readings[:1]:
            # Empty cells may be added at the end, and columns that nobody reads may be left out.
            if len(cells) >= self._needed and not b"".join(cells[self._width :]).strip():
                return dialect.join((cells + blanks)[: self._width]), end
            if not b"".join(cells).strip() or _FENCE.fullmatch(line[1]):
                return dialect.join(blanks), end
        return dialect.join([DAMAGED.encode() + line[1], *blanks[1:]]), line.end()

    def _holds_rows(self, record: bytes) -> bool:
        """Whether the lines of what parses as one row are really rows of their own."""
        first, *others = record.splitlines()
        if not self._is_row(first):
            return False
        others = [line for line in others if line.strip()]
        rows = sum(map(self._is_row, others))
        # In `5,"Fine at first.` followed by `2,000 miles on, it broke"`, one comma proves nothing.
        weak = self._text_is_last and self._dialect.delimiter != b"\t" and rows * (self._width - 1) < 2
        return rows > 0 and 2 * rows >= len(others) and not weak

    def _is_row(self, line: bytes) -> bool:
        cells = line.split(self._dialect.delimiter)
        if len(cells) != self._width or self._width == 1:
            return False
        if self._rating is not None:
            return looks_like_rating(cells[self._rating].decode())
        # In prose a space follows the comma.
        return not any(cell.startswith(b" ") or not cell for cell in cells[1:])
