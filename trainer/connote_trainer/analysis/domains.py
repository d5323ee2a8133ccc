"""How kind each domain's reviews are."""

import numpy as np

from connote.tables import Standing, Tables
from connote_trainer.analysis.stage import Work
from connote_trainer.topics.tally import Tally

_CHUNK_TOKENS = 1 << 22


def measure_standing(work: Work) -> Tables:
    corpus = work.corpus
    tally, sums = Tally(corpus, 1, 4, np.float64), np.zeros((len(corpus.taxonomy), 4))
    for first, stop in corpus.chunks(_CHUNK_TOKENS):
        labels, ratings = corpus.labels[first:stop], corpus.ratings[first:stop].astype(np.float64)
        rated = ~np.isnan(ratings)
        rows = np.column_stack([labels == 1, np.nan_to_num(ratings), rated | (labels >= 0), rated])
        tally.add(corpus.nodes[first:stop], rows)
    nodes, rows = tally.by_subtree()
    sums[nodes] = rows
    means = np.divide(sums[:, :2], sums[:, 2:], out=np.full((len(sums), 2), np.nan), where=sums[:, 2:] > 0)
    return work.tables.adding(Standing(means, np.array(corpus.scale or (np.nan, np.nan), np.float64)))
