"""The first pass: checks each row, accounts for those that cannot be used, and spills the rest."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote.errors import ConnoteError, InputError, LimitExceeded
from connote_trainer.reading.categories import Placings, Tree
from connote_trainer.reading.fingerprints import clean_ids, fingerprint, hash_ids, tell_apart
from connote_trainer.reading.grids import as_mask, is_blank
from connote_trainer.reading.options import MAX_REVIEW_BYTES, NO_DATE, ReadOptions
from connote_trainer.reading.ratings import Kind, Ratings
from connote_trainer.reading.report import FileReport, Report, Tally
from connote_trainer.reading.rows import Origin, Rows, located
from connote_trainer.reading.spill import FACTS, Spill

_TOTALS = r"(?i)^\s*(?:grand |sub)?totals?\s*:?\s*$"
_TIE_BREAKERS = ("position", "date", "product", "value")
Mask = NDArray[np.bool_]


class Intake:
    def __init__(self, options: ReadOptions, folder: Path) -> None:
        self.report = Report()
        self.ratings = Ratings(options)
        self.matches: Counter[bool] = Counter()
        self.unmatched_key = ""
        self._placings = Placings()
        self._reviews, self._stock_phrases = Spill(folder / "reviews"), Spill(folder / "phrases")
        self.origins: list[Origin] = []
        self._first_positions: list[int] = []  # Of each origin.
        self._next_position = 0
        self._faults: Counter[str] = Counter()  # Of the current table, with the first example of each.
        self._examples: dict[str, str] = {}

    def add(self, rows: Rows) -> None:
        self._account_for(rows)
        keep = self._usable(rows)
        if not keep.any():
            return
        self._note_oddities(rows, keep)
        text = rows.text if keep.all() else rows.text.filter(keep)
        users = clean_ids(rows.grid.strings(rows.columns.user).filter(keep))
        products = clean_ids(rows.grid.strings(rows.columns.product or rows.key).filter(keep))
        facts = np.zeros(len(text), FACTS)
        facts["user"], facts["product"], facts["date"] = hash_ids(users), hash_ids(products), NO_DATE
        facts["kind"], facts["value"] = self._marks(rows, keep)
        facts["placing"] = self._number_placings(rows, keep)
        facts["fingerprint"], anonymous = fingerprint(text, users)
        facts["position"] = self._first_positions[-1] + rows.grid.numbers[keep]
        self._next_position = int(facts["position"][-1]) + 1
        if anonymous.any():
            self._stock_phrases.add(facts[anonymous], text.filter(anonymous))
            facts, text = facts[~anonymous], text.filter(~anonymous)
        self._reviews.add(facts, text)

    def finish(self) -> tuple[Spill, Tree]:
        self._end_table()
        tree = self._placings.settle()
        self._stock_phrases.flush()
        for facts, text in self._stock_phrases.facts_and_text():
            # Copies of a phrase are told apart in an order that does not depend on that of the files.
            ranks = tree.ranks[facts["placing"]]
            order = np.lexsort((*(facts[name] for name in _TIE_BREAKERS), ranks, facts["fingerprint"]))
            facts = facts[order]
            facts["fingerprint"] = tell_apart(facts["fingerprint"])
            self._reviews.add(facts, text.take(order))
        self._reviews.flush()
        return self._reviews, tree

    def _end_table(self) -> None:
        """Refuse a table that is mostly unreadable: it has been misunderstood, not just scuffed."""
        self.ratings.end_table()
        faults, self._faults = self._faults, Counter()
        examples, self._examples = self._examples, {}
        if 2 * faults["damaged"] > faults["rows"]:
            raise InputError(
                f"{examples['damaged']}: this and most other rows do not fit the columns. "
                "Text that holds the separator or a line break must be in double quotes."
            )
        if 2 * faults["unreadable"] > faults["marked"]:
            raise InputError(
                f"{examples['unreadable']} is not a rating on a scale or a label such as 'positive', nor is "
                "most of the column. Name another with --rating or --label, or pass --no-labels."
            )

    def locate(self, positions: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Turn spilled positions into an index into `origins` and a row number."""
        firsts = np.array(self._first_positions)
        origins = np.searchsorted(firsts, positions, "right") - 1
        return origins.astype(np.int32), positions - firsts[origins]

    def describe(self, spilled_position: int) -> str:
        origins, numbers = self.locate(np.array([spilled_position]))
        return self.origins[origins[0]].at(numbers[0])

    def _account_for(self, rows: Rows) -> None:
        files, count = self.report.files, len(rows.text)
        if not files or files[-1].name != rows.origin:
            self._end_table()
            files.append(FileReport(rows.origin))
            self.origins.append(Origin(rows.origin, rows.grid.unit))
            self._first_positions.append(self._next_position)
        chosen = {**asdict(rows.columns), "domain": list(rows.columns.domain), "key": rows.key}
        files[-1].format, files[-1].encoding = rows.grid.format, rows.grid.encoding
        files[-1].columns = {role: column for role, column in chosen.items() if column}
        files[-1].rows += count
        self.report.rows += count
        self._faults["rows"] += count
        for note, number in rows.grid.notes:
            where = self.origins[-1].at(number) if number else rows.origin
            self.report.notes.add(note, 1, [where])

    def _usable(self, rows: Rows) -> Mask:
        keep = np.ones(len(rows.text), bool)

        def skip(reason: str, mask: Mask) -> None:
            _tally(self.report.skipped, reason, rows, mask & keep)
            keep[mask] = False

        if (damaged := rows.grid.damaged) is not None and damaged.any():
            skip("damaged row", damaged)
            self._faults["damaged"] += int(damaged.sum())
            self._examples.setdefault("damaged", rows.position(int(damaged.argmax())))
        blank = is_blank(rows.text)
        skip("only a star headline", blank & rows.had_headline)
        skip("empty text", blank)
        if (named_like_column := as_mask(pc.equal(rows.text, rows.columns.text))).any():
            other = rows.columns.rating or rows.columns.label or rows.columns.text
            skip("repeated header", named_like_column & as_mask(pc.equal(rows.grid.strings(other), other)))
        skip("totals row", as_mask(pc.match_substring_regex(rows.text, _TOTALS)))

        lengths = pc.binary_length(rows.text).to_numpy() * keep
        if lengths.max(initial=0) > MAX_REVIEW_BYTES:
            raise LimitExceeded(
                f"{rows.position(int(lengths.argmax()))}: the review is {lengths.max():,} bytes long; "
                f"the limit is {MAX_REVIEW_BYTES:,}. Shorten it or remove the row."
            )
        return keep

    def _note_oddities(self, rows: Rows, keep: Mask) -> None:
        notes = self.report.notes
        _tally(notes, "star headline removed from the text", rows, rows.had_headline & keep)
        if rows.grid.encoding and "\ufffd".encode() in rows.text.buffers()[2].to_pybytes():
            garbled = as_mask(pc.match_substring(rows.text, "\ufffd"))
            _tally(notes, "unreadable characters; check --encoding", rows, garbled & keep)
        if rows.matched is not None and rows.key:
            unmatched = keep & ~rows.matched
            _tally(notes, "not in the catalogue, so placed at the root", rows, unmatched)
            self.matches.update({True: int((keep & rows.matched).sum()), False: int(unmatched.sum())})
            if unmatched.any():
                self.unmatched_key = rows.grid.strings(rows.key)[int(unmatched.argmax())].as_py()

    def _number_placings(self, rows: Rows, keep: Mask) -> NDArray[np.int32]:
        codes = rows.placing_of_row[keep]
        counts = np.bincount(codes, minlength=len(rows.placings))
        numbers = np.zeros(len(counts), np.int32)
        for code in np.flatnonzero(counts).tolist():
            try:
                numbers[code] = self._placings.number(rows.placings[code], int(counts[code]))
            except ConnoteError:
                with located(rows.position(int((keep & (rows.placing_of_row == code)).argmax()))):
                    raise
        return numbers[codes]

    def _marks(self, rows: Rows, keep: Mask) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        column = rows.columns.rating or rows.columns.label
        if column is None:
            return np.array([Kind.NONE], np.int8), np.array([np.nan], np.float32)
        cells, codes = rows.grid.distinct([column])
        used = {code: cells[code][0] for code in np.unique(codes[keep]).tolist()}
        kinds, values = np.zeros(len(cells), np.int8), np.full(len(cells), np.nan, np.float32)
        for code, cell in used.items():
            try:
                mark = self.ratings.read(cell, column, not rows.columns.rating, others=used.values())
            except ConnoteError:
                with located(rows.position(int((keep & (codes == code)).argmax()))):
                    raise
            kinds[code], values[code] = mark.kind, mark.value

        kinds, values = kinds[codes], values[codes]
        unreadable = keep & (kinds == Kind.UNREADABLE)
        _tally(self.report.notes, "unreadable rating, so kept as unlabeled", rows, unreadable)
        self._faults.update(marked=int((kinds[keep] != Kind.NONE).sum()), unreadable=int(unreadable.sum()))
        if unreadable.any():
            row = int(unreadable.argmax())
            example = f"{rows.position(row)}: {used[int(codes[row])][:60]!r} in column {column!r}"
            self._examples.setdefault("unreadable", example)
        return kinds[keep], values[keep]


def _tally(tally: Tally, what: str, rows: Rows, mask: Mask) -> None:
    found = np.flatnonzero(mask)
    tally.add(what, len(found), (rows.position(int(row)) for row in found))
