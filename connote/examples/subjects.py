"""What text mentions, and in which tone. The index is made with this, and its sentences are found with it."""

import numpy as np

from connote.arrays import Array
from connote.sentiment import Scorer, Tone
from connote.tables import Tables
from connote.text import Units
from connote.topics.mentions import Mentions, find_terms
from connote.topics.stored import NO_TOPIC, Grouping


class Subjects:
    """A subject is a term's id, or a topic's id plus the number of terms."""

    def __init__(self, tables: Tables) -> None:
        self._arrays, self._terms, self._scorer = tables.arrays, len(tables.words), Scorer(tables)
        self.has_tones = self._scorer.is_trained
        self._topic_of = np.full(self._terms, NO_TOPIC)
        if Grouping.is_in(tables.arrays):
            self._topic_of = Grouping.read(tables.arrays).by_term(self._terms)

    def find(self, units: Units, wanted: Array) -> Mentions:
        """The mentions of the subjects in a mask, in order, with the subject as `term`."""
        terms = find_terms(self._arrays, units)
        topics = terms.longest(self._topic_of != NO_TOPIC)
        topics = topics._replace(term=self._topic_of[topics.term] + self._terms)
        found = Mentions(*np.hstack([each.where(wanted[each.term]) for each in (terms, topics)]))
        return found.where(found.first.argsort(kind="stable"))

    def tones(self, units: Units, nodes: Array, sentence_starts: Array, found: Mentions) -> Array:
        """A topic is judged as it was counted, with its words hidden. A term has its sentence's tone."""
        if not self.has_tones:
            return np.full(len(found.term), Tone.UNKNOWN, np.int8)
        opinions = self._scorer.opinions(units, nodes)
        sentences = opinions.of_spans(sentence_starts, np.append(sentence_starts, len(units.keys))[1:])
        tones = sentences.tone[sentence_starts.searchsorted(found.first, "right") - 1]
        is_topic = found.term >= self._terms
        tones[is_topic] = opinions.of_mentions(
            found.first[is_topic], found.stop[is_topic], sentence_starts
        ).tone
        return tones
