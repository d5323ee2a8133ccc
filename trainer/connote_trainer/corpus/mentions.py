"""A phrase is one token, yet a mention of it is also a mention of each word and phrase inside it."""

from itertools import combinations

import numpy as np

from connote.arrays import Array
from connote.tables import Usage
from connote.text import Phrases


class Mentions:
    def __init__(self, phrases: Phrases) -> None:
        runs = [tuple(word for word in row if word >= 0) for row in phrases.words.tolist()]
        terms = dict(zip(runs, phrases.term.tolist(), strict=True))
        pairs = [
            (term, part[0] if len(part) == 1 else terms[part])
            for run, term in terms.items()
            for first, stop in combinations(range(len(run) + 1), 2)
            if len(part := run[first:stop]) == 1 or (part != run and part in terms)
        ]
        self._wholes, self._parts = np.array(pairs, np.intp).reshape(-1, 2).T

    def of_counts(self, tokens: Array) -> Array:
        mentions = tokens.copy()
        np.add.at(mentions, self._parts, tokens[self._wholes])
        return mentions

    def of_usage(self, tokens: Usage, size: int) -> Usage:
        terms, counts = [], []
        for node in range(len(tokens.start) - 1):
            row = np.zeros(size, tokens.count.dtype)
            row[tokens.word[tokens.span(node)]] = tokens.count[tokens.span(node)]
            row = self.of_counts(row)
            terms.append(np.flatnonzero(row).astype(np.int32))
            counts.append(row[terms[-1]])
        return Usage(np.cumsum([0, *map(len, terms)]), np.concatenate(terms), np.concatenate(counts))
