"""Finds stored sentences. The records are shuffled, so the first that match are a fair sample."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import orjson

from connote.arrays import Array
from connote.errors import Unsupported
from connote.examples.packing import Postings, Records
from connote.examples.stored import SAMPLED, TONE_BITS, Record, SampleTotals, Shelf
from connote.examples.subjects import Subjects
from connote.queries.examples import Example, ExampleList, ExampleTone
from connote.sentiment import Tone
from connote.tables import Tables
from connote.taxonomy import ROOT
from connote.text import PlacedUnits, Units, scan
from connote.topics.query import Topics
from connote.topics.stored import TopicCounts

_LABELS = {1: "positive", 0: "negative"}
_SAMPLE_NOTE = (
    "This model stores a few sentences for its top terms and topics. Train with --keep-text for all."
)


class Examples:
    def __init__(self, tables: Tables) -> None:
        arrays = tables.arrays
        if not Shelf.is_in(arrays):
            raise Unsupported(
                "This model stores no sentences. Train it with --keep-text, or --examples for a sample."
            )
        self._tables, self._subjects = tables, Subjects(tables)
        self._shelf, self._records, self._postings = (
            Shelf.read(arrays),
            Records.read(arrays),
            Postings.read(arrays),
        )
        self._topics = Topics(tables) if TopicCounts.is_in(arrays) else None
        self._sample = SampleTotals.read(arrays) if SampleTotals.is_in(arrays) else None

    def find(self, node: int, term: int, tone: ExampleTone | None, page: slice, exact: bool) -> ExampleList:
        words, asked = self._tables.words, None if tone is None else Tone[tone.upper()]
        if asked is not None and not self._subjects.has_tones:
            raise Unsupported("This model has no sentiment. Train it with --rating or --label.", param="tone")
        subject, sought = term, [words[term]]
        if not exact and self._topics and (topic := self._topics.named(node, term)) is not None:
            subject, sought = len(words) + topic, self._topics.words(node, topic)
        numbers = self._matching(node, subject, asked)
        return {
            "word": words[term],
            "words": sought,
            "tone": tone,
            "total": self._sampled_total(node, subject, asked) if self._sample else len(numbers),
            "note": _SAMPLE_NOTE if self._sample else None,
            "results": self._quoted(numbers[page], subject, asked),
        }

    def sentences(self, node: int, terms: Sequence[int]) -> list[list[str]]:
        """A few different sentences for each term. This is quicker than `find`, since it judges none."""
        matches = [self._matching(node, term, None)[:SAMPLED].tolist() for term in terms]
        numbers = np.unique(np.array([number for own in matches for number in own], np.int64))
        _, sentences, owners, placed = self._open(numbers)
        found = self._subjects.find(placed, self._mask(terms))
        inside = found.texts(placed)
        keys = zip(found.term.tolist(), numbers[owners[inside]].tolist(), strict=True)
        first = dict(reversed(list(zip(keys, inside.tolist(), strict=True))))
        return [
            list(dict.fromkeys(sentences[first[term, number]] for number in own if (term, number) in first))
            for term, own in zip(terms, matches, strict=True)
        ]

    def _matching(self, node: int, subject: int, tone: Tone | None) -> Array:
        nodes = self._shelf.node
        numbers, flags = self._postings.between(subject * len(nodes), (subject + 1) * len(nodes))
        numbers = numbers - subject * len(nodes)
        inside = np.array([node in (ROOT, *lineage) for lineage in self._tables.taxonomy.lineages])
        numbers = numbers[inside[nodes[numbers]] & (True if tone is None else flags >> (tone + 1) & 1 == 1)]
        # Any further ones were kept for another tone or domain, so they are not a fair sample of this.
        return numbers[:SAMPLED] if self._sample else numbers

    def _sampled_total(self, node: int, subject: int, tone: Tone | None) -> int | None:
        assert self._sample
        rows = np.flatnonzero(self._sample.key == node * 2 * len(self._tables.words) + subject)
        return (
            int(self._sample.totals[rows[0], TONE_BITS if tone is None else tone + 1]) if len(rows) else None
        )

    def _mask(self, subjects: Sequence[int]) -> Array:
        wanted = np.zeros(2 * len(self._tables.words), bool)
        wanted[list(subjects)] = True
        return wanted

    def _open(self, numbers: Array) -> tuple[list[Record], list[str], Array, PlacedUnits]:
        """Return the records, all their sentences, the record of each of those, and their units."""
        records = list(map(Record.of_line, self._records.lines(numbers)))
        sentences = [sentence for record in records for sentence in record.sentences]
        owners = np.array([owner for owner, record in enumerate(records) for _ in record.sentences], np.intp)
        return records, sentences, owners, scan(sentences)

    def _quoted(self, numbers: Array, subject: int, tone: Tone | None) -> list[Example]:
        records, sentences, owners, placed = self._open(numbers)
        units = Units(
            placed.starts[owners.searchsorted(np.arange(len(records) + 1))], placed.keys, placed.flags
        )
        nodes, found = (
            self._shelf.node[numbers].astype(np.int32),
            self._subjects.find(units, self._mask([subject])),
        )
        tones = self._subjects.tones(units, nodes, placed.starts[:-1], found)

        examples: dict[int, Example] = {}
        for at, (owner, sentence) in enumerate(zip(found.texts(units), found.texts(placed), strict=True)):
            if owner not in examples and tone in (None, tones[at]):
                record, offset = records[owner], placed.text_starts[sentence]
                examples[owner] = {
                    "text": sentences[sentence],
                    "start": int(placed.begins[found.first[at]] - offset),
                    "end": int(placed.ends[found.stop[at] - 1] - offset),
                    "tone": Tone(tones[at]).name.lower(),
                    "label": _LABELS.get(record.label),
                    "rating": record.rating,
                    "date": None if record.day is None else str(date(1970, 1, 1) + timedelta(record.day)),
                    "source": f"{self._sources[record.source]} {record.row}",
                    "domain": self._tables.taxonomy[nodes[owner]].name,
                }
        return list(examples.values())

    @cached_property
    def _sources(self) -> list[str]:
        return orjson.loads(self._shelf.sources.tobytes())
