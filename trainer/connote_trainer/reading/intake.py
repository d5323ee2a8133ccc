"""The first pass: checks each row, accounts for those that cannot be used, and spills the rest."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote.errors import InputError, LimitExceeded
from connote.text.garbled import repaired
from connote_trainer.reading.categories import Placings, Tree
from connote_trainer.reading.dates import Days, read_dates, shown_orders
from connote_trainer.reading.fingerprints import clean_ids, fingerprint, hash_ids, tell_apart
from connote_trainer.reading.grids import as_mask, is_blank, matches, string_array
from connote_trainer.reading.marks import Marks
from connote_trainer.reading.options import MAX_REVIEW_BYTES, NO_DATE, ReadOptions
from connote_trainer.reading.ratings import MISSING
from connote_trainer.reading.report import FileReport, Report, located
from connote_trainer.reading.rows import Mask, Origin, Rows, joined
from connote_trainer.reading.spill import FACTS, Spill
from connote_trainer.reading.suggestions import suggest_columns

# Amazon makes these headlines from the rating, and exports often join them to the text.
_STAR_HEADLINE = (
    r"^\s*(?:(?:One Star|(?:Two|Three|Four|Five) Stars|[1-5][.,]0 out of 5 stars)\b[\s.:|-]*"
    r"|(?i:(?:one|two|three|four|five) stars?)[ \t]*(?:[.:|\r\n-]\s+|\n|\.?$))+"
)
_HEADLINE_REMOVED = "star headline removed from the text"
_TIE_BREAKERS = ("position", "day_first", "product", "value")


@dataclass
class Table:
    """What has been seen of one file or sheet."""

    origin: Origin
    first_position: int
    date_orders: set[str] = field(default_factory=set)
    damaged: int = 0
    first_damaged: str = ""


class Intake:
    def __init__(self, options: ReadOptions, folder: Path, several_sources: bool) -> None:
        self.report = Report()
        self._options, self._marks = options, Marks(options, several_sources)
        self.ratings = self._marks.ratings
        self.matches: Counter[bool] = Counter()
        self.unmatched_key = ""
        self._placings = Placings()
        self._reviews, self._stock_phrases = Spill(folder / "reviews"), Spill(folder / "phrases")
        self.tables: list[Table] = []
        self._next_position = 0

    def add(self, rows: Rows) -> None:
        self._account_for(rows)
        text, changes = _cleaned(rows.texts)
        keep = self._usable(rows, text, changes[_HEADLINE_REMOVED])
        if not keep.any():
            return
        self._note_oddities(rows, keep, text, changes)
        text = text if keep.all() else text.filter(keep)
        facts = np.zeros(len(text), FACTS)
        users = pa.nulls(len(text))
        if rows.columns.user:
            facts["user"] = hash_ids(users := clean_ids(rows.grid.strings(rows.columns.user).filter(keep)))
        if product := rows.columns.product or rows.key:
            facts["product"] = hash_ids(clean_ids(rows.grid.strings(product).filter(keep)))
        facts["day_first"], facts["month_first"] = self._read_dates(rows, keep)
        facts["kind"], facts["value"] = self._marks.read(rows, keep, self.report.notes)
        facts["placing"] = self._number_placings(rows, keep)
        facts["fingerprint"], anonymous = fingerprint(text, users)
        facts["position"] = self.tables[-1].first_position + rows.grid.numbers[keep]
        self._next_position = int(facts["position"][-1]) + 1
        if anonymous.any():
            self._stock_phrases.add(facts[anonymous], text.filter(anonymous))
            facts, text = facts[~anonymous], text.filter(~anonymous)
        self._reviews.add(facts, text)

    def finish(self) -> tuple[Spill, Tree]:
        self._end_table()
        self._marks.finish()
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
        if self.tables and 2 * self.tables[-1].damaged > self.report.files[-1].rows:
            raise InputError(
                f"{self.tables[-1].first_damaged}: this and most other rows do not fit the columns. "
                "Text that holds the separator or a line break must be in double quotes."
            )
        self._marks.end_table()

    def locate(self, positions: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Turn spilled positions into an index into `tables` and a row number."""
        firsts = np.array([table.first_position for table in self.tables])
        origins = np.searchsorted(firsts, positions, "right") - 1
        return origins.astype(np.int32), positions - firsts[origins]

    def describe(self, spilled_position: int) -> str:
        origins, numbers = self.locate(np.array([spilled_position]))
        return self.tables[origins[0]].origin.at(numbers[0])

    def _account_for(self, rows: Rows) -> None:
        files, count = self.report.files, len(rows.grid.numbers)
        if not files or files[-1].name != rows.origin:
            self._end_table()
            files.append(FileReport(rows.origin))
            self.tables.append(Table(Origin(rows.origin, rows.grid.unit), self._next_position))
            if len(files) < 10:
                self.report.suggestions = suggest_columns(rows, self._options) | self.report.suggestions
        chosen = {**asdict(rows.columns), "domain": list(rows.columns.domain), "key": rows.key}
        chosen["text"] = list(rows.columns.text) if rows.columns.text[1:] else rows.columns.text[0]
        if rows.label and not (rows.columns.rating or rows.columns.label):
            chosen["label"] = f"({rows.label}, by its name)"
        files[-1].format, files[-1].encoding = rows.grid.format, rows.grid.encoding
        files[-1].columns = {role: column for role, column in chosen.items() if column}
        files[-1].rows += count
        self.report.rows += count
        for note, number in rows.grid.notes:
            self.report.notes.add(note, 1, [self.tables[-1].origin.at(number) if number else rows.origin])
        table, damaged = self.tables[-1], rows.not_reviews["damaged row"]
        if damaged.any():
            table.damaged += int(damaged.sum())
            table.first_damaged = table.first_damaged or rows.position(int(damaged.argmax()))

    def _usable(self, rows: Rows, text: pa.Array, had_headline: Mask) -> Mask:
        keep, blank = np.ones(len(text), bool), is_blank(text)
        reasons = rows.not_reviews | {"only a star headline": blank & had_headline, "empty text": blank}
        for reason, mask in reasons.items():
            rows.count(self.report.skipped, reason, mask & keep)
            keep[mask] = False
        lengths = pc.binary_length(text).to_numpy() * keep
        if lengths.max(initial=0) > MAX_REVIEW_BYTES:
            raise LimitExceeded(
                f"{rows.position(int(lengths.argmax()))}: the review is {lengths.max():,} bytes long; "
                f"the limit is {MAX_REVIEW_BYTES:,}. Shorten it or remove the row."
            )
        return keep

    def _note_oddities(self, rows: Rows, keep: Mask, text: pa.Array, changes: dict[str, Mask]) -> None:
        notes = self.report.notes
        for change, mask in changes.items():
            rows.count(notes, change, mask & keep)
        if rows.grid.encoding:
            rows.count(notes, "unreadable characters; check --encoding", _find(text, "\ufffd") & keep)
        if rows.matched is not None and rows.key:
            unmatched = keep & ~rows.matched
            rows.count(notes, "not in the catalogue, so placed at the root", unmatched)
            self.matches.update({True: int((keep & rows.matched).sum()), False: int(unmatched.sum())})
            if unmatched.any():
                self.unmatched_key = rows.grid.strings(rows.key)[int(unmatched.argmax())].as_py()

    def _number_placings(self, rows: Rows, keep: Mask) -> NDArray[np.int32]:
        codes, firsts, index, counts = np.unique_all(rows.placing_of_row[keep])
        numbers = []
        for code, row, count in zip(codes, np.flatnonzero(keep)[firsts], counts.tolist(), strict=True):
            with located(rows.position(row)):
                numbers.append(self._placings.number(rows.placings[code], count))
        return np.array(numbers, np.int32)[index]

    def _read_dates(self, rows: Rows, keep: Mask) -> Days:
        if not rows.columns.date:
            return np.full((2, 1), NO_DATE, np.int32)
        cells = rows.grid.strings(rows.columns.date)
        days = read_dates(cells)
        self.tables[-1].date_orders |= shown_orders(days[:, keep])
        missing = as_mask(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(cells)), pa.array(list(MISSING))))
        note = f"unreadable date in {rows.columns.date!r}, so kept without one; --date names another column"
        rows.count(self.report.notes, note, keep & ~missing & (days.max(axis=0) == NO_DATE))
        return days[:, keep]


def _cleaned(columns: list[pa.Array]) -> tuple[pa.Array, dict[str, Mask]]:
    """The text to learn from, and the rows that each change touched."""
    headlines = [matches(text, _STAR_HEADLINE) for text in columns]
    behead = partial(pc.replace_substring_regex, pattern=_STAR_HEADLINE, replacement="", max_replacements=1)
    text = joined([_rewritten(text, mask, behead) for text, mask in zip(columns, headlines, strict=True)])
    # Garbling turns one character into a run of them, none of which is ASCII or from East Asia.
    suspect = _find(text, r"[\x{80}-\x{25ff}]{2}")
    mended = _rewritten(text, suspect, lambda part: string_array(list(map(repaired, part.to_pylist()))))
    garbled = as_mask(pc.not_equal(text, mended)) if suspect.any() else suspect
    return mended, {_HEADLINE_REMOVED: np.any(headlines, axis=0), "garbled characters repaired": garbled}


def _find(text: pa.Array, beyond_ascii: str) -> Mask:
    """Telling that a text is ASCII is many times quicker than searching it."""
    found = ~as_mask(pc.string_is_ascii(text))
    found[found] = matches(text.filter(found), beyond_ascii)
    return found


def _rewritten(text: pa.Array, mask: Mask, rewrite: Callable[[pa.Array], pa.Array]) -> pa.Array:
    return pc.replace_with_mask(text, pa.array(mask), rewrite(text.filter(mask))) if mask.any() else text
