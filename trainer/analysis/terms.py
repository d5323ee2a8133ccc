"""Adds what the term rankings and `p_common` need to a fitted model."""

from dataclasses import replace

import numpy as np

from connote.tables import Embeddings, Tables
from connote.terms.stored import Commonality
from trainer.corpus import Corpus


def analyse_terms(corpus: Corpus, tables: Tables, threads: int) -> Tables:
    if tables.method != "joint":
        return tables
    rows = Embeddings.read(tables.arrays)
    drift = np.linalg.norm(rows.offset, axis=1) / np.linalg.norm(rows.root, axis=1)[rows.word]
    stored = Commonality(rows.start, rows.word, np.exp(-(drift**2)))
    words = len(tables.words)
    p_common = (np.bincount(rows.word, stored.p_common, words) + 1) / (
        np.bincount(rows.word, None, words) + 1
    )
    return replace(tables, p_common=p_common.astype(np.float32), arrays={**tables.arrays, **stored.named()})
