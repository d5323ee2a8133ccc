"""The sentiment query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from connote.arrays import Array
from connote.errors import Unsupported
from connote.methods import method_of
from connote.queries.sentiment import Sentiment, Span
from connote.sentiment.explanation import explanations
from connote.sentiment.judge import Judge, Verdicts
from connote.sentiment.language import Language, Reading
from connote.sentiment.linear import LabelModel
from connote.sentiment.opinions import Opinions, Tone
from connote.sentiment.parts import TONES, TextParts, Trie, trie_of
from connote.tables import Tables
from connote.text import PlacedUnits, Units, scan, terms_of

LABELS: dict[int, Literal["positive", "negative", "unknown"]] = {1: "positive", 0: "negative", -1: "unknown"}

Targets = tuple[str, ...] | None

_CHARACTERS_AT_ONCE = 1 << 19
"""Enough that each table is read many times while it is in the processor's cache."""


@dataclass(frozen=True)
class Scores:
    """One entry a review. `probability` and `rating` mean nothing where it is not `readable`."""

    probability: Array
    """Of positive."""
    readable: Array
    coverage: Array
    rating: Array | None
    """On the training scale, if there were stars."""
    tone: Array | None = None
    """Values of `Tone`. Other scorers, which are measured beside this one, have none."""

    @classmethod
    def of(cls, reading: Reading, verdicts: Verdicts) -> "Scores":
        # "👍" and "10/10" are in no language, and say enough.
        readable = reading.readable | (reading.wordless & verdicts.has_known_words)
        tone = np.where(readable, verdicts.tones.tone, Tone.UNKNOWN)
        return cls(verdicts.tones.probability, readable, reading.coverage, verdicts.rating, tone)

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        names = [name for name, column in vars(parts[0]).items() if column is not None]
        return replace(
            parts[0], **{name: np.concatenate([vars(part)[name] for part in parts]) for name in names}
        )

    @property
    def labels(self) -> Array:
        """Keys of `LABELS`."""
        return np.where(self.readable, self.probability >= 0.5, -1)


class Scorer:
    """Threads may share one: it only reads the tables."""

    def __init__(self, tables: Tables) -> None:
        self._tables, arrays = tables, tables.arrays
        self.is_trained = LabelModel.is_in(arrays)
        if self.is_trained:
            self._judge, self._language = Judge.read(arrays, tables.taxonomy), Language.read(arrays)

    def scores(self, texts: Sequence[str], nodes: Array) -> Scores:
        """Score any number of texts, each in the domain of its node."""
        return Scores.joined([self._score(texts[span], nodes[span])[0] for span in self._pieces(texts)])

    def opinions(self, units: Units, nodes: Array) -> Opinions:
        """What each unit says, from which any number of sentences and mentions can be judged."""
        return self._judge.opinions(self._language.reading(units).units, nodes)

    def results(
        self,
        texts: Sequence[str],
        nodes: Array,
        *,
        explain: bool = False,
        sentences: bool = False,
        targets: Sequence[Targets] = (),
    ) -> list[Sentiment]:
        """The same as plain JSON, as the API gives it. `targets` has an entry for each text."""
        results = []
        for span in self._pieces(texts):
            scores, verdicts, parts = self._score(texts[span], nodes[span])
            rows = self._rows(scores, nodes[span])
            if explain:
                for row, spans in zip(rows, self._explanations(parts, verdicts, nodes[span]), strict=True):
                    row["explanation"] = [] if row["probability"] is None else spans
            if sentences:
                for row, found in zip(rows, parts.sentences(), strict=True):
                    row["sentences"] = found
            if any(asked is not None for asked in targets[span]):
                mentions = parts.mentions(*parts.find(self._tries(targets[span])))
                for row, asked, own in zip(rows, targets[span], mentions, strict=True):
                    if asked is not None:
                        row["targets"] = own
            results += rows
        return results

    def _pieces(self, texts: Sequence[str]) -> Iterator[slice]:
        """Yield at least one piece, which may be empty."""
        if not self.is_trained:
            raise Unsupported(f"This model has no sentiment: {self._why_untrained()}")
        first = characters = 0
        for stop, text in enumerate(texts):
            if characters > _CHARACTERS_AT_ONCE:
                yield slice(first, stop)
                first, characters = stop, 0
            characters += len(text)
        yield slice(first, len(texts))

    def _why_untrained(self) -> str:
        if not method_of(self._tables).learns_sentiment:
            return f"the {self._tables.method} method does not learn it. Train with --method joint."
        return (
            "its reviews had no labels, or all had the same one. "
            "Train on positive and negative reviews, with --rating or --label."
        )

    def _read(self, texts: Sequence[str]) -> tuple[PlacedUnits, Reading]:
        units = scan(texts)
        reading = self._language.reading(units)
        return replace(units, keys=reading.units.keys), reading

    def _score(self, texts: Sequence[str], nodes: Array) -> tuple[Scores, Verdicts, TextParts]:
        units, reading = self._read(texts)
        verdicts = self._judge.verdicts(units, nodes)
        scores = Scores.of(reading, verdicts)
        return scores, verdicts, TextParts(texts, units, verdicts.opinions, scores.readable)

    def _tries(self, targets: Sequence[Targets]) -> list[Trie]:
        """Targets are read as texts are, so that case, hyphens and typos hide no mention."""
        distinct = list({target for own in set(targets) for target in own or ()})
        units = self._read(distinct)[0]
        keys, starts = units.keys.tolist(), units.starts.tolist()
        found = {target: keys[starts[at] : starts[at + 1]] for at, target in enumerate(distinct)}
        tries = {own: trie_of(own or (), found) for own in set(targets)}
        return [tries[own] for own in targets]

    def _explanations(self, parts: TextParts, verdicts: Verdicts, nodes: Array) -> list[list[Span]]:
        moved, terms = self._judge.contributions(verdicts, nodes), terms_of(self._tables.arrays, parts.units)
        return explanations(parts.texts, parts.units, moved, verdicts.features.clauses, terms)

    def _rows(self, scores: Scores, nodes: Array) -> list[Sentiment]:
        domains = self._tables.taxonomy.domains
        scale = self._judge.rating.scale.tolist() if self._judge.rating else None
        ratings = [None] * len(nodes) if scores.rating is None else scores.rating.round(2).tolist()
        columns = (
            scores.labels,
            np.asarray(scores.tone),
            scores.probability.round(4),
            scores.coverage.round(4),
            nodes,
        )
        return [
            {
                "label": LABELS[label],
                "tone": TONES[tone],
                "probability": None if label < 0 else probability,
                "coverage": coverage,
                "domain": domains[node].name,
                "rating": None if label < 0 else rating,
                "scale": scale,
            }
            for label, tone, probability, coverage, node, rating in zip(
                *(column.tolist() for column in columns), ratings, strict=True
            )
        ]
