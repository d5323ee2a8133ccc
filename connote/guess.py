"""Explains an unknown word by known terms: "labtop" by "laptop", "airfryer" by its parts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from connote.spelling import Speller, is_spelt
from connote.tables import Tables
from connote.text import CONTINUED, WORD, scan, terms_of
from connote.text.characters import spelling
from connote.vectors import Guess

_LEAST_PART, _LEAST_STEM = 3, 5
_MOST_WORDS = 8
_STRETCHED = re.compile(r"(.)\1{2,}")


class Guesser:
    def __init__(self, tables: Tables, ids: Mapping[str, int]) -> None:
        self._tables, self._ids = tables, ids
        self._counts, self._total = tables.counts.data, int(tables.counts.sum())

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._tables.words)

    def of_text(self, text: str) -> Guess:
        """The mean of a few words, each of them known or guessed."""
        units = scan([text])
        terms = terms_of(self._tables.arrays, units).tolist()
        places = [at for at, term in enumerate(terms) if term != CONTINUED and units.flags[at] & WORD]
        shares = defaultdict[int, float](float)
        for at in places if len(places) <= _MOST_WORDS else ():
            typed = units.text[units.begins[at] : units.ends[at]]
            for term, share in ({terms[at]: 1.0} if terms[at] >= 0 else self.of_word(typed)).items():
                shares[term] += share
        return _normalised(shares)

    def of_word(self, typed: str) -> Guess:
        """Each reading counts by its expected uses, squared, so that a clear winner stands alone."""
        typed = _STRETCHED.sub(r"\1\1", spelling(typed)).removesuffix("'s")
        if not is_spelt(typed):
            return {}
        shares = defaultdict[int, float](float)
        for terms, expected in self._readings(typed):
            for term in terms:
                shares[term] += expected**2 * (len(self._tables.words[term]) / len(typed) if terms[1:] else 1)
        return _normalised(shares or self._stem(typed))

    def _readings(self, typed: str) -> Iterator[tuple[list[int], float]]:
        if (itself := self._ids.get(typed)) is not None:
            yield [itself], self._total
        for term, chance in self._speller.near(typed).items():
            yield [term], chance * self._uses(term)
        for cut in range(_LEAST_PART, len(typed) - _LEAST_PART + 1):
            first, second = self._ids.get(typed[:cut]), self._ids.get(typed[cut:])
            if first is None or second is None:
                continue
            whole = self._ids.get(
                f"{typed[:cut]} {typed[cut:]}", self._ids.get(f"{typed[:cut]}-{typed[cut:]}")
            )
            if whole is None:
                yield [first, second], self._uses(first) * self._uses(second) / self._total
            else:
                yield [whole], self._uses(whole)

    def _stem(self, typed: str) -> Guess:
        """The longest word that begins or ends it, if that is at least half of it."""
        for length in range(len(typed) - 1, max(_LEAST_STEM, len(typed) // 2) - 1, -1):
            for part in (typed[:length], typed[-length:]):
                if part in self._ids:
                    return {self._ids[part]: 1}
        return {}

    def _uses(self, term: int) -> int:
        return self._counts[term] + 1


def _normalised(shares: Guess) -> Guess:
    total = sum(shares.values())
    return {term: share / total for term, share in shares.items() if share > total / 100}
