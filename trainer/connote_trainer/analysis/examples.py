"""Short snippets of review text for each domain's top terms."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from connote.arrays import Array
from connote.parts import Parts
from connote.tables import Tables
from connote.terms.stored import Snippets
from connote.text import CONTINUED, scan, terms_of
from connote.text.markup import FILLER
from connote.text.personal import masked
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus import Corpus
from connote_trainer.corpus.scanning import ShuffledReviews

_TERMS, _SNIPPETS = 30, 3
_CANDIDATES = 2 * _SNIPPETS
"""Some turn out to be the same words again."""
_SIDE = 50
"""Characters kept on each side of the word."""
_CHUNK_TOKENS = 1 << 18
_ANY_LABEL = -2

Term = tuple[int, int]
"""A node and a word."""


def collect_examples(work: Work) -> Tables:
    corpus, tables, reviews = work.corpus, work.tables, work.reviews
    if not work.recipe.examples or reviews is None:
        return tables
    chosen = _choose_reviews(corpus, _top_terms(tables))
    found = defaultdict[Term, dict[str, None]](dict)
    for review, text in _texts(reviews, np.array(sorted(chosen))):
        units = scan([text])
        words = [*terms_of(tables.arrays, units).tolist(), None]
        for node, word in chosen[review]:
            first = last = words.index(word)
            while words[last + 1] == CONTINUED:
                last += 1
            found[node, word][_snippet(units.text, int(units.begins[first]), int(units.ends[last]))] = None

    terms = sorted(found)
    texts = ["\n".join(list(found[term])[:_SNIPPETS]).encode(errors="replace") for term in terms]
    nodes, listed = np.array(terms, np.int32).reshape(-1, 2).T
    snippets = Snippets(
        nodes.searchsorted(np.arange(len(tables.taxonomy) + 1)),
        listed.copy(),
        np.cumsum([0, *map(len, texts)]),
        np.frombuffer(b"".join(texts), np.uint8),
    )
    return tables.adding(snippets)


def _top_terms(tables: Tables) -> dict[Term, int]:
    """Each term, with the label that its reviews should have: one that shows its shift of polarity."""
    rankings, wanted = Parts(tables).rankings, {}
    for node in range(1, len(tables.taxonomy)):
        for kind in rankings.kinds:
            ranking = rankings.top(node, kind, _TERMS)
            for place, word in enumerate(ranking.words.tolist()):
                wanted[node, word] = _ANY_LABEL if ranking.kinder is None else int(ranking.kinder[place])
    return wanted


def _choose_reviews(corpus: Corpus, wanted: dict[Term, int]) -> dict[int, list[Term]]:
    """The first reviews that show each term. They are shuffled, so that is a fair sample."""
    words, chosen = len(corpus.words), defaultdict[int, list[Term]](list)
    terms = sorted(wanted)
    keys = np.array([node * words + word for node, word in terms], np.int64)
    labels, missing = np.array([wanted[term] for term in terms]), np.full(len(terms), _CANDIDATES)
    for first, stop in corpus.chunks(_CHUNK_TOKENS):
        if not missing.any():
            break
        sought = np.zeros(words, bool)
        sought[keys[missing > 0] % words] = True
        tokens = corpus.tokens[corpus.starts[first] : corpus.starts[stop]]
        places = np.flatnonzero(sought[tokens])
        reviews = corpus.starts.searchsorted(corpus.starts[first] + places, side="right") - 1
        for nodes in corpus.taxonomy.lineage_table[corpus.nodes[reviews]].T.astype(np.int64):
            met = nodes * words + tokens[places]
            term = np.minimum(keys.searchsorted(met), len(keys) - 1)
            suits = (labels[term] == _ANY_LABEL) | (labels[term] == corpus.labels[reviews])
            useful = (keys[term] == met) & (missing[term] > 0) & suits
            for review, number in dict.fromkeys(
                zip(reviews[useful].tolist(), term[useful].tolist(), strict=True)
            ):
                if missing[number]:
                    missing[number] -= 1
                    chosen[review].append(terms[number])
    return chosen


def _texts(reviews: ShuffledReviews, numbers: Array) -> Iterator[tuple[int, str]]:
    first = 0
    for batch in reviews.batches():
        if not len(numbers):
            return
        inside, numbers = np.split(numbers, [numbers.searchsorted(first + len(batch))])
        yield from zip(inside.tolist(), masked(batch["text"].take(inside - first).to_pylist()), strict=True)
        first += len(batch)


def _snippet(text: str, begin: int, end: int) -> str:
    """The word with the whole words near it, on one line."""
    before, after = text[max(begin - _SIDE, 0) : begin], text[end : end + _SIDE]
    if begin > _SIDE:
        before = "…" + before.split(" ", 1)[-1]
    if end + _SIDE < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return " ".join((before + text[begin:end] + after).replace(FILLER, "").split())
