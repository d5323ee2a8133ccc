"""Finds a model's term from what a user typed."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from connote.errors import UnknownWord
from connote.suggest import closest_terms
from connote.tables import Tables
from connote.vectors import Found, Guess

if TYPE_CHECKING:
    from connote.guess import Guesser
    from connote.spelling import Shortlist

_LONGEST = 200
_SUGGESTED = 5
"""Suggestions cost a pass over the vocabulary, so only a batch's first unknown words get them."""


class Vocabulary:
    """The compiled tokeniser is imported late: it takes longer to load than most queries take to answer."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self._tables.words, range(len(self._tables.words)), strict=True))

    @cached_property
    def guesser(self) -> "Guesser":
        from connote.guess import Guesser

        return Guesser(self._tables, self._ids)

    @cached_property
    def _shortlist(self) -> "Shortlist":
        from connote.spelling import Shortlist

        return Shortlist(self._tables.words)

    def find(self, word: str) -> int | None:
        """Spaces, hyphens and underscores between a term's words are all the same."""
        found = self._ids.get(word)
        if found is not None or len(word) > _LONGEST:
            return found
        plain = word.strip().lower()
        if plain in self._ids:
            return self._ids[plain]
        from connote.text import CONTINUED, scan, terms_of

        units = scan([plain, "-".join(plain.split())])
        for terms in np.split(terms_of(self._tables.arrays, units), units.starts[1:-1]):
            if len(terms) and terms[0] >= 0 and (terms[1:] == CONTINUED).all():
                return int(terms[0])
        return None

    def find_all(self, words: Sequence[str], *, guess: bool = False) -> Found:
        ids = list(map(self._ids.get, words))
        if None not in ids:
            return Found(np.array(ids, np.int32), {}, {})
        ids = list(map(self.find, words))
        missing = [place for place, found in enumerate(ids) if found is None]
        guesses = {place: terms for place in missing if guess and (terms := self._guess(words[place]))}
        errors = {
            place: self.unknown(words[place], suggest=rank < _SUGGESTED).as_dict()
            for rank, place in enumerate(place for place in missing if place not in guesses)
        }
        return Found(np.array([found for found in ids if found is not None], np.int32), guesses, errors)

    def require(self, word: str, param: str = "word") -> int:
        found = self.find(word)
        if found is None:
            raise self.unknown(word, param)
        return found

    def find_or_guess(self, word: str, param: str = "word") -> int | Guess:
        return (self.find(word) is None and self._guess(word)) or self.require(word, param)

    def unknown(self, word: str, param: str = "word", *, suggest: bool = True) -> UnknownWord:
        candidates = closest_terms(word.lower(), self._shortlist.of) if suggest else []
        advice = f" Did you mean: {', '.join(candidates)}?" if candidates else ""
        return UnknownWord(
            f"The model has no word {word[:100]!r}.{advice}", param=param, candidates=candidates
        )

    def _guess(self, word: str) -> Guess:
        return self.guesser.of_text(word) if len(word) <= _LONGEST else {}
