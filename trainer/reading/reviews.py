"""Reads review files into one de-duplicated, shuffled stream."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote.errors import InputError
from trainer.reading.catalog import Catalog
from trainer.reading.categories import CategoryPath, Tree
from trainer.reading.fingerprints import tell_apart
from trainer.reading.intake import SPILLED, Intake
from trainer.reading.options import ReadOptions
from trainer.reading.report import EXAMPLES, CatalogReport, Report
from trainer.reading.sources import file_domains, find_sources
from trainer.reading.spill import Spill
from trainer.reading.tables import read_rows

BATCH_BYTES = 8 << 20
SCHEMA = pa.schema(
    {
        "text": pa.large_string(),
        "path": pa.int32(),
        "label": pa.int8(),
        "rating": pa.float32(),
        "fingerprint": pa.uint64(),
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

    def __init__(self, spill: Spill, tree: Tree, intake: Intake) -> None:
        self._spill, self._tree, self._ratings = spill, tree, intake.ratings
        self.scale = intake.ratings.settle()
        self.paths: list[CategoryPath] = tree.paths
        self.report: Report = intake.report
        self.path_counts: list[int] = self._count(intake)

    def batches(self) -> Iterator[pa.RecordBatch]:
        """Yield rows of `SCHEMA` in order of fingerprint, one for each category that a review is in."""
        for spilled in self._spill.ranges(SPILLED.names):
            listings = self._listings(spilled)
            ends = np.cumsum(pc.binary_length(spilled["text"]).to_numpy()[listings.rows])
            cuts = np.flatnonzero(np.diff(ends // BATCH_BYTES)) + 1
            for rows, paths in zip(
                np.split(listings.rows, cuts), np.split(listings.paths, cuts), strict=True
            ):
                polarity = listings.polarity[rows]
                label = np.select([polarity > 0, polarity < 0], [1, 0], -1).astype(np.int8)
                text, fingerprint = spilled["text"].take(rows), spilled["fingerprint"].take(rows)
                yield pa.record_batch([text, paths, label, listings.rating[rows], fingerprint], schema=SCHEMA)

    def _listings(self, spilled: pa.RecordBatch) -> _Listings:
        fingerprint, placing, kind, value, position = (spilled[name].to_numpy() for name in SPILLED.names[:5])
        polarity, rating = self._ratings.interpret(kind, value)
        starts = self._tree.starts
        sizes = starts[placing + 1] - starts[placing]
        rows = np.repeat(np.arange(len(spilled)), sizes)
        paths = self._tree.members[
            starts[placing[rows]] + np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
        ]
        # Of a review's copies in one category, the first with a label is kept.
        order = np.lexsort((position[rows], np.isnan(polarity[rows]), paths, fingerprint[rows]))
        rows, paths = rows[order], paths[order]
        first = np.ones(len(rows), bool)
        first[1:] = (fingerprint[rows[1:]] != fingerprint[rows[:-1]]) | (paths[1:] != paths[:-1])
        kept_copy = rows[first][np.cumsum(first) - 1]
        contradicted = rows[polarity[rows] * polarity[kept_copy] < 0]
        return _Listings(rows[first], paths[first], contradicted, polarity, rating)

    def _count(self, intake: Intake) -> list[int]:
        report = self.report
        path_counts = np.zeros(len(self.paths), np.int64)
        labels = Counter(positive=0, negative=0, neutral=0, unlabeled=0)
        histogram: Counter[float] = Counter()
        repeats: Counter[str] = Counter()
        earliest: dict[str, list[int]] = {}
        for spilled in self._spill.ranges(SPILLED.names[:5]):
            listings = self._listings(spilled)
            path_counts += np.bincount(listings.paths, minlength=len(self.paths))
            kept, contradicted = np.zeros((2, len(spilled)), bool)
            kept[listings.rows] = contradicted[listings.contradicted] = True
            polarity, rating = listings.polarity[kept], listings.rating[kept]
            for name, mask in zip(
                labels, (polarity > 0, polarity < 0, polarity == 0, np.isnan(polarity)), strict=True
            ):
                labels[name] += int(mask.sum())
            values, counts = np.unique(rating[~np.isnan(rating)].round(1), return_counts=True)
            histogram.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
            for reason, mask in (
                ("duplicate", ~contradicted),
                ("duplicate with the opposite label", contradicted),
            ):
                positions = np.sort(spilled["position"].to_numpy()[mask & ~kept])
                repeats[reason] += len(positions)
                earliest[reason] = sorted(earliest.get(reason, []) + positions[:EXAMPLES].tolist())[:EXAMPLES]

        for reason, count in repeats.items():
            report.skipped.add(reason, count, map(intake.describe, earliest[reason]))
        report.kept, report.labels, report.scale = labels.total(), dict(labels), self.scale
        report.ratings = {f"{value:g}": histogram[value] for value in sorted(histogram)}
        for path, count in zip(self.paths, path_counts.tolist(), strict=True):
            report.domains[" > ".join(path)] = report.domains.get(" > ".join(path), 0) + count
        return path_counts.tolist()


def read_reviews(files: Sequence[str | Path], options: ReadOptions, workdir: Path) -> Reviews:
    """Read files, folders and globs. The result needs `workdir`, which the caller deletes afterwards."""
    sources, ignored = find_sources(files)
    catalog = Catalog(options) if options.catalog else None
    if catalog:  # A folder of reviews often holds its catalogue too.
        catalogs = {(source.path.resolve(), source.member) for source in catalog.sources}
        sources = [source for source in sources if (source.path.resolve(), source.member) not in catalogs]

    try:
        workdir.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="reviews-", dir=workdir))
        with (
            closing(Spill(folder / "reviews.arrow", SPILLED)) as spill,
            closing(Spill(folder / "phrases.arrow", SPILLED)) as stock_phrases,
        ):
            intake = Intake(options, spill, stock_phrases)
            intake.report.notes.add("file of another type, not read", len(ignored), ignored)
            for source, domain in file_domains(sources).items():
                before = intake.report.rows
                for rows in read_rows(source, options, catalog, domain):
                    intake.add(rows)
                intake.report.notes.add("file with no rows", intake.report.rows == before, [source.name])
            intake.end_table()
            tree = intake.placings.settle()
            _add_stock_phrases(stock_phrases, spill, tree)
            spill.finish()
    except OSError as error:
        raise InputError(f"Cannot write working files in {workdir}: {error}") from error

    reviews = Reviews(spill, tree, intake)
    if not reviews.report.kept:
        skipped = ", ".join(f"{reason}: {count:,}" for reason, count in reviews.report.skipped.counts.items())
        names = ", ".join(source.name for source in sources[:5]) or "the files, which are all catalogues"
        raise InputError(f"No reviews in {names} ({skipped or 'empty, or only a header'}).")
    if catalog:
        reviews.report.catalog = _catalog_report(catalog, intake, options)
    return reviews


def _add_stock_phrases(stock_phrases: Spill, spill: Spill, tree: Tree) -> None:
    """Number the copies of each phrase in an order that does not depend on that of the files."""
    stock_phrases.finish()
    for batch in stock_phrases.ranges(SPILLED.names):
        fingerprint, placing, kind, value, position = (batch[name].to_numpy() for name in SPILLED.names[:5])
        order = np.lexsort((position, value, kind, tree.ranks[placing], fingerprint))
        spill.add(batch.take(order).set_column(0, "fingerprint", pa.array(tell_apart(fingerprint[order]))))


def _catalog_report(catalog: Catalog, intake: Intake, options: ReadOptions) -> CatalogReport:
    matched, unmatched = intake.matches[True], intake.matches[False]
    if not matched:
        raise InputError(
            f"No review is in the catalogue {options.catalog}: the reviews have keys such as "
            f"{intake.unmatched_key!r} and the catalogue such as {catalog.example_key!r}. Check the file and --key."
        )
    intake.report.notes.add("damaged row in the catalogue", catalog.damaged, [str(options.catalog)])
    rate = matched / (matched + unmatched)
    return CatalogReport(str(options.catalog), list(catalog.domain), matched, unmatched, rate)
