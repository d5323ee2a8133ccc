import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest

from benchmarks.terms_corpora import shuffled_domains
from connote.tables import Predictor
from connote.terms import Terms
from connote.terms.comparison import Comparison
from connote.terms.stored import MIN_REVIEWS, Evidence
from trainer.analysis.contexts import BANDS, context_tables
from trainer.analysis.embeddings import fitted_tables
from trainer.analysis.terms import analyse_terms
from trainer.corpus.build import build_corpus
from trainer.fit.loop import Run, fit
from trainer.fit.methods import choose_method
from trainer.reading import ReadOptions, read_reviews
from trainer.settings import CorpusSettings, FitSettings


def test_the_rest_of_a_parent_equals_a_plain_sum_over_its_reviews(planted):
    corpus, tables, _ = planted
    node, parent = map(tables.taxonomy.resolve, ("Kind", "B"))
    rows = context_tables(corpus, Predictor.read(tables.arrays)).reshape(len(BANDS), -1, 64)
    contexts, positive = defaultdict(list), defaultdict(int)
    for review, lineage in enumerate(corpus.lineages[corpus.nodes]):
        if parent in lineage and node not in lineage:
            tokens, uses = corpus.tokens[corpus.starts[review] : corpus.starts[review + 1]], defaultdict(list)
            for at, word in enumerate(tokens):
                near = [(band, at + offset) for band, offsets in enumerate(BANDS) for offset in offsets]
                uses[word].append(sum(rows[band, tokens[to]] for band, to in near if 0 <= to < len(tokens)))
            for word, vectors in uses.items():
                contexts[word].append(np.mean(vectors, axis=0))
                positive[word] += int(corpus.labels[review])

    rest = Comparison(tables, node, parent).there
    assert rest.reviews.tolist() == [len(contexts[word]) for word in rest.words]
    assert rest.positive.tolist() == [positive[word] for word in rest.words]
    used = rest.reviews >= MIN_REVIEWS
    means = [np.mean(contexts[word], axis=0) for word in rest.words[used]]
    np.testing.assert_allclose(rest.contexts(used), means, atol=3e-3)
    np.testing.assert_allclose(
        rest.square, [np.square(contexts[word]).sum() for word in rest.words], rtol=1e-4
    )


def test_threads_do_not_change_a_bit(planted):
    corpus, tables, _ = planted
    again = analyse_terms(corpus, tables, 3)
    for name, array in tables.arrays.items():
        np.testing.assert_array_equal(again.arrays[name], array, name)


def test_a_node_stores_only_the_words_that_it_uses(planted):
    evidence = Evidence.read(planted[1].arrays)
    assert evidence.reviews[evidence.start[1] :].min() >= MIN_REVIEWS


def test_queries_do_not_import_the_compiler():
    code = "import sys, connote.terms; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("file", ["clothing.csv.gz", "deep-taxonomy.csv.gz"])
def test_real_reviews_in_shuffled_domains_list_next_to_nothing(shared, tmp_path, file):
    """One has mostly positive ratings, and the other many small nodes."""
    reviews = read_reviews([shared / "data" / file], ReadOptions(), tmp_path)
    corpus = build_corpus(reviews, CorpusSettings(), tmp_path / "corpus")
    corpus = shuffled_domains(corpus, np.random.default_rng(0))
    method = choose_method(FitSettings(epochs=3), corpus.fitted_tokens)
    tables = analyse_terms(corpus, fitted_tables(corpus, method, fit(corpus, method, Run())), 1)
    terms, nodes, usage = Terms(tables), range(1, len(tables.taxonomy)), corpus.usage
    for kind in terms.kinds:
        assert np.mean([len(terms.rank(node, kind, 1000).words) for node in nodes]) < 2
    assert max(np.mean(terms.p_common(node, usage.word[usage.span(node)]) < 0.5) for node in nodes) < 0.01
