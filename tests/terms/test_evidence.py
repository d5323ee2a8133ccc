import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest

from benchmarks.terms.corpora import shuffled_domains
from connote.parts import Parts
from connote.tables import Predictor
from connote.terms.comparison import Comparison
from connote.terms.stored import MIN_REVIEWS, Evidence
from connote_trainer.analysis.contexts import BANDS, context_tables
from connote_trainer.analysis.stage import Work
from connote_trainer.analysis.terms import weigh_evidence
from connote_trainer.fit.plan import FitPlan
from connote_trainer.pipeline import learn_corpus, prepare
from connote_trainer.recipe import Recipe
from connote_trainer.sentiment import add_scorer
from connote_trainer.settings import FitSettings
from connote_trainer.topics.stage import find_topics


def test_the_rest_of_a_parent_equals_a_plain_sum_over_its_reviews(planted):
    corpus, tables, _ = planted
    node, parent = map(tables.taxonomy.resolve, ("Kind", "B"))
    rows = context_tables(corpus, Predictor.read(tables.arrays)).reshape(len(BANDS), -1, 64)
    contexts = defaultdict(list)
    for review, lineage in enumerate(corpus.taxonomy.lineage_table[corpus.nodes]):
        if parent in lineage and node not in lineage:
            tokens, uses = corpus.tokens[corpus.starts[review] : corpus.starts[review + 1]], defaultdict(list)
            for at, word in enumerate(tokens):
                near = [(band, at + offset) for band, offsets in enumerate(BANDS) for offset in offsets]
                uses[word].append(sum(rows[band, tokens[to]] for band, to in near if 0 <= to < len(tokens)))
            for word, vectors in uses.items():
                contexts[word].append(np.mean(vectors, axis=0))

    rest = Comparison(tables, node, parent).there
    assert rest.reviews.tolist() == [len(contexts[word]) for word in rest.words]
    used = rest.reviews >= MIN_REVIEWS
    means = [np.mean(contexts[word], axis=0) for word in rest.words[used]]
    np.testing.assert_allclose(rest.contexts(used), means, atol=3e-3)
    np.testing.assert_allclose(
        rest.square, [np.square(contexts[word]).sum() for word in rest.words], rtol=1e-4
    )


def test_threads_do_not_change_a_bit(planted):
    corpus, tables, _ = planted
    again = weigh_evidence(Work(corpus, tables, FitPlan.of(tables), Recipe(), threads=3))
    for name, array in tables.arrays.items():
        np.testing.assert_array_equal(again.arrays[name], array, name)


def test_a_node_stores_only_the_words_that_it_uses(planted):
    evidence = Evidence.read(planted[1].arrays)
    assert evidence.reviews[evidence.start[1] :].min() >= MIN_REVIEWS


def test_queries_do_not_import_the_compiler():
    code = "import sys, connote.parts; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("file", ["clothing.csv.gz", "deep-taxonomy.csv.gz"])
@pytest.mark.drill
def test_real_reviews_in_shuffled_domains_list_next_to_nothing(shared, tmp_path, file):
    """One has mostly positive ratings, and the other many small nodes."""
    corpus = prepare(shared / "data" / file, Recipe(), tmp_path / "corpus")
    corpus = shuffled_domains(corpus, np.random.default_rng(0))
    tables = learn_corpus(
        corpus, Recipe(fit=FitSettings(epochs=3)), only=[add_scorer, find_topics, weigh_evidence]
    )
    parts, nodes, usage = Parts(tables), range(1, len(tables.taxonomy)), corpus.usage
    for kind in parts.rankings.kinds:
        assert np.mean([len(parts.rankings.top(node, kind, 1000).words) for node in nodes]) < 2
    assert (
        max(np.mean(parts.figures.p_common(node, usage.word[usage.span(node)]) < 0.5) for node in nodes)
        < 0.01
    )
