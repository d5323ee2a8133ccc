"""The parts of the papers' experiments where a slip would flatter a figure."""

import numpy as np
import pytest

from benchmarks.papers.classification import labelled, lexicon_terms, lexicons
from benchmarks.papers.fitting import Bags
from benchmarks.papers.likelihood import frequency_ratios
from connote_trainer.settings import CorpusSettings


def test_a_stem_is_one_lexicon_term_unless_its_spellings_disagree(train):
    tables = train("dse", CorpusSettings(min_words=5, stem=True, stop_words=True)).tables
    entries = [("cut", 0), ("cuts", 1), ("slice", 1), ("slices", 1), ("awful", 0), ("zebra", 1)]
    words, labels = lexicon_terms(tables, entries)
    assert [tables.words[word][:5] for word in words] == ["slice", "awful"]
    assert labels.tolist() == [1, 0]


def test_a_review_is_the_mean_of_its_known_words(train):
    tables = train("hierarchical").tables
    vectors = np.random.default_rng(0).random((len(tables.words), 3))
    sharp, knife = (vectors[tables.words.index(word)] for word in ("sharp", "knife"))
    means = Bags(tables, ["Sharp, sharp zebra knife!", "zebra"]).means(vectors)
    np.testing.assert_allclose(means, [(2 * sharp + knife) / 3, np.zeros(3)])


def test_the_word_bias_favours_a_domains_own_words(sample_corpus):
    ratios = frequency_ratios(sample_corpus, 1)[sample_corpus.taxonomy.resolve("Knives")]
    blade, plot, this = (ratios[sample_corpus.words.index(word)] for word in ("blade", "plot", "this"))
    assert blade == pytest.approx(np.log(6), abs=0.2)
    assert plot < -3
    assert abs(this) < 0.2


def test_no_labelled_review_is_on_both_sides_of_a_split(shared):
    texts, labels, folds = labelled("books")
    for train, test in folds:
        assert not {texts[at] for at in train} & {texts[at] for at in test}
        assert np.bincount(labels[test]) == pytest.approx([200, 200], abs=2)


def test_the_opinion_lexicon_is_read_whole_and_without_its_comments(shared):
    assert np.bincount([label for _, label in lexicons()["HL"]]).tolist() == [4783, 2006]
