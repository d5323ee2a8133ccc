"""A domain's vectors in word2vec's two formats."""

import re

import numpy as np

from connote.export.files import Location, Summary, format_of, new_file
from connote.index import used_words
from connote.methods import vectors_of
from connote.model import Model
from connote.options import check_options
from connote.queries.base import DomainName
from connote.queries.neighbors import ScopeOption
from connote.queries.vectors import RepresentationOption
from connote.tables import Usage

_IS_BINARY = {".txt": False, ".vec": False, ".bin": True}
_BATCH = 4096


def write_vectors(
    model: Model,
    path: Location,
    domain: DomainName = None,
    *,
    scope: ScopeOption = "domain",
    representation: RepresentationOption = None,
    overwrite: bool = False,
) -> Summary:
    """`scope` chooses the words as it does for neighbours, so another tool finds the same ones."""
    check_options(write_vectors, {"scope": scope, "representation": representation})
    binary, tables = format_of(path, _IS_BINARY), model.tables
    node, usage, vectors = tables.taxonomy.resolve(domain), Usage.read(tables.arrays), vectors_of(tables)
    words = used_words(tables, node) if scope == "domain" else np.arange(len(tables.words))
    # Readers take the order for a ranking by frequency, as gensim's `limit` does.
    words = words[np.argsort(-usage.counts(node, words).astype(np.int64), kind="stable")]
    dim = vectors.at(node, words[:1], representation).shape[1]
    numbers = b" ".join([b"%.9g"] * dim)  # Nine digits bring a float32 back exactly.
    with new_file(path, overwrite=overwrite) as file:
        file.write(b"%d %d\n" % (len(words), dim))
        for start in range(0, len(words), _BATCH):
            batch = words[start : start + _BATCH]
            rows = vectors.at(node, batch, representation).astype("<f4")
            for word, row in zip(batch.tolist(), rows, strict=True):
                name = re.sub(r"\s", "_", tables.words[word]).encode()  # A space ends the word.
                file.write(b"%s %s\n" % (name, row.tobytes() if binary else numbers % tuple(row.tolist())))
    return {"model": model.name, "domain": tables.taxonomy[node].name, "words": len(words), "dim": dim}
