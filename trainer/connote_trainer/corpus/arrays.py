"""A prepared corpus: plain arrays, mapped from one folder."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.languages import Profile, profile_of
from connote.tables import Usage
from connote.taxonomy import Domain, Taxonomy
from connote_trainer.prior.matched import Prior

STREAMS = {
    "tokens": np.int32,
    "starts": np.int64,
    "nodes": np.int32,
    "labels": np.int8,
    "ratings": np.float32,
    "authors": np.uint64,
    "products": np.uint64,
    "dates": np.int32,
    "sources": np.int32,
    "rows": np.int64,
    "units": np.int32,
    "unit_starts": np.int64,
    "sentence_starts": np.int64,
}
"""The arrays that grow with the corpus. They are written piece by piece, so they have no header."""

FLAG_BITS = 2


def append_stream(folder: Path, name: str, values: Any) -> None:
    with (folder / f"{name}.bin").open("ab") as file:
        file.write(np.ascontiguousarray(values, dtype=STREAMS[name]).data)


def map_stream(path: Path, dtype: Any) -> Array:
    if not path.exists() or not path.stat().st_size:
        return np.zeros(0, dtype)
    return np.asarray(np.memmap(path, dtype=dtype, mode="r"))


@dataclass(frozen=True)
class Corpus:
    """Reviews in shuffled order. The first `held_out` of them judge the model and are not fitted."""

    tokens: Array
    """Word ids. Review `r` owns `starts[r]:starts[r + 1]`; words outside the vocabulary are left out."""
    starts: Array
    nodes: Array
    labels: Array
    """1 is positive, 0 negative, and -1 neutral or unlabelled."""
    ratings: Array
    """On `scale`, or NaN."""
    authors: Array
    """A hash of each listing's user, or else of its review. `people.People` counts them."""
    products: Array
    """A hash of what is reviewed, or 0."""
    dates: Array
    """Days since 1970, or the least int32."""
    sources: Array
    """With `rows`, where each review was read: `source_names[source]` and the row make a position."""
    rows: Array
    units: Array
    """Everything that the scanner saw: a row of `unit_keys`, shifted left, above the unit's flags."""
    unit_starts: Array
    sentence_starts: Array
    """The first unit of every sentence, in order. No sentence spans two reviews."""
    unit_keys: Array
    source_names: list[str]
    """Such as "a.csv, row"."""
    arrays: Mapping[str, Array]
    """The lexicon and the usage counts, which go into the model as they are."""
    words: list[str]
    taxonomy: Taxonomy
    held_out: int
    language: Profile
    least_people: int
    """What fewer have written must stay out of the model."""
    scale: tuple[float, float] | None
    checksum: str
    """Of the tokens, domains and labels, so that a checkpoint can tell its own corpus."""
    prior: Prior | None
    """The model that the run starts from. Its terms and domains are listed too, even those with no uses."""

    @classmethod
    def open(cls, folder: Path) -> "Corpus":
        about = json.loads((folder / "corpus.json").read_text())
        arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
        return cls(
            **{name: map_stream(folder / f"{name}.bin", dtype) for name, dtype in STREAMS.items()},
            unit_keys=arrays.pop("unit_keys"),
            arrays=arrays,
            words=about["words"],
            source_names=about["source_names"],
            taxonomy=Taxonomy(
                [Domain(tuple(path), parent, reviews) for path, parent, reviews in about["domains"]],
                {tuple(path): node for path, node in about["merged"]},
            ),
            held_out=about["held_out"],
            language=profile_of(about["language"]),
            least_people=about["least_people"],
            scale=about["scale"] and tuple(about["scale"]),
            checksum=about["checksum"],
            prior=None,
        )

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def usage(self) -> Usage:
        return Usage.read(self.arrays)

    @cached_property
    def counts(self) -> Array:
        return self.usage.counts(0, np.arange(len(self.words)))

    @cached_property
    def has_both_labels(self) -> bool:
        return bool((self.labels == 0).any() and (self.labels == 1).any())

    @property
    def fitted_tokens(self) -> int:
        return int(self.starts[-1] - self.starts[self.held_out])

    def chunks(self, tokens: int, first: int = 0, stop: int | None = None) -> Iterator[tuple[int, int]]:
        """Cut reviews `first:stop` into ranges of about `tokens` tokens."""
        return ranges(self.starts, tokens, first, len(self) if stop is None else stop)


def ranges(starts: Array, size: int, first: int, stop: int) -> Iterator[tuple[int, int]]:
    while first < stop:
        end = min(stop, max(first + 1, int(starts.searchsorted(starts[first] + size))))
        yield first, end
        first = end
