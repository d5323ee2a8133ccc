"""The first pass: checks each row, accounts for those that cannot be used, and spills the rest."""

from bisect import bisect_right
from collections import Counter
from dataclasses import asdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote.errors import ConnoteError, InputError, LimitExceeded
from trainer.reading.categories import ROOT, Placings
from trainer.reading.chunks import is_blank
from trainer.reading.fingerprints import fingerprint
from trainer.reading.options import MAX_REVIEW_BYTES, ReadOptions
from trainer.reading.ratings import Kind, Ratings
from trainer.reading.report import FileReport, Report, Tally
from trainer.reading.spill import Spill
from trainer.reading.tables import Rows, located, position

SPILLED = pa.schema(
    {
        "fingerprint": pa.uint64(),
        "placing": pa.int32(),
        "kind": pa.int8(),
        "value": pa.float32(),
        "position": pa.int64(),  # Row numbers, counted on from one table to the next.
        "text": pa.large_string(),
    }
)
_TOTALS = r"(?i)^\s*(?:(?:grand |sub)?totals?|sum|average|mean)\s*:?\s*$"
Mask = NDArray[np.bool_]


class Intake:
    def __init__(self, options: ReadOptions, reviews: Spill, stock_phrases: Spill) -> None:
        self.report = Report()
        self.placings = Placings()
        self.ratings = Ratings(options)
        self.matches: Counter[bool] = Counter()
        self.unmatched_key = ""
        self._reviews, self._stock_phrases = reviews, stock_phrases
        self._tables: list[tuple[int, str, str]] = []  # Each table's first position, name and unit.
        self._next_position = 0
        self._faults: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, rows: Rows) -> None:
        self._account_for(rows)
        keep = self._usable(rows)
        self._note_oddities(rows, keep)
        if not keep.any():
            return
        text = rows.text if keep.all() else rows.text.filter(keep)
        users = rows.chunk.strings(rows.columns.user).filter(keep) if rows.columns.user else None
        kinds, values = self._marks(rows, keep)
        placings = self._placings(rows, keep)
        fingerprints, anonymous = fingerprint(text, users)
        positions = self._tables[-1][0] + rows.chunk.numbers[keep]
        self._next_position = int(positions[-1]) + 1
        batch = pa.record_batch([fingerprints, placings, kinds, values, positions, text], schema=SPILLED)
        if anonymous.any():
            self._stock_phrases.add(batch.filter(anonymous))
            batch = batch.filter(~anonymous)
        self._reviews.add(batch)

    def end_table(self) -> None:
        """Refuse a table that is mostly unreadable: it has been misunderstood, not just scuffed."""
        faults, self._faults = self._faults, Counter()
        examples, self._examples = self._examples, {}
        if 2 * faults["damaged"] > faults["rows"]:
            raise InputError(
                f"{examples['damaged']}: this and most other rows do not fit the columns. "
                "Text that holds the separator or a line break must be in double quotes."
            )
        if 2 * faults["unreadable"] > faults["marked"]:
            raise InputError(
                f"{examples['unreadable']} is not a rating on a scale or a label such as 'positive', nor is most "
                "of the column. Name another with --rating or --label, or pass --no-labels."
            )

    def describe(self, spilled_position: int) -> str:
        index = bisect_right(self._tables, spilled_position, key=lambda table: table[0]) - 1
        first, origin, unit = self._tables[index]
        return position(origin, unit, spilled_position - first)

    def _account_for(self, rows: Rows) -> None:
        files, count = self.report.files, len(rows.text)
        if not files or files[-1].name != rows.origin:
            self.end_table()
            files.append(FileReport(rows.origin, "", {}))
            self._tables.append((self._next_position, rows.origin, rows.chunk.unit))
        chosen = {**asdict(rows.columns), "domain": list(rows.columns.domain), "key": rows.key}
        files[-1].format = rows.chunk.format
        files[-1].columns = {role: column for role, column in chosen.items() if column}
        files[-1].rows += count
        self.report.rows += count
        self._faults["rows"] += count
        for note in rows.chunk.notes:
            self.report.notes.add(note, 1, [rows.origin])

    def _usable(self, rows: Rows) -> Mask:
        keep = np.ones(len(rows.text), bool)

        def skip(reason: str, mask: Mask) -> None:
            _tally(self.report.skipped, reason, rows, mask & keep)
            keep[mask] = False

        if (damaged := rows.chunk.damaged) is not None and damaged.any():
            skip("damaged row", damaged)
            self._faults["damaged"] += int(damaged.sum())
            self._examples.setdefault("damaged", rows.position(int(damaged.argmax())))
        blank = is_blank(rows.text)
        skip("only a star headline", blank & rows.had_headline)
        skip("empty text", blank)
        skip("repeated header", pc.equal(rows.text, rows.columns.text).to_numpy(zero_copy_only=False))
        skip(
            "totals row",
            pc.match_substring_regex(rows.text, _TOTALS).to_numpy(zero_copy_only=False)
            & self._unplaced(rows),
        )

        lengths = pc.binary_length(rows.text).to_numpy() * keep
        if lengths.max(initial=0) > MAX_REVIEW_BYTES:
            raise LimitExceeded(
                f"{rows.position(int(lengths.argmax()))}: the review is {lengths.max():,} bytes long; "
                f"the limit is {MAX_REVIEW_BYTES:,}. Shorten it or remove the row."
            )
        return keep

    @staticmethod
    def _unplaced(rows: Rows) -> Mask:
        """A one-word review can say "Average" too, but it has a category, or is not the last row."""
        if rows.columns.domain or rows.key:
            return np.array([placing == ROOT for placing in rows.placings], bool)[rows.placing_of_row]
        return np.arange(len(rows.text)) == len(rows.text) - 1

    def _note_oddities(self, rows: Rows, keep: Mask) -> None:
        notes = self.report.notes
        _tally(notes, "star headline removed from the text", rows, rows.had_headline & keep)
        if "\ufffd".encode() in rows.text.buffers()[2].to_pybytes():
            garbled = pc.match_substring(rows.text, "\ufffd").to_numpy(zero_copy_only=False)
            _tally(notes, "characters lost in decoding (see --encoding)", rows, garbled & keep)
        if rows.matched is not None and rows.key:
            unmatched = keep & ~rows.matched
            _tally(notes, "not in the catalogue, so placed at the root", rows, unmatched)
            self.matches.update({True: int((keep & rows.matched).sum()), False: int(unmatched.sum())})
            if unmatched.any():
                self.unmatched_key = rows.chunk.strings(rows.key)[int(unmatched.argmax())].as_py()

    def _placings(self, rows: Rows, keep: Mask) -> NDArray[np.int32]:
        codes = rows.placing_of_row[keep]
        counts = np.bincount(codes, minlength=len(rows.placings))
        numbers = np.zeros(len(counts), np.int32)
        for code in np.flatnonzero(counts).tolist():
            try:
                numbers[code] = self.placings.number(rows.placings[code], int(counts[code]))
            except ConnoteError:
                with located(rows.position(int((keep & (rows.placing_of_row == code)).argmax()))):
                    raise
        return numbers[codes]

    def _marks(self, rows: Rows, keep: Mask) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        column = rows.columns.rating or rows.columns.label
        cells, codes = rows.chunk.distinct([column] if column else [])
        kinds, values = np.zeros(len(cells), np.int8), np.full(len(cells), np.nan, np.float32)
        if column is None:
            return kinds[codes[keep]], values[codes[keep]]
        for code in np.unique(codes[keep]).tolist():
            try:
                kinds[code], values[code], _ = self.ratings.read(
                    cells[code][0], column, not rows.columns.rating
                )
            except ConnoteError:
                with located(rows.position(int((keep & (codes == code)).argmax()))):
                    raise
        unreadable = keep & (kinds[codes] == Kind.UNREADABLE)
        _tally(self.report.notes, "unreadable rating, so kept as unlabeled", rows, unreadable)
        self._faults.update(
            marked=int((kinds[codes[keep]] != Kind.NONE).sum()), unreadable=int(unreadable.sum())
        )
        if unreadable.any():
            row = int(unreadable.argmax())
            example = f"{rows.position(row)}: {cells[codes[row]][0][:60]!r} in column {column!r}"
            self._examples.setdefault("unreadable", example)
        return kinds[codes[keep]], values[codes[keep]]


def _tally(tally: Tally, what: str, rows: Rows, mask: Mask) -> None:
    found = np.flatnonzero(mask)
    tally.add(what, len(found), map(rows.position, found))
