"""The one pass over the text. It writes each review's units, which all later passes read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from connote.arrays import Array
from connote.taxonomy import Taxonomy
from connote.text import Units, scan
from connote.text.personal import masked
from connote.text.sentences import sentence_starts
from connote_trainer.corpus.arrays import append_stream, ranges
from connote_trainer.corpus.authors import Authors
from connote_trainer.corpus.spellings import PieceSpellings, Spellings
from connote_trainer.corpus.units import unpack_units
from connote_trainer.team import Team

Result = TypeVar("Result")

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 5_000
_TEXTS_AT_ONCE, _UNITS_AT_ONCE = 1_000, 1 << 18
"""Pieces that fit in the processor's cache scan faster than whole batches."""


class ShuffledReviews(Protocol):
    """What `connote_trainer.reading.read_reviews` returns."""

    @property
    def paths(self) -> Sequence[tuple[str, ...]]: ...
    @property
    def path_counts(self) -> Sequence[int]: ...
    @property
    def scale(self) -> tuple[float, float] | None: ...
    @property
    def sources(self) -> Sequence[Any]: ...
    def batches(self) -> Iterable[Any]: ...


@dataclass(frozen=True)
class Scanned:
    """The units of a corpus that has no words yet."""

    units: Array
    unit_starts: Array
    unit_keys: Array
    team: Team

    def map(self, work: Callable[[Units], Result]) -> Iterator[tuple[slice, Result]]:
        """Some reviews at a time, in order, with what `work` makes of their units."""

        def of_span(span: tuple[int, int]) -> tuple[slice, Result]:
            starts = self.unit_starts[span[0] : span[1] + 1]
            return slice(*span), work(unpack_units(self.units, starts, self.unit_keys))

        return self.team.map(of_span, ranges(self.unit_starts, _UNITS_AT_ONCE, 0, len(self.unit_starts) - 1))


def write_units(
    reviews: ShuffledReviews, taxonomy: Taxonomy, folder: Path, team: Team
) -> tuple[Spellings, int]:
    """Return the spellings and how many reviews to hold out."""
    node_of_path = np.array([taxonomy.nodes[path] for path in reviews.paths])
    held_out = min(int(_HELD_OUT_SHARE * taxonomy[0].reviews), _MOST_HELD_OUT)
    spellings, authors, fingerprints, written = Spellings(), Authors(), list[int](), 0

    def texts() -> Iterator[Any]:
        """The other columns are written on the way."""
        for batch in reviews.batches():
            append_stream(folder, "nodes", node_of_path[batch["path"].to_numpy()])
            for column in ("label", "rating", "product", "date", "source", "row"):
                append_stream(folder, f"{column}s", batch[column].to_numpy())
            if len(fingerprints) <= held_out:
                fingerprints.extend(batch["fingerprint"].to_pylist())
            authors.add(batch)
            count = -(-len(batch) // _TEXTS_AT_ONCE)  # Of equal pieces, so that no process waits.
            for piece in range(count):
                yield batch["text"][piece * len(batch) // count : (piece + 1) * len(batch) // count]

    append_stream(folder, "unit_starts", [0])
    for piece, starts, sentences in team.map(_scanned, texts()):
        append_stream(folder, "units", spellings.add(piece))
        append_stream(folder, "unit_starts", starts[1:] + written)
        append_stream(folder, "sentence_starts", sentences + written)
        written += len(piece.units)
    append_stream(folder, "authors", authors.finish())
    # The copies of a review that is listed in several categories stay on one side.
    return spellings, fingerprints.index(fingerprints[held_out])


def _scanned(texts: Any) -> tuple[PieceSpellings, Array, Array]:
    units = scan(masked(texts.to_pylist(), " "))
    return PieceSpellings.of(units), units.starts, sentence_starts(units)
