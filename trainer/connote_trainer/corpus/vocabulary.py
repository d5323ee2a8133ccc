"""Chooses the words of a model from the spellings that were counted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from connote.arrays import Array
from connote.languages import Profile
from connote.text import Lexicon, Phrases
from connote_trainer.corpus.spellings import Spellings
from connote_trainer.settings import CorpusSettings


@dataclass(frozen=True)
class WordList:
    words: list[str]
    keys: Array
    """The key of every spelling that stands for a word."""
    ids: Array
    phrases: Phrases = field(default_factory=lambda: Phrases.of({}))

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon.build(self.keys, self.ids)

    def commonest(self, counts: Array, min_count: int, max_words: int) -> "WordList":
        order = np.argsort(-counts, kind="stable")[: min(max_words, int((counts >= min_count).sum()))]
        ids = np.full(len(self.words), -1, np.int32)
        ids[order] = np.arange(len(order))
        kept = ids[self.ids] >= 0
        words = [self.words[word] for word in order]
        return WordList(words, self.keys[kept], ids[self.ids][kept], self.phrases.renumbered(ids))

    def without(self, dropped: Array) -> "WordList":
        """No text is read as these words any more. They keep their ids."""
        kept = ~dropped[self.ids]
        return replace(self, keys=self.keys[kept], ids=self.ids[kept])


def candidate_words(
    spellings: Spellings, settings: CorpusSettings, language: Profile, min_count: int
) -> WordList:
    """Group spellings by key, then by stem. Each word is shown in its commonest spelling."""
    texts, keys, counts = spellings.candidates()
    order = np.argsort(-counts, kind="stable")
    keys, first, group = np.unique(keys[order], return_index=True, return_inverse=True)
    totals = np.bincount(group, counts[order], len(keys))
    # A rare form may share its stem with a common one.
    eligible = np.flatnonzero(totals >= (1 if settings.stem else min_count))

    stem, dropped = (
        _stemmer(language.stemmer if settings.stem else None),
        _stop_words(language) if settings.stop_words else (),
    )
    stems: dict[str, int] = {}
    words: list[str] = []
    kept, ids = [], []
    for entry in eligible[np.argsort(-totals[eligible], kind="stable")].tolist():
        text = texts[order[first[entry]]]
        if text and text not in dropped:
            ids.append(stems.setdefault(stem(text), len(stems)))
            kept.append(entry)
            if len(stems) > len(words):
                words.append(text)
    return WordList(words, keys[kept], np.array(ids, np.int32))


def _stemmer(algorithm: str | None) -> Callable[[str], str]:
    if algorithm is None:
        return str
    import Stemmer

    return Stemmer.Stemmer(algorithm).stemWord


def _stop_words(language: Profile) -> frozenset[str]:
    """English has the longer list with which the papers are reproduced."""
    if language.code != "en":
        return language.grammar
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS
