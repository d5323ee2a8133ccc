"""The reviews that an evaluation holds in memory, and their places in a model's tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from connote.arrays import Array
from connote.tables import Tables
from connote.taxonomy import Taxonomy, path_name
from connote.text import scan, terms_of
from connote_trainer.reading import ReadOptions, Report
from connote_trainer.scratch import opened_reviews

MOST_REVIEWS = 200_000


@dataclass(frozen=True)
class Sample:
    """One entry for each category that a review is in. The entries of a review share a fingerprint."""

    texts: list[str]
    labels: Array
    fingerprints: Array
    categories: Array
    """Indexes into `paths`."""
    paths: Sequence[tuple[str, ...]]
    report: Report

    @property
    def is_whole(self) -> bool:
        return len(self.texts) == sum(self.report.domains.values())

    def distinct(self, chosen: Array) -> Array:
        """Of the entries that a mask chooses, the first of each review."""
        entries = np.flatnonzero(chosen)
        return entries[np.unique(self.fingerprints[entries], return_index=True)[1]]


def read_sample(source: Any, options: ReadOptions, most: int = MOST_REVIEWS) -> Sample:
    """Reviews arrive shuffled, so the first `most` are a random sample."""
    with opened_reviews(source, options) as reviews:
        batches = []
        for batch in reviews.batches():
            batches.append(batch)
            if sum(map(len, batches)) >= most:
                break
        table = pa.Table.from_batches(batches)[:most]
    labels, fingerprints, categories = (table[name].to_numpy() for name in ("label", "fingerprint", "path"))
    return Sample(table["text"].to_pylist(), labels, fingerprints, categories, reviews.paths, reviews.report)


def place(sample: Sample, taxonomy: Taxonomy) -> tuple[Array, dict[str, str]]:
    """Return each entry's node, and the ancestor that answers for each category that the tree lacks."""
    nodes, unknown = np.zeros(len(sample.paths), np.int32), {}
    for category in np.unique(sample.categories).tolist():
        path = sample.paths[category]
        nodes[category], known = taxonomy.nearest(path)
        if not known:
            unknown[path_name(path)] = taxonomy[nodes[category]].name
    return nodes[sample.categories], dict(sorted(unknown.items()))


def known_words(tables: Tables, texts: Sequence[str]) -> tuple[Array, Array]:
    """Return the ids of the texts' words that the model knows, and where each text's ids start."""
    units = scan(texts)
    words = terms_of(tables.arrays, units)
    return words[words >= 0], np.concatenate([[0], np.cumsum(words >= 0)])[units.starts]
