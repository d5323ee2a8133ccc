"""How often a fit with a base reads each review: a new category needs many passes, and a known one few."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from connote.arrays import Array, mapped_bytes
from connote.taxonomy import Taxonomy
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan
from connote_trainer.prior.matched import Prior

_LEAST_PASSES = 2
_REVIEWS_AT_ONCE = 1 << 14


def focused(corpus: Corpus, prior: Prior, plan: FitPlan, scratch: Path | None) -> tuple[Corpus, FitPlan]:
    """What to fit in place of a corpus and its usual plan. Only the arrays that a fit reads are changed."""
    given = _own_reviews(corpus.taxonomy)
    earlier = np.where(prior.nodes >= 0, _own_reviews(prior.tables.taxonomy)[prior.nodes], 0)
    unseen = 1 - prior.retained * np.minimum(earlier / np.maximum(given, 1), 1)
    passes = np.maximum(plan.epochs * np.minimum(2 * unseen * (1 - prior.elsewhere), 1), _LEAST_PASSES)
    epochs = round(passes[given > 0].min())
    copies = np.maximum(np.rint(passes / epochs), 1).astype(np.intp)[corpus.nodes[corpus.held_out :]]
    if (copies > 1).any():
        reviews = np.repeat(np.arange(corpus.held_out, len(corpus)), copies)
        corpus = _listing(corpus, np.random.default_rng(plan.seed).permutation(reviews), scratch)
    return corpus, replace(plan, epochs=epochs)


def _own_reviews(tree: Taxonomy) -> Array:
    """Each node's, without those of the nodes below it."""
    own = np.array([domain.reviews for domain in tree.domains])
    for domain in tree.domains[1:]:
        own[domain.parent] -= domain.reviews
    return own


def _listing(corpus: Corpus, reviews: Array, scratch: Path | None) -> Corpus:
    firsts, lengths = corpus.starts[reviews], corpus.starts[reviews + 1] - corpus.starts[reviews]
    starts = np.concatenate([[0], lengths.cumsum()])
    if not starts[-1]:
        return corpus

    def tokens_of(first: int) -> memoryview:
        piece = slice(first, min(first + _REVIEWS_AT_ONCE, len(reviews)))
        places = np.repeat(firsts[piece] - starts[piece], lengths[piece])
        return corpus.tokens[places + starts[first] + np.arange(len(places))].data

    pieces = map(tokens_of, range(0, len(reviews), _REVIEWS_AT_ONCE))
    tokens = mapped_bytes(pieces, scratch).view(corpus.tokens.dtype)
    nodes, labels = corpus.nodes[reviews], corpus.labels[reviews]
    return replace(corpus, tokens=tokens, starts=starts, nodes=nodes, labels=labels, held_out=0)
