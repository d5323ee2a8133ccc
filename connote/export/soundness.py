"""Checks that an imported model holds together. A checksum shows only that it is what its maker wrote."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from connote.examples.query import Examples
from connote.examples.stored import stored_text
from connote.methods import METHODS, vectors_of
from connote.sentiment import Scorer
from connote.store.manifest import Manifest
from connote.tables import Embeddings, Filler, Tables, TextWeights, Usage
from connote.terms import WordFigures
from connote.text import Phrases
from connote.topics.query import Topics
from connote.topics.stored import TopicCounts

_Name = Annotated[str, Field(pattern=r"^[^\x00]+$")]  # PostgreSQL's text cannot hold a NUL.
_Count = Annotated[int, Field(ge=0, lt=2**63)]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True)


class _Domains(_Part):
    parent: list[NonNegativeInt | None] = Field(min_length=1)
    path: list[list[_Name]]
    reviews: list[_Count]


class _Merged(_Part):
    path: list[list[_Name]]
    node: list[NonNegativeInt]


class _Words(_Part):
    word: list[_Name] = Field(min_length=1)
    count: list[_Count]
    p_common: list[float | None]


class _Arrays(_Part):
    name: list[_Name]


class _Manifest(_Part):
    method: str
    settings: dict[str, Any]
    metrics: dict[str, Any]
    domains: _Domains
    merged_categories: _Merged
    words: _Words
    arrays: _Arrays


def check_manifest(manifest: Manifest) -> None:
    try:
        _Manifest.model_validate(manifest)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    _require(manifest["method"] in METHODS, "its method is unknown")
    for part in ("domains", "merged_categories", "words", "arrays"):
        _require(len(set(map(len, manifest[part].values()))) == 1, f"the columns of {part} differ in length")


def check_tables(tables: Tables) -> None:
    tree, arrays = tables.taxonomy, tables.arrays
    root, *others = tree.domains
    _require(
        root.parent is None
        and all(each.parent is not None and each.parent < node for node, each in enumerate(others, 1))
        and len({each.path for each in tree.domains}) == len(tree)
        and all(node < len(tree) for node in tree.merged.values()),
        "its domains are not a tree",
    )
    rows = Embeddings.read(arrays)
    _require(len(rows.root) == len(set(tables.words)), "its words and vectors differ")
    # As stored, since looking a vector up takes its numbers to be finite.
    _require(np.isfinite(rows.root).all() and np.isfinite(rows.offset).all(), "its vectors are not finite")
    for name, words in arrays.items():
        start = arrays.get(f"{name.removesuffix('.word')}.start")
        if name.endswith(".word") and start is not None:  # A `WordsByNode`.
            spans = (
                len(start) == len(tree) + 1 and start[-1] == len(words) and (start[1:] >= start[:-1]).all()
            )
            _require(spans and ((words >= 0) & (words < len(tables.words))).all(), f"{name} is out of range")
    _check_terms(tables)
    Scorer(tables)  # It reads each array that sentiment needs.
    if TopicCounts.is_in(arrays):
        Topics(tables)
    if stored_text(arrays):
        Examples(tables)
    vectors, figures, usage = vectors_of(tables), WordFigures(tables), Usage.read(arrays)
    for node in range(len(tree)):
        words = usage.word[usage.span(node)]
        _require(np.isfinite(vectors.at(node, words)).all(), "its vectors are not finite")
        figures.polarity(node, words)


def _check_terms(tables: Tables) -> None:
    """Compiled code follows these tables without looking at their bounds."""
    size, arrays, phrases = len(tables.words), tables.arrays, Phrases.of(tables.arrays)
    in_range = ((phrases.term >= 0) & (phrases.term < size)).all() and (phrases.words < size).all()
    rebuilt = Phrases.build(phrases.term, phrases.words).named()
    is_same = all(np.array_equal(array, rebuilt[name]) for name, array in phrases.named().items())
    _require(in_range and is_same, "its phrases are out of range")
    for group in (Filler, TextWeights):
        for name, column in group.read(arrays).named().items() if group.is_in(arrays) else ():
            _require(column.shape == (size,) and np.isfinite(column).all(), f"{name} is out of range")


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
