"""Vectors for whole texts."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from connote.arrays import Array
from connote.guess import Guesser
from connote.jit import kernel
from connote.methods import vectors_of
from connote.tables import Tables, TextWeights, unit_length
from connote.text import UNKNOWN, WORD, Lexicon, Phrases, PlacedUnits, scan

_HALF_WEIGHT_SHARE = 1e-3
"""A word that makes up this share of the corpus counts half as much as a rare one."""
_MOST_GUESSES = 50
"""In one text. It bounds the work that text in another language can cause."""


def frequency_weights(counts: Array, total: int) -> Array:
    """Smooth inverse frequency (Arora et al., 2017)."""
    return (_HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + counts / total)).astype(np.float32)


def embed_texts(tables: Tables, guesser: Guesser, texts: Sequence[str], node: int) -> tuple[Array, Array]:
    """Return the weighted mean of each text's terms in a domain, and how many of its words are known."""
    units = scan(texts)
    words = Lexicon.read(tables.arrays).words_of(units)
    # Vectors of format 1 are stored by their users, so those models and their updates go on as they did.
    is_weighted = TextWeights.is_in(tables.arrays)
    terms = Phrases.of(tables.arrays).joined(words, units.starts) if is_weighted else words
    places = np.flatnonzero(terms >= 0)
    found = [(places.searchsorted(units.starts), terms[places], np.ones(len(places), np.float32))]
    if is_weighted:
        found.append(_guesses(guesser, units, (terms == UNKNOWN) & (units.flags & WORD > 0)))

    distinct = np.unique(np.concatenate([terms for _, terms, _ in found]))
    if is_weighted:
        weights = TextWeights.read(tables.arrays).weight[distinct]
    else:
        weights = frequency_weights(tables.counts[distinct], tables.counts.sum())
    vectors = unit_length(vectors_of(tables).at(node, distinct)) * weights[:, None]
    sums, rows = np.zeros((len(texts), vectors.shape[1]), np.float32), np.empty(len(tables.words), np.int32)
    rows[distinct] = np.arange(len(distinct))
    for starts, terms, shares in found:
        _add_rows(sums, vectors, starts, rows[terms], shares, is_weighted)
    return unit_length(sums), np.diff(np.flatnonzero(words >= 0).searchsorted(units.starts))


def _guesses(guesser: Guesser, units: PlacedUnits, is_unknown: Array) -> tuple[Array, Array, Array]:
    """Where each text's guessed terms start, those terms, and their shares."""
    places, guess = np.flatnonzero(is_unknown), cache(guesser.of_word)
    bounds, begins, ends = (
        places.searchsorted(units.starts).tolist(),
        units.begins[places],
        units.ends[places],
    )
    spans = list(map(slice, begins.tolist(), ends.tolist()))
    starts, terms, shares = [0], list[int](), list[float]()
    for first, stop in pairwise(bounds):
        for span in spans[first : min(stop, first + _MOST_GUESSES)]:
            guessed = guess(units.text[span])
            terms += guessed
            shares += guessed.values()
        starts.append(len(terms))
    return np.array(starts), np.array(terms, np.int32), np.array(shares, np.float32)


@kernel
def _add_rows(sums: Array, table: Array, starts: Array, rows: Array, shares: Array, damped: bool) -> None:
    """Add each text's span of `rows`. If `damped`, a row's nth use counts 1/n, much as log frequency does."""
    uses = np.zeros(len(table), np.float32)
    for text in range(len(sums)):
        for at in range(starts[text], starts[text + 1]):
            row = rows[at]
            uses[row] += 1
            share = shares[at] / uses[row] if damped else shares[at]
            for column in range(table.shape[1]):
                sums[text, column] += share * table[row, column]
        for row in rows[starts[text] : starts[text + 1]]:
            uses[row] = 0
