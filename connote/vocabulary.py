"""Finds a model's word from what a user typed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from connote.arrays import Array
from connote.errors import Problem, UnknownWord
from connote.suggest import closest
from connote.tables import Tables

_LONGEST = 200
_SUGGESTED = 5
"""Suggestions cost a pass over the vocabulary, so only a batch's first unknown words get them."""


class Vocabulary:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self._tables.words, range(len(self._tables.words)), strict=True))

    def find(self, word: str) -> int | None:
        found = self._ids.get(word)
        if found is not None or len(word) > _LONGEST:
            return found
        plain = word.strip().lower()
        if plain in self._ids:
            return self._ids[plain]
        # Imported late: the compiled tokeniser takes longer to load than most queries take to answer.
        from connote.text import Lexicon

        return Lexicon.read(self._tables.arrays).word(plain)

    def find_all(self, words: Sequence[str]) -> tuple[Array, dict[int, Problem]]:
        """Return the ids of the known words, and the error at the place of each unknown one."""
        ids = [self.find(word) for word in words]
        missing = [place for place, found in enumerate(ids) if found is None]
        errors = {
            place: self.unknown(words[place], suggest=rank < _SUGGESTED).as_dict()
            for rank, place in enumerate(missing)
        }
        return np.array([found for found in ids if found is not None], np.int32), errors

    def require(self, word: str, param: str = "word") -> int:
        found = self.find(word)
        if found is None:
            raise self.unknown(word, param)
        return found

    def unknown(self, word: str, param: str = "word", *, suggest: bool = True) -> UnknownWord:
        candidates = closest(word.lower(), self._tables.words) if suggest else []
        advice = f" Did you mean: {', '.join(candidates)}?" if candidates else ""
        return UnknownWord(
            f"The model has no word {word[:100]!r}.{advice}", param=param, candidates=candidates
        )
