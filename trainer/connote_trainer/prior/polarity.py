"""Starts each term's polarity from the base's, where a model with no base starts from the parent domain's."""

import numpy as np

from connote.tables import Tables
from connote.terms.polarity import polarity_of
from connote.terms.stored import Evidence, Polarity
from connote_trainer.analysis.stage import Work


def follow_polarity(work: Work) -> Tables:
    tables, prior = work.tables, work.corpus.prior
    if prior is None or not Polarity.is_in(prior.tables.arrays):
        return tables
    evidence = Evidence.read(tables.arrays) if Evidence.is_in(tables.arrays) else None
    if evidence is None and Polarity.is_in(tables.arrays):
        return tables  # It comes from the fit, which started from the base's.
    theirs = Polarity.read(prior.tables.arrays)
    # What the base learnt from these same reviews must not count twice.
    news = 1 - prior.repeated

    listed, values, above = [], [], [np.zeros(len(tables.words), np.float32)]
    for node, lineage in enumerate(tables.taxonomy.lineages):
        terms, entries = prior.entries(theirs, node)
        inherited = above[len(lineage)]
        polarity = inherited.copy()
        polarity[terms] = theirs.value[entries]
        if evidence:
            span = evidence.span(node)
            rated = span.start + np.flatnonzero(evidence.rated[span])
            seen = evidence.word[rated]
            assumed = inherited[seen] + news[seen] * (polarity[seen] - inherited[seen])
            counted = evidence.positive[rated], evidence.rated[rated], evidence.expected[rated]
            polarity[seen] = polarity_of(*counted, assumed.clip(-0.999, 0.999))
            terms = np.union1d(terms, seen)
        listed.append(terms if node else np.arange(len(polarity), dtype=np.int32))
        values.append(polarity[listed[-1]])
        above[len(lineage) + 1 :] = [polarity]
    start = np.cumsum([0, *map(len, listed)])
    return tables.adding(Polarity(start, np.concatenate(listed), np.concatenate(values)))
