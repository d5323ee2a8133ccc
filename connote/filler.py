"""Terms with no subject matter of their own: grammar words and bare numbers."""

from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.languages import Profile

_COMMONEST, _COMMON_SHARE = 30, 0.003
"""Without a profile, the grammar words are those of the commonest that have this share of all uses."""


def filler_words(words: Sequence[str], counts: Array, language: Profile) -> Array:
    """A mask over `words`, which come commonest first."""
    is_number = [not word[0].isalpha() and not any(map(str.isalpha, word)) for word in words]
    return _grammar_words(words, counts, language) | is_number


def _grammar_words(words: Sequence[str], counts: Array, language: Profile) -> Array:
    if not language.grammar:
        return (np.arange(len(words)) < _COMMONEST) & (counts >= _COMMON_SHARE * counts.sum())
    listed = language.grammar | {word.replace("n't", "nt") for word in language.grammar}
    return np.fromiter(map(listed.__contains__, words), bool, len(words))
