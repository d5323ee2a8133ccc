"""Turns fitted weights into the tables that are stored."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from connote.arrays import Array
from connote.embed import frequency_weights
from connote.filler import filler_words
from connote.tables import Embeddings, Filler, Predictor, Tables, TextWeights
from connote.text import Phrases
from connote_trainer.analysis.company import topicality
from connote_trainer.analysis.relatives import offsets_with_relatives
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus import Corpus
from connote_trainer.corpus.mentions import Mentions
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.state import Weights, own_rows
from connote_trainer.team import Team

_LEAST_SHARE_ALONE = 0.1
"""A word with fewer of its uses outside phrases is a mere piece of them, as "las" is."""


def as_tables(
    corpus: Corpus,
    plan: FitPlan,
    weights: Weights,
    served_root: Callable[[Corpus, Predictor, Team], Array],
    team: Team,
) -> Tables:
    """A model with its vectors, before any analysis."""
    words, rows = len(corpus.words), own_rows(corpus, plan)
    vectors = weights.vectors[:, : plan.dim]
    predictor = Predictor(vectors[:words], weights.contexts[:, : plan.dim], weights.direction[0, : plan.dim])
    embeddings = Embeddings(rows.start, rows.word, served_root(corpus, predictor, team), vectors[words:])
    usage = Mentions(Phrases.of(corpus.arrays)).of_usage(corpus.usage, words)
    return Tables(
        method=plan.name,
        settings=plan.as_json(),
        metrics={},
        taxonomy=corpus.taxonomy,
        words=corpus.words,
        counts=usage.counts(0, np.arange(words)),
        p_common=weights.p_common if plan.is_mixture else None,
        arrays={**corpus.arrays, **usage.named(), **embeddings.named(), **predictor.named()},
    )


def fitted_root(corpus: Corpus, predictor: Predictor, team: Team) -> Array:
    return predictor.root


def centred_root(corpus: Corpus, predictor: Predictor, team: Team) -> Array:
    """Negative sampling pushes every row the same way. Cosines are sharper without that shared part."""
    return predictor.root - predictor.root.mean(axis=0)


def finish_vectors(work: Work) -> Tables:
    """Add what ranks neighbours and weighs a text's terms, and keep the vectors in half precision."""
    tables = work.tables
    embeddings, predictor = Embeddings.read(tables.arrays), Predictor.read(tables.arrays)
    root, offset, fitted, contexts = (
        table.astype(np.float16)
        for table in (embeddings.root, embeddings.offset, predictor.root, predictor.contexts)
    )
    is_piece = work.corpus.counts < _LEAST_SHARE_ALONE * tables.counts
    return tables.adding(
        offsets_with_relatives(work.corpus, replace(embeddings, root=root, offset=offset)),
        replace(predictor, root=fitted, contexts=contexts),
        Filler(filler_words(tables.words, tables.counts, work.corpus.language) | is_piece),
        text_weights(work.corpus, embeddings.root, tables.counts, work.team),
    )


def text_weights(corpus: Corpus, served: Array, counts: Array, team: Team) -> TextWeights:
    return TextWeights(topicality(corpus, served, team) * frequency_weights(counts, counts.sum()))
