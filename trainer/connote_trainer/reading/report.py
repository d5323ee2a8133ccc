"""The account of every row: kept, or skipped for a reason."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from connote.errors import ConnoteError

EXAMPLES = 3


@contextmanager
def located(where: str) -> Iterator[None]:
    """Say in which file, or at which row, a failure arose."""
    try:
        yield
    except ConnoteError as error:
        raise type(error)(f"{where}: {error.message}", candidates=error.candidates) from error


@dataclass
class Tally:
    """How often each thing happened, and the first few places."""

    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)

    def add(self, what: str, count: int, positions: Iterable[str]) -> None:
        if count:
            self.counts[what] = self.counts.get(what, 0) + count
            examples = self.examples.setdefault(what, [])
            examples += islice(positions, EXAMPLES - len(examples))


@dataclass
class FileReport:
    name: str
    format: str = ""
    encoding: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)  # By role: text, rating, label, domain and so on.
    rows: int = 0


@dataclass
class CatalogReport:
    name: str
    domain: list[str]
    matched: int
    unmatched: int
    match_rate: float


@dataclass
class Report:
    """`rows` is `kept` plus `skipped`. A review in several categories counts in each of `domains`."""

    rows: int = 0
    kept: int = 0
    skipped: Tally = field(default_factory=Tally)
    labels: dict[str, int] = field(default_factory=dict)
    domains: dict[str, int] = field(default_factory=dict)
    ratings: dict[str, int] = field(default_factory=dict)
    scale: tuple[float, float] | None = None
    files: list[FileReport] = field(default_factory=list)
    catalog: CatalogReport | None = None
    notes: Tally = field(default_factory=Tally)  # About rows that were kept, and about whole files.
    dates: list[str] | None = None  # The first and the last.
    suggestions: dict[str, list[str]] = field(default_factory=dict)  # Unused columns, by the option to try.

    def as_dict(self) -> dict[str, Any]:
        return {
            **asdict(self),
            "skipped": dict(self.skipped.counts),
            "notes": dict(self.notes.counts),
            "examples": self.skipped.examples | self.notes.examples,
            "scale": list(self.scale) if self.scale else None,
        }
