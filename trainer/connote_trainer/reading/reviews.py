"""Reads files and tables of reviews into one de-duplicated, shuffled stream."""

import re
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from connote.errors import InputError
from connote.taxonomy import path_name
from connote_trainer.reading.catalog import Catalog
from connote_trainer.reading.categories import CategoryPath
from connote_trainer.reading.dates import Days, as_date, settle_dates
from connote_trainer.reading.finding import find_sources, places_of
from connote_trainer.reading.intake import Intake
from connote_trainer.reading.names import Place
from connote_trainer.reading.options import NO_DATE, ReadOptions
from connote_trainer.reading.report import EXAMPLES, CatalogReport, Report
from connote_trainer.reading.rows import Origin, read_rows
from connote_trainer.reading.spill import Facts

BATCH_BYTES = 8_000_000
_LABELS = ("positive", "negative", "neutral", "unlabeled")
_CHECKED = ("fingerprint", "length", "user", "product", "day_first", "value")
_UNCLEAR_DATE = (
    "day and month could be either way round, so kept without a date; pass --date-order dmy or mdy"
)
_JOINED = re.compile(r"^[^>]*([,|;»›]| / )[^>]*$")
SCHEMA = pa.schema(
    {
        "text": pa.large_string(),
        "path": pa.int32(),
        "label": pa.int8(),
        "rating": pa.float32(),
        "fingerprint": pa.uint64(),
        "user": pa.uint64(),  # These two are hashes of the ids, and 0 where unknown.
        "product": pa.uint64(),
        "date": pa.int32(),  # Days since 1970, and `NO_DATE` where unknown.
        "source": pa.int32(),  # An index into `Reviews.sources`.
        "row": pa.int64(),  # Counted from 1, in the source's unit.
    }
)


@dataclass(frozen=True)
class _Listings:
    """One range of the spill with repeats dropped: a spilled row and a path for each listing, in order."""

    rows: NDArray[np.intp]
    paths: NDArray[np.int32]
    contradicted: NDArray[np.intp]  # Dropped rows whose label is the opposite of the kept copy's.
    polarity: NDArray[np.float32]  # These two are by spilled row.
    rating: NDArray[np.float32]


class Reviews:
    """What was read. The rows themselves stay on disk, in the folder given to `read_reviews`."""

    def __init__(self, intake: Intake, date_order: str | None) -> None:
        self._spill, self._tree = intake.finish()
        self._ratings, self._locate = intake.ratings, intake.locate
        self.sources: list[Origin] = [table.origin for table in intake.tables]
        shown = [table.date_orders for table in intake.tables]
        self._date_orders = np.array([min(each) if len(each) == 1 else date_order or "" for each in shown])
        self.scale = intake.ratings.settle()
        self.paths: list[CategoryPath] = self._tree.paths
        self.report: Report = intake.report
        self.checksum = 0
        """By which processes tell that they have read the same reviews."""
        self.path_counts: list[int] = self._count(intake)

    def __len__(self) -> int:
        return self.report.kept

    def __repr__(self) -> str:
        labels = ", ".join(f"{count:,} {label}" for label, count in self.report.labels.items() if count)
        kept = f"{len(self):,} of {self.report.rows:,} rows"
        return f"<Reviews: {kept} ({labels}) in {len(self.paths):,} categories>"

    def batches(self) -> Iterator[pa.RecordBatch]:
        """Yield rows of `SCHEMA` in order of fingerprint, one for each category that a review is in."""
        for facts, text in self._spill.facts_and_text():
            listings = self._listings(facts)
            labels = np.select([listings.polarity > 0, listings.polarity < 0], [1, 0], -1).astype(np.int8)
            # A batch ends only between reviews, so that the listings of one stay together.
            fingerprints = facts["fingerprint"][listings.rows]
            ends = np.cumsum(facts["length"][listings.rows], dtype=np.int64)
            cuts = np.flatnonzero(np.diff(ends[np.searchsorted(fingerprints, fingerprints)] // BATCH_BYTES))
            for part in np.split(np.arange(len(ends)), cuts + 1):
                rows = listings.rows[part]
                columns = listings.paths[part], labels[rows], listings.rating[rows], fingerprints[part]
                identity = facts["user"][rows], facts["product"][rows], self._dates(facts)[rows]
                place = self._locate(facts["position"][rows])
                yield pa.record_batch([text.take(rows), *columns, *identity, *place], schema=SCHEMA)

    def _dates(self, facts: Facts) -> Days:
        orders = self._date_orders[self._locate(facts["position"])[0]]
        return settle_dates(facts["day_first"], facts["month_first"], orders)

    def _listings(self, facts: Facts) -> _Listings:
        polarity, rating = self._ratings.interpret(facts["kind"], facts["value"])
        rows, paths = self._tree.list_rows(facts["placing"])
        # Of a review's copies in one category, the first with a label is kept.
        fingerprints = facts["fingerprint"][rows]
        order = np.lexsort((facts["position"][rows], np.isnan(polarity[rows]), paths, fingerprints))
        rows, paths, fingerprints = rows[order], paths[order], fingerprints[order]
        first = np.ones(len(rows), bool)
        first[1:] = (fingerprints[1:] != fingerprints[:-1]) | (paths[1:] != paths[:-1])
        kept_copy = rows[first][np.cumsum(first) - 1]
        contradicted = rows[polarity[rows] * polarity[kept_copy] < 0]
        return _Listings(rows[first], paths[first], contradicted, polarity, rating)

    def _count(self, intake: Intake) -> list[int]:
        """Complete the report with what only the sorted rows can tell."""
        report = self.report
        path_counts = np.zeros(len(self.paths), np.int64)
        labels = np.zeros(4, np.int64)
        histogram: Counter[float] = Counter()
        repeats: Counter[str] = Counter()
        earliest: dict[str, list[int]] = {}
        span: list[int] = []
        for facts in self._spill.facts():
            listings = self._listings(facts)
            columns = [facts[name][listings.rows] for name in _CHECKED]
            for column in *columns, listings.paths, listings.polarity[listings.rows]:
                self.checksum = zlib.crc32(column.data, self.checksum)
            path_counts += np.bincount(listings.paths, minlength=len(self.paths))
            kept, opposed = np.zeros((2, len(facts)), bool)
            kept[listings.rows] = opposed[listings.contradicted] = True
            polarity, rating = listings.polarity[kept], listings.rating[kept]
            labels += np.sum([polarity > 0, polarity < 0, polarity == 0, np.isnan(polarity)], axis=1)
            values, counts = np.unique(rating[~np.isnan(rating)].round(1), return_counts=True)
            histogram.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
            days = self._dates(facts)
            if (dated := days[kept & (days != NO_DATE)]).size:
                span = [min([*span, int(dated.min())]), max([*span, int(dated.max())])]
            for reason, mask in {
                "duplicate": ~kept & ~opposed,
                "duplicate with the opposite label": ~kept & opposed,
                _UNCLEAR_DATE: kept & (days == NO_DATE) & (facts["day_first"] != facts["month_first"]),
            }.items():
                positions = np.sort(facts["position"][mask])
                repeats[reason] += len(positions)
                earliest[reason] = sorted(earliest.get(reason, []) + positions[:EXAMPLES].tolist())[:EXAMPLES]

        for reason, count in repeats.items():
            tally = report.notes if reason == _UNCLEAR_DATE else report.skipped
            tally.add(reason, count, map(intake.describe, earliest[reason]))
        report.dates = list(map(as_date, span)) or None
        report.kept, report.scale = int(labels.sum()), self.scale
        report.labels = dict(zip(_LABELS, labels.tolist(), strict=True))
        report.ratings = {f"{value:g}": histogram[value] for value in sorted(histogram)}
        if histogram and not report.labels["positive"]:
            report.notes.add("no rating is above the middle of the scale; check --scale", 1, [])
        for path, count in zip(self.paths, path_counts.tolist(), strict=True):
            report.domains[path_name(path)] = report.domains.get(path_name(path), 0) + count
        if 2 * len(joined := [name for name in report.domains if _JOINED.search(name)]) > len(self.paths):
            note = "category that looks like several; --separator splits a path, and --tags a list"
            report.notes.add(note, len(joined), joined)
        return path_counts.tolist()


def read_reviews(given: Any, options: ReadOptions, workdir: Path) -> Reviews:
    """Read files, folders and globs; or pandas, Polars or Arrow tables, a dict of columns, or dicts.

    The result needs `workdir`, which the caller deletes afterwards.
    """
    sources, ignored = find_sources(given)
    catalog = Catalog(options) if options.catalog else None
    products = [source for source in sources if catalog and catalog.is_all_of(source)]
    sources = [source for source in sources if source not in products] or sources

    try:
        workdir.mkdir(parents=True, exist_ok=True)
        intake = Intake(options, Path(tempfile.mkdtemp(prefix="reviews-", dir=workdir)), len(sources) > 1)
        intake.report.notes.add("file of another type, not read", len(ignored), ignored)
        unread = [source.name for source in products if source not in sources]
        intake.report.notes.add("the catalogue, not read as reviews", len(unread), unread)
        named = places_of(sources, options.whole_names)
        for source in sources:
            before = intake.report.rows
            for rows in read_rows(source, options, catalog, named.get(source, Place())):
                intake.add(rows)
            if intake.report.rows == before:
                intake.report.notes.add("file with no rows", 1, [source.name])
        reviews = Reviews(intake, options.date_order)
    except OSError as error:
        raise InputError(f"Cannot write working files in {workdir}: {error}") from error
    pa.default_memory_pool().release_unused()

    if not reviews.report.kept:
        skipped = ", ".join(f"{reason}: {count:,}" for reason, count in reviews.report.skipped.counts.items())
        names = ", ".join(source.name for source in sources[:5])
        raise InputError(f"No reviews in {names} ({skipped or 'empty, or only a header'}).")
    if catalog:
        reviews.report.catalog = _catalog_report(catalog, intake, str(options.catalog))
    return reviews


def _catalog_report(catalog: Catalog, intake: Intake, name: str) -> CatalogReport:
    matched, unmatched = intake.matches[True], intake.matches[False]
    if not matched:
        raise InputError(
            f"No review matches the catalogue {name} (0%): the reviews have keys such as "
            f"{intake.unmatched_key!r}, and it has {catalog.example_key!r}. Check the file and --key."
        )
    intake.report.notes.add("damaged row in the catalogue", catalog.damaged, [name])
    return CatalogReport(name, list(catalog.domain), matched, unmatched, matched / (matched + unmatched))
