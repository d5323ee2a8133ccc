"""Adds a corpus's phrases to its vocabulary."""

from dataclasses import replace

import numpy as np

from connote.arrays import Array
from connote.filler import filler_words
from connote.languages import Profile
from connote.text import CONTINUED, GLUED, UNKNOWN, Phrases, Units
from connote.text.characters import SPACELESS, kind_of
from connote_trainer.corpus.mentions import Mentions
from connote_trainer.corpus.phrases import Passage, Runs, WordClasses, find_phrases
from connote_trainer.corpus.scanning import Scanned
from connote_trainer.corpus.vocabulary import WordList

_SAMPLE_UNITS = 1 << 24
"""Phrases are sought in this much of the shuffled corpus, so that memory does not grow with the rest."""
_LEAST_REVIEWS = 5
_WORDS_PER_PHRASE, _ALWAYS_ROOM_FOR = 8, 120


def with_phrases(
    vocabulary: WordList, uses: Array, scanned: Scanned, authors: Array, language: Profile, min_count: int
) -> tuple[WordList, Array]:
    """Return the vocabulary with its phrases at the end, and how often each term is mentioned."""
    words = vocabulary.words
    is_filler = filler_words(words, uses, language)
    is_determiner = [word in language.determiners for word in words]
    classes = WordClasses(np.append(~is_filler, False), np.append(is_determiner, False))
    # Hyphenated words are read as their parts. A run with "is", "but" or "not" in it is a remark, not a name.
    breaks = language.links | language.turns | language.concessions | language.negators
    plain = vocabulary.without(np.array(["-" in word or word in breaks for word in words]))
    passage = _sample(plain, scanned, authors)
    most = max(len(words) // _WORDS_PER_PHRASE, _ALWAYS_ROOM_FOR)
    runs = find_phrases(passage, classes, max(min_count, _LEAST_REVIEWS), most)
    del passage
    vocabulary = _adding(vocabulary, scanned.team.ranks.agreed(runs))
    return vocabulary, count_mentions(vocabulary, scanned)


def count_mentions(vocabulary: WordList, scanned: Scanned) -> Array:
    lexicon, phrases, tokens = vocabulary.lexicon, vocabulary.phrases, np.zeros(len(vocabulary.words), int)

    def count(units: Units) -> Array:
        terms = phrases.joined(lexicon.words_of(units), units.starts)
        return np.bincount(terms - CONTINUED, minlength=len(tokens) - CONTINUED)[-CONTINUED:].astype(np.int32)

    for _, counts in scanned.map(count):
        tokens += counts
    return Mentions(phrases).of_counts(tokens)


def _sample(vocabulary: WordList, scanned: Scanned, authors: Array) -> Passage:
    lexicon = vocabulary.lexicon
    is_spaced = np.array([not _is_spaceless(word[0]) for word in vocabulary.words] + [False])

    def of_piece(units: Units) -> tuple[Array, Array, Array]:
        found = np.insert(lexicon.words_of(units), units.starts[1:], UNKNOWN)
        opens = np.flatnonzero(found != CONTINUED)
        glued = np.insert(units.flags & GLUED > 0, units.starts[1:], False)[opens] & is_spaced[found[opens]]
        return found[opens], glued, opens.searchsorted(units.starts[1:] + np.arange(1, len(units.starts)))

    pieces, size = [], 0
    for _, (words, glued, ends) in scanned.map(of_piece):
        pieces.append((words, glued, size + ends))
        if (size := size + len(words)) >= _SAMPLE_UNITS:
            break
    words, glued, ends = map(np.concatenate, zip(*pieces, strict=True))
    return Passage(words, glued, np.append(0, ends), authors[: len(ends)])


def _adding(vocabulary: WordList, runs: Runs) -> WordList:
    """The word "cast-iron" gives way to the phrase, so that both spellings are one term."""
    names = [
        _name([vocabulary.words[word] for word in words if word >= 0], glued)
        for words, glued in zip(runs.words.tolist(), runs.glued.tolist(), strict=True)
    ]
    taken = {_spaced(name) for name in names}
    vocabulary = vocabulary.without(np.array([_spaced(word) in taken for word in vocabulary.words]))
    phrases = Phrases.build(len(vocabulary.words) + np.arange(len(names)), runs.words)
    return replace(vocabulary, words=vocabulary.words + names, phrases=phrases)


def _name(words: list[str], glued: list[bool]) -> str:
    name = words[0]
    for word, is_glued in zip(words[1:], glued[1:], strict=False):
        is_unspaced = _is_spaceless(name[-1]) and _is_spaceless(word[0])
        name += ("" if is_unspaced else "-" if is_glued else " ") + word
    return name


def _spaced(name: str) -> str:
    return name.replace("-", " ")


def _is_spaceless(character: str) -> bool:
    return not character.isascii() and kind_of(character) == SPACELESS
