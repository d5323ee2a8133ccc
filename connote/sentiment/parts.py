"""The sentences of texts, and the things that they name, each with its place and its tone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np

from connote.arrays import Array
from connote.queries.sentiment import Sentence, Target, ToneName
from connote.sentiment.opinions import Opinions, Tone, Tones
from connote.text import PlacedUnits
from connote.text.sentences import sentence_starts

TONES = {tone.value: cast(ToneName, tone.name.lower()) for tone in Tone}

Trie = dict[int | None, Any]
"""From a unit's key to the targets that go on with it. `None` is a key where one ends."""

_MOST_AT_A_PLACE = 4


def trie_of(targets: Iterable[str], keys: Mapping[str, Sequence[int]]) -> Trie:
    trie: Trie = {}
    for target in targets:
        branch = trie
        for key in keys[target]:
            branch = branch.setdefault(key, {})
        branch[None] = None
    return trie


@dataclass(frozen=True)
class TextParts:
    texts: Sequence[str]
    units: PlacedUnits
    """With typos corrected."""
    opinions: Opinions
    readable: Array

    @cached_property
    def sentence_starts(self) -> Array:
        return sentence_starts(self.units)

    def sentences(self) -> list[list[Sentence]]:
        firsts = self.sentence_starts
        stops = np.append(firsts, len(self.units.keys))[1:]
        return self._rows(firsts, stops, self.opinions.of_spans(firsts, stops))

    def mentions(self, firsts: Array, stops: Array) -> list[list[Target]]:
        """Each text's rows for these spans of units, in the order given."""
        rows = self._rows(firsts, stops, self.opinions.of_mentions(firsts, stops, self.sentence_starts))
        return [
            [cast(Target, {"text": text[row["start"] : row["end"]], **row}) for row in own]
            for text, own in zip(self.texts, rows, strict=True)
        ]

    def find(self, tries: Sequence[Trie]) -> tuple[Array, Array]:
        """The spans of units where each text has one of its own targets, in the text's order."""
        keys, spans = self.units.keys.tolist(), []
        for trie, (first, stop) in zip(tries, pairwise(self.units.starts.tolist()), strict=True):
            for start in [at for at in range(first, stop) if keys[at] in trie] if trie else ():
                branch, at, found = trie, start, []
                while at < stop and keys[at] in branch:
                    branch, at = branch[keys[at]], at + 1
                    if None in branch:
                        found.append((start, at))
                spans += found[-_MOST_AT_A_PLACE:]  # Or "a", "a a", "a a a" would multiply the reply.
        firsts, stops = np.array(spans, np.int64).reshape(-1, 2).T.copy()
        return firsts, stops

    def _rows(self, firsts: Array, stops: Array, tones: Tones) -> list[list[Sentence]]:
        owners = self.units.starts.searchsorted(firsts, "right") - 1
        offsets = self.units.text_starts[owners]
        columns = (
            owners,
            self.units.begins[firsts] - offsets,
            self.units.ends[stops - 1] - offsets,
            np.where(self.readable[owners], tones.tone, Tone.UNKNOWN),
            tones.probability.round(4),
        )
        rows: list[list[Sentence]] = [[] for _ in self.texts]
        for owner, start, end, tone, chance in zip(*(column.tolist() for column in columns), strict=True):
            probability = None if tone < 0 else chance
            rows[owner].append({"start": start, "end": end, "tone": TONES[tone], "probability": probability})
        return rows
