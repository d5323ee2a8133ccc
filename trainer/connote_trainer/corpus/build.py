"""Writes the corpus in one pass over the text and two over its units, a batch at a time."""

import json
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from connote.arrays import Array
from connote.errors import InputError, LimitExceeded
from connote.jit import kernel
from connote.languages import NO_PROFILE, choose_profile, profile_of
from connote.model import Model
from connote.tables import Usage
from connote.taxonomy import Taxonomy
from connote.text import WORD, Units
from connote_trainer.corpus.arrays import STREAMS, Corpus, append_stream, map_stream
from connote_trainer.corpus.mentions import Mentions
from connote_trainer.corpus.people import LEAST_PEOPLE, People
from connote_trainer.corpus.phrasing import count_mentions, with_phrases
from connote_trainer.corpus.scanning import Scanned, ShuffledReviews, write_units
from connote_trainer.corpus.vocabulary import WordList, candidate_words
from connote_trainer.prior.matched import Prior
from connote_trainer.prior.vocabulary import carried_words, united
from connote_trainer.settings import CorpusSettings
from connote_trainer.team import Team

MAX_NODES = 5_000
_LARGE_CORPUS, _LARGE_CORPUS_USES = 200_000, 5
_USES, _REVIEWS, _LAST_AUTHOR = range(3)


def default_min_reviews(reviews: int) -> int:
    """A hundred on most corpora, fewer on tiny ones, and about Poddar's 30,000 on their 40 million."""
    return max(min(100, reviews // 50), reviews // 1300, 1)


def build_corpus(
    reviews: ShuffledReviews,
    settings: CorpusSettings,
    folder: Path,
    base: Model | None = None,
    team: Team = Team(),
) -> Corpus:
    folder.mkdir(parents=True)
    taxonomy = _taxonomy(reviews, settings, base.tables.taxonomy if base else None)
    spellings, held_out = write_units(reviews, taxonomy, folder, team)
    unit_keys = spellings.keys
    units, unit_starts, nodes, authors = (
        _stream(folder, name) for name in ("units", "unit_starts", "nodes", "authors")
    )

    scanned = Scanned(units, unit_starts, unit_keys, team)

    min_count = settings.min_count or LEAST_PEOPLE
    least_uses = settings.min_count or (_LARGE_CORPUS_USES if len(units) > _LARGE_CORPUS else min_count)
    language = choose_profile(*spellings.candidates()[::2])
    if base and language is NO_PROFILE:  # A few reviews may not show theirs.
        language = profile_of(base.tables.settings.get("language"))
    vocabulary = candidate_words(spellings, settings, language, least_uses)
    del spellings
    uses = _shared_uses(vocabulary, scanned, authors, min_count)
    vocabulary = vocabulary.commonest(uses, least_uses, settings.max_words)
    if len(vocabulary.words) < 2 and not base:
        raise InputError(
            f"Fewer than two words are in {min_count} or more reviews by different people. Is the text "
            "column right? For a handful of reviews that hold nothing private, pass --min-count 1."
        )

    if settings.phrases and len(vocabulary.words) >= 2:
        uses = np.sort(uses)[::-1][: len(vocabulary.words)]
        vocabulary, uses = with_phrases(vocabulary, uses, scanned, authors, language, min_count)
        vocabulary = vocabulary.commonest(uses, least_uses, settings.max_words)
    if base:
        vocabulary = united(vocabulary, carried_words(base.tables, min(min_count, LEAST_PEOPLE)))
        uses = count_mentions(vocabulary, scanned)
        vocabulary = vocabulary.commonest(uses, 0, settings.max_words)

    lexicon, counts = vocabulary.lexicon, np.zeros((len(taxonomy), len(vocabulary.words)), np.uint32)

    def tokens_of(units: Units) -> tuple[Array, Array]:
        words = vocabulary.phrases.joined(lexicon.words_of(units), units.starts)
        return _keep_words(words, units.flags, units.starts, settings.min_words)

    written = 0
    append_stream(folder, "starts", [0])
    for span, (tokens, starts) in scanned.map(tokens_of):
        _add_tokens(tokens, starts, nodes[span], counts)
        append_stream(folder, "tokens", tokens)
        append_stream(folder, "starts", starts[1:] + written)
        written += len(tokens)

    for name, array in {
        "unit_keys": unit_keys,
        **lexicon.named(),
        **vocabulary.phrases.named(),
        **_usage(counts, taxonomy).named(),
    }.items():
        np.save(folder / f"{name}.npy", array)
    about = {
        "words": vocabulary.words,
        "domains": [(domain.path, domain.parent, domain.reviews) for domain in taxonomy.domains],
        "merged": list(taxonomy.merged.items()),
        "source_names": [f"{source.name}, {source.unit}" for source in reviews.sources],
        "held_out": held_out,
        "language": language.code,
        "least_people": min(min_count, LEAST_PEOPLE),
        "scale": reviews.scale,
        "checksum": "".join(
            f"{zlib.crc32(_stream(folder, name).data):08x}"
            for name in ("tokens", "starts", "nodes", "labels")
        ),
    }
    (folder / "corpus.json").write_text(json.dumps(about))
    corpus = Corpus.open(folder)
    if not base:
        return corpus
    mentions = Mentions(vocabulary.phrases).of_counts(corpus.counts)
    return replace(corpus, prior=Prior(base.tables, base.fingerprint, corpus.words, taxonomy, mentions))


def _taxonomy(reviews: ShuffledReviews, settings: CorpusSettings, base: Taxonomy | None) -> Taxonomy:
    min_reviews = settings.min_reviews or default_min_reviews(sum(reviews.path_counts))
    taxonomy = Taxonomy.build(
        dict(zip(reviews.paths, reviews.path_counts, strict=True)), min_reviews, settings.max_depth, base
    )
    if len(taxonomy) > MAX_NODES:
        raise LimitExceeded(
            f"The tree has {len(taxonomy):,} domains; the limit is {MAX_NODES:,}. Raise --min-reviews."
        )
    return taxonomy


def _shared_uses(vocabulary: WordList, scanned: Scanned, authors: Array, min_count: int) -> Array:
    """Each word's uses, or 0 if too few reviews or people have it.

    Spellings were counted already, but a word that only occurs inside longer ones is rarer than it looked.
    """
    lexicon, size = vocabulary.lexicon, len(vocabulary.words)
    counts, people = np.zeros((size, 3), np.uint64), People(size)
    for span, (words, starts) in scanned.map(lambda units: (lexicon.words_of(units), units.starts)):
        _add_counts(words, starts, authors[span], counts)
        people.add(words, starts, authors[span])
    is_shared = (counts[:, _REVIEWS] >= min_count) & (people.counts >= min(min_count, LEAST_PEOPLE))
    return counts[:, _USES].astype(np.int64) * is_shared


def _usage(own_counts: Array, taxonomy: Taxonomy) -> Usage:
    """Add each node's counts to its ancestors', and keep those that are not zero."""
    words, counts, below = [], [], dict[int, Array]()
    for node in reversed(range(len(taxonomy))):
        total = own_counts[node].astype(np.int64) + below.pop(node, 0)
        if (parent := taxonomy[node].parent) is not None:
            below[parent] = total + below.get(parent, 0)
        words.append(np.flatnonzero(total).astype(np.int32))
        counts.append(total[words[-1]])
    start = np.cumsum([0, *map(len, reversed(words))])
    return Usage(start, np.concatenate(words[::-1]), np.concatenate(counts[::-1]))


def _stream(folder: Path, name: str) -> Array:
    return map_stream(folder / f"{name}.bin", STREAMS[name])


@kernel
def _add_counts(words: Array, starts: Array, authors: Array, counts: Array) -> None:
    """The listings of a review are adjacent, so it is a new one when the author changes."""
    for review in range(len(authors)):
        for word in words[starts[review] : starts[review + 1]]:
            if word >= 0:
                counts[word, _USES] += np.uint64(1)
                counts[word, _REVIEWS] += np.uint64(counts[word, _LAST_AUTHOR] != authors[review])
                counts[word, _LAST_AUTHOR] = authors[review]


@kernel
def _keep_words(words: Array, flags: Array, starts: Array, min_words: int) -> tuple[Array, Array]:
    """Return the known words of the reviews that are long enough, and where each review starts."""
    tokens, kept_starts = np.empty(len(words), np.int32), np.zeros(len(starts), np.int64)
    n = 0
    for review in range(len(starts) - 1):
        length = 0
        for at in range(starts[review], starts[review + 1]):
            length += flags[at] & WORD
        for at in range(starts[review], starts[review + 1]):
            tokens[n] = words[at]
            n += (words[at] >= 0) & (length >= min_words)
        kept_starts[review + 1] = n
    return tokens[:n], kept_starts


@kernel
def _add_tokens(tokens: Array, starts: Array, nodes: Array, counts: Array) -> None:
    for review, node in enumerate(nodes):
        for token in tokens[starts[review] : starts[review + 1]]:
            counts[node, token] += 1
