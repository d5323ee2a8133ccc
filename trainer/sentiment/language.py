"""Learns what the corpus's language looks like from its own word counts."""

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.sentiment import language as kind
from connote.sentiment.language import Language
from connote.text import WORD, Lexicon, scan
from trainer.corpus.arrays import FLAG_BITS, Corpus, ranges

_MOST_UNITS, _UNITS_AT_ONCE = 1 << 25, 1 << 22
_COMMON_SHARE = 0.9
"""The common words are the fewest that make up this share of the text."""
_EVIDENCE = {
    kind.NUMBER: 0.0,
    kind.FOREIGN: -2.5,
    kind.RARE_SHORT: -0.4,
    kind.RARE: 0.6,
    kind.COMMON_SHORTEST: 0.5,
    kind.COMMON_SHORT: 1.2,
    kind.COMMON: 2.0,
}
_UNKNOWN_IN_FOREIGN, _UNKNOWN_IN_MISSPELT = 0.8, 0.25


def learn_language(corpus: Corpus, first: int) -> Language:
    """Use the reviews from `first` on. They are shuffled, so the start of a huge corpus stands for all of it."""
    starts = corpus.unit_starts
    stop = min(len(corpus), int(starts.searchsorted(starts[first] + _MOST_UNITS)))

    def tally(marked: Array) -> tuple[Array, Array]:
        counts, company = np.zeros(len(marked), np.int64), np.zeros(len(marked))
        for begin, end in ranges(starts, _UNITS_AT_ONCE, first, stop):
            _tally(corpus.units, starts[begin : end + 1], marked, counts, company)
        return counts, company

    counts, _ = tally(np.zeros(len(corpus.unit_keys), np.bool_))
    total, descending = max(int(counts.sum()), 1), np.sort(counts)[::-1]
    common = counts >= descending[np.cumsum(descending).searchsorted(_COMMON_SHARE * counts.sum())]
    # The words of the odd review in another language keep company with few common ones.
    foreign = tally(common)[1] < counts * _COMMON_SHARE * 0.6
    letters = _letters(corpus)
    kinds = np.select(
        [letters == 0, foreign, ~common & (letters <= 4), ~common, letters <= 2, letters == 3],
        [kind.NUMBER, kind.FOREIGN, kind.RARE_SHORT, kind.RARE, kind.COMMON_SHORTEST, kind.COMMON_SHORT],
        kind.COMMON,
    )
    least = 2 if total > 200_000 else 1
    known = counts >= least
    table = Lexicon.build(corpus.unit_keys[known], kinds[known].astype(np.int32))
    # A small corpus does not know its own language well, so it holds less against a new word.
    unknown_share = np.clip(counts[counts <= least].sum() / total, _UNKNOWN_IN_MISSPELT, _UNKNOWN_IN_FOREIGN)
    evidence = [*map(_EVIDENCE.get, range(len(_EVIDENCE))), np.log(unknown_share / _UNKNOWN_IN_FOREIGN)]
    return Language(table.keys, table.words, np.array(evidence))


def _letters(corpus: Corpus) -> Array:
    """Each unit's length, or 0 for a number. Only the vocabulary is spelled out: the rest count as short."""
    units = scan(corpus.words)
    lengths = np.where(
        [units.text[begin].isdigit() for begin in units.begins.tolist()], 0, units.ends - units.begins
    )
    keys, places = np.unique(units.keys, return_index=True)
    found = np.minimum(keys.searchsorted(corpus.unit_keys), len(keys) - 1)
    return np.where(keys[found] == corpus.unit_keys, lengths[places][found], 3)


@kernel
def _tally(units: Array, starts: Array, marked: Array, counts: Array, company: Array) -> None:
    """Count each word, and add to its company the share of its review's words that are marked."""
    for review in range(len(starts) - 1):
        words = marked_words = 0
        for at in range(starts[review], starts[review + 1]):
            words += units[at] & WORD
            marked_words += units[at] & WORD & marked[units[at] >> FLAG_BITS]
        # A review of a word or two is too short to be called foreign.
        share = (marked_words + 3) / (words + 3)
        for at in range(starts[review], starts[review + 1]):
            counts[units[at] >> FLAG_BITS] += units[at] & WORD
            company[units[at] >> FLAG_BITS] += (units[at] & WORD) * share
