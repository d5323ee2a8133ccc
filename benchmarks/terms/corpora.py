"""Corpora whose true domain terms are known: shuffled domains, swapped words and halves."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from connote.arrays import Array
from connote.tables import Usage
from connote_trainer.corpus import Corpus


def shuffled_domains(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Every domain keeps its size, and none differs from another."""
    return _recounted(replace(corpus, nodes=random.permutation(corpus.nodes)))


def swapped(corpus: Corpus, pairs: Mapping[int, Array], share: float, random: np.random.Generator) -> Corpus:
    """Exchange the two words of each of a leaf's `pairs`, in that share of the leaf's reviews."""
    tokens = corpus.tokens.copy()
    for leaf, words in pairs.items():
        partner = np.arange(len(corpus.words), dtype=tokens.dtype)
        partner[words] = words[:, ::-1]
        reviews = (corpus.nodes == leaf) & (random.random(len(corpus)) < share)
        changed = np.repeat(reviews, np.diff(corpus.starts))
        tokens[changed] = partner[tokens[changed]]
    return _recounted(replace(corpus, tokens=tokens))


def subset(corpus: Corpus, kept: Array) -> Corpus:
    """The reviews of a mask, in the arrays that the fit and the terms read. The vocabulary stays."""
    lengths, nodes = np.diff(corpus.starts), corpus.nodes[kept]
    sizes = _subtree_sums(corpus, np.bincount(nodes, minlength=len(corpus.taxonomy)))
    domains = [
        replace(domain, reviews=int(sizes[node])) for node, domain in enumerate(corpus.taxonomy.domains)
    ]
    part = replace(
        corpus,
        tokens=corpus.tokens[np.repeat(kept, lengths)],
        starts=np.concatenate([[0], lengths[kept].cumsum()]),
        nodes=nodes,
        labels=corpus.labels[kept],
        held_out=int(kept[: corpus.held_out].sum()),
        taxonomy=replace(corpus.taxonomy, domains=domains),
    )
    return _recounted(part)


def _subtree_sums(corpus: Corpus, own: Array) -> Array:
    for node in range(len(own) - 1, 0, -1):
        own[corpus.taxonomy[node].parent] += own[node]
    return own


def _recounted(corpus: Corpus) -> Corpus:
    nodes, words = len(corpus.taxonomy), len(corpus.words)
    cells = np.repeat(corpus.nodes, np.diff(corpus.starts)) * words + corpus.tokens
    counts = _subtree_sums(corpus, np.bincount(cells, minlength=nodes * words).reshape(nodes, words))
    node, word = counts.nonzero()
    usage = Usage(node.searchsorted(np.arange(nodes + 1)), word.astype(np.int32), counts[node, word])
    return replace(corpus, arrays={**corpus.arrays, **usage.named()})
