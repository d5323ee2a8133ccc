"""Short snippets of review text for each domain's top terms."""

from connote.arrays import Array
from connote.tables import Tables
from trainer.corpus import Corpus
from trainer.corpus.build import ShuffledReviews


def collect_examples(corpus: Corpus, tables: Tables, reviews: ShuffledReviews) -> dict[str, Array]:
    return {}
