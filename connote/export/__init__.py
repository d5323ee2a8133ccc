"""A model's contents as files that other tools, or another store, can read."""

from connote.export.bundle import read_bundle, write_bundle
from connote.export.topics import write_topics, write_trends
from connote.export.word2vec import write_vectors
from connote.export.word_lists import write_lexicon, write_terms

__all__ = [
    "read_bundle",
    "write_bundle",
    "write_lexicon",
    "write_terms",
    "write_topics",
    "write_trends",
    "write_vectors",
]
