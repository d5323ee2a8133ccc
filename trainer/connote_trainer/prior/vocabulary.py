"""Adds an earlier model's words and phrases to a new vocabulary."""

import numpy as np

from connote.arrays import Array
from connote.tables import Known, Tables
from connote.terms.stored import Evidence
from connote.text import Lexicon, Phrases
from connote.text.personal import masked
from connote_trainer.corpus.mentions import Mentions
from connote_trainer.corpus.vocabulary import WordList


def carried_words(base: Tables, least_people: int) -> WordList:
    """The base's terms, less those that look private: release 0.1.0 admitted some."""
    lexicon, words, phrases = Lexicon.read(base.arrays), list(base.words), Phrases.of(base.arrays)
    is_public = np.array([word == shown for word, shown in zip(words, masked(words), strict=True)])
    if Evidence.is_in(base.arrays) and not Known.is_in(base.arrays):
        reviews = Evidence.read(base.arrays).reviews[: len(words)]
        is_public &= Mentions(phrases).of_counts(reviews) >= least_people
    used = lexicon.words >= 0
    listed = WordList(words, lexicon.keys[used], lexicon.words[used], phrases)
    return listed.commonest(is_public.astype(int), 1, len(words))


def united(own: WordList, base: WordList) -> WordList:
    """The base's terms under their old names, and then the terms that it lacks."""
    words, ids = list(base.words), np.full(len(own.words) + 1, -1, np.int32)  # The last is for padding.
    _, ours, theirs = np.intersect1d(own.keys, base.keys, return_indices=True)
    ids[own.ids[ours]] = base.ids[theirs]
    by_words = dict(zip(map(tuple, base.phrases.words.tolist()), base.phrases.term.tolist(), strict=True))
    for term, parts in zip(own.phrases.term.tolist(), own.phrases.words, strict=True):
        if (ids[parts[parts >= 0]] >= 0).all():
            ids[term] = by_words.get(tuple(ids[parts].tolist()), -1)
    # "cast-iron" may be a word on one side and a phrase on the other.
    by_name = {word.replace("-", " "): term for term, word in enumerate(words)}
    for term in np.flatnonzero(ids[:-1] < 0).tolist():
        ids[term] = by_name.get(own.words[term].replace("-", " "), len(words))
        if ids[term] == len(words):
            words.append(own.words[term])

    phrases, parts = _merged(
        (base.phrases.term, base.phrases.words), (ids[own.phrases.term], ids[own.phrases.words])
    )
    keys, meant = _merged((base.keys, base.ids), (own.keys, ids[own.ids]))
    whole = WordList(words, keys, meant, Phrases.build(phrases, parts))
    return whole.without(np.isin(np.arange(len(words)), phrases))


def _merged(*tables: tuple[Array, Array]) -> tuple[Array, Array]:
    """Keys and their values, in order. The first value of a key prevails."""
    keys, values = map(np.concatenate, zip(*tables, strict=True))
    first = np.sort(np.unique(keys, return_index=True)[1])
    return keys[first], values[first]
