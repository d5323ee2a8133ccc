"""Makes sure that a stray quote does not swallow rows.

CSV parsers merge a review that opens a quote with every row up to one that ends in `12"`, and say
nothing. So each block is checked first. Runs of plain rows pass untouched; any other row is
read in each way that people quote until it fits the columns, and is written back as strict CSV.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import chain

from connote_trainer.reading.formats.dialect import Dialect, QuoteStillOpen
from connote_trainer.reading.grids import Wanted
from connote_trainer.reading.ratings import Kind, parse_mark

MARK = "\uffff"  # Starts the first cell of each row that has a remark. Unicode keeps it out of text.
_LONGEST_QUOTE = 16 << 20
LINE = re.compile(rb"(?!\Z)([^\r\n]*+)(?:\r\n|\n|\r|\Z)")
_NOTHING = re.compile(rb"(?:\s|```|\x1a|\0)*")


class Remark(Enum):
    DAMAGED = "damaged row"
    STRAY_QUOTE = "a quote that would have swallowed other rows was read as text"
    DOUBTFUL_QUOTE = "a quoted review holds lines that look like rows; check for a stray quote"


Mended = tuple[list[bytes], int, Remark | None]  # The cells, and where the row ends.


class Mender:
    """Rewrites blocks of lines so that every row is strict CSV with the header's number of cells."""

    def __init__(self, dialect: Dialect, names: Sequence[str], wanted: Wanted) -> None:
        self._dialect = dialect
        self._tabs = dialect.delimiter == b"\t"
        self._width = len(names)
        self._needed = max((index + 1 for index, name in enumerate(names) if wanted.heading(name)), default=1)
        self._rating = next((index for index, name in enumerate(names) if wanted.is_rating(name)), None)
        self._text = next((index for index, name in enumerate(names) if wanted.essential(name)), None)
        plain = rb"(?! *Q)[^D\r\n]*+"
        row = rb"(?:CELL)(?:D(?:CELL)){%d}(?:\r\n|\n|\r)" % (self._width - 1)
        one_line = row.replace(b"CELL", rb"Q[^Q\r\n]*+(?:QQ[^Q\r\n]*+)*+Q|" + plain)
        self._plain_rows = dialect.compile(rb"(?:%b)*+" % one_line)
        self._strict_row = dialect.compile(row.replace(b"CELL", rb"Q[^Q]*+(?:QQ[^Q]*+)*+Q|" + plain))

    def mend(self, blocks: Iterable[bytes]) -> Iterator[tuple[bytes, list[Remark]]]:
        rest = b""
        for block in chain(blocks, [None]):
            data = rest + (block or b"").replace(MARK.encode(), b"")
            pieces, remarks, position, cells_written = [], [], 0, 0
            while position < len(data):
                end = self._plain_rows.match(data, position).end()  # type: ignore[union-attr]
                if end == position:
                    strict = self._strict_row.match(data, position)
                    end = strict.end() if strict and not self._rows_inside(strict[0]) else position
                if end > position:
                    pieces.append(data[position:end])
                    position = end
                    continue
                try:
                    final = block is None or len(data) - position > _LONGEST_QUOTE
                    cells, position, remark = self._mend_row(data, position, final)
                except QuoteStillOpen:
                    break
                if remark:
                    remarks.append(remark)
                    cells[0] = MARK.encode() + cells[0]
                pieces.append(self._dialect.join((cells + [b""] * self._width)[: self._width]))
                cells_written += self._width
                if cells_written > 100_000:  # Short rows are padded, which in a wide table is most of them.
                    yield b"".join(pieces), remarks
                    pieces, remarks, cells_written = [], [], 0
            rest = data[position:]
            if pieces:
                yield b"".join(pieces), remarks

    def _mend_row(self, data: bytes, start: int, final: bool) -> Mended:
        line = LINE.match(data, start)
        assert line, "every block ends with a line end"
        if _NOTHING.fullmatch(line[1].replace(self._dialect.delimiter, b"")):
            return [], line.end(), None
        remark = misfit = None
        for reading in range(len(self._dialect.readings)):
            cells, end = self._dialect.split(reading, data, start, final)
            inside = self._rows_inside(data[start:end]) if cells else None
            if inside is Remark.STRAY_QUOTE:
                remark = inside
            elif len(cells) == self._width:
                return cells, end, remark or inside
            elif cells:
                misfit = misfit or (cells, end)

        unquoted = line[1].split(self._dialect.delimiter)
        if len(unquoted) == self._width and (self._tabs or self._is_row(line[1])):
            return unquoted, line.end(), remark
        if misfit and self._fits_anyway(misfit[0]):
            return *misfit, None
        return [line[1]], line.end(), Remark.DAMAGED

    def _fits_anyway(self, cells: list[bytes]) -> bool:
        """Empty cells may be added at the end of a row, and columns that nobody reads may be left out."""
        spare = b"".join(cells[self._width :]).strip()
        return self._is_rated(cells) is not False and len(cells) >= self._needed and not spare

    def _rows_inside(self, record: bytes) -> Remark | None:
        """Whether the lines of what parses as one row are really rows of their own."""
        first, *others = record.splitlines()
        others = [line for line in others if line.strip()]
        rows = sum(map(self._is_row, others))
        if not rows or (rows < 3 and not self._is_row(first)):
            return None
        delimiters = rows * (self._width - 1)
        if self._rating is None and not self._tabs:  # Chinese puts no space after a comma either.
            sure = delimiters >= 12 and rows == len(others)
        elif record.count(self._dialect.quote) > 2:
            # A program that quotes properly writes such rows too, so it takes more to overrule it.
            sure = delimiters >= 12 or all(map(self._is_unquoted_row, [first, *others]))
        else:
            # One comma proves little in `5,"Fine at first.` followed by `2,000 miles on, it broke"`.
            sure = self._tabs or delimiters >= 2 or self._text == 0
        return Remark.STRAY_QUOTE if sure and 2 * rows >= len(others) else Remark.DOUBTFUL_QUOTE

    def _is_unquoted_row(self, line: bytes) -> bool:
        cells = line.split(self._dialect.delimiter)
        others = (cell for index, cell in enumerate(cells) if index != self._text)
        return self._is_row(line) and all(
            self._dialect.quote not in cell and not cell.isspace() for cell in others
        )

    def _is_row(self, line: bytes) -> bool:
        cells = line.split(self._dialect.delimiter)
        if len(cells) != self._width or self._width == 1:
            return False
        if (rated := self._is_rated(cells)) is not None:
            return rated
        # In prose a space follows the comma, and a line may end with one.
        return (self._tabs and self._width > 2) or (
            bool(b"".join(cells[1:])) and not any(cell.startswith(b" ") for cell in cells[1:])
        )

    def _is_rated(self, cells: list[bytes]) -> bool | None:
        """Whether a rating stands where it should; None if there is nothing there to judge by."""
        if self._rating is None or self._rating >= len(cells):
            return None
        cell = cells[self._rating]
        kind = parse_mark(cell.decode()).kind if len(cell) < 40 else Kind.UNREADABLE
        return None if kind == Kind.NONE else kind != Kind.UNREADABLE
