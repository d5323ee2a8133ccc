import numpy as np
import pytest

from connote.errors import InputError
from connote.text import terms_of
from connote_trainer.corpus.units import units_of
from tests.corpus.helpers import corpus_of, words_of


def test_usage_counts_each_subtree(sample_corpus):
    corpus, words = sample_corpus, np.arange(len(sample_corpus.words))
    node_of_token = np.repeat(corpus.nodes, np.diff(corpus.starts))
    for node in range(len(corpus.taxonomy)):
        below = [other for other, lineage in enumerate(corpus.taxonomy.lineages) if node in [0, *lineage]]
        expected = np.bincount(corpus.tokens[np.isin(node_of_token, below)], minlength=len(words))
        assert np.array_equal(corpus.usage.counts(node, words), expected)


def test_stored_units_give_the_tokens(sample_corpus):
    words = terms_of(sample_corpus.arrays, units_of(sample_corpus, 0, len(sample_corpus)))
    assert np.array_equal(words[words >= 0], sample_corpus.tokens)


def test_domains_are_shuffled(sample_corpus):
    assert len(set(sample_corpus.nodes[:100])) == 6


def test_a_review_in_two_categories_stays_on_one_side_of_the_split(tmp_path):
    text = "review number n{} is long enough that nobody else would have written it"
    corpus = corpus_of(
        [(text.format(n), 5, category) for n in range(230) for category in "AB"], tmp_path, min_count=1
    )
    texts = [tuple(words_of(corpus, review)) for review in range(len(corpus))]
    assert len(texts) == 460
    assert corpus.held_out > 0
    assert not set(texts[: corpus.held_out]) & set(texts[corpus.held_out :])


def test_a_vocabulary_larger_than_the_first_table(tmp_path):
    corpus = corpus_of(
        [" ".join(f"w{n}-x{n}" for n in range(k, k + 500)) for k in range(0, 40_000, 500)],
        tmp_path,
        min_count=1,
    )
    assert sorted(corpus.words) == sorted(f"w{n}-x{n}" for n in range(40_000))


def test_short_reviews_can_be_left_out(tmp_path):
    corpus = corpus_of(["one two", "one two three four five"], tmp_path, min_words=5, min_count=1)
    assert sorted(np.diff(corpus.starts)) == [0, 5]


def test_text_without_words_is_refused(tmp_path):
    with pytest.raises(InputError, match="text column"):
        corpus_of(["!!!", "👍"], tmp_path)
