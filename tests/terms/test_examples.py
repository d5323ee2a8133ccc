from connote.parts import Parts
from connote_trainer.analysis.examples import collect_examples
from connote_trainer.analysis.stage import Work
from connote_trainer.fit.plan import FitPlan
from connote_trainer.recipe import Recipe
from tests.terms.conftest import write_reviews


def with_examples(corpus, tables, reviews):
    return collect_examples(Work(corpus, tables, FitPlan.of(tables), Recipe(examples=True), reviews=reviews))


def test_review_text_is_kept_only_on_request(planted):
    _, tables, _ = planted
    assert Parts(tables).figures.examples(tables.taxonomy.resolve("C"), tables.words.index("wown")) == []


def test_each_top_term_has_short_distinct_snippets_that_show_it(sample_tables):
    parts = Parts(sample_tables)
    for node in range(1, len(sample_tables.taxonomy)):
        for word in (
            word for kind in parts.rankings.kinds for word in parts.rankings.top(node, kind, 20).words
        ):
            snippets = parts.figures.examples(node, word)
            assert 1 <= len(snippets) == len(set(snippets)) <= 3
            assert all(sample_tables.words[word] in text.lower() and len(text) < 130 for text in snippets)


def test_snippets_come_from_the_domain_and_show_the_direction(train):
    rows = list(write_reviews({"A": (600, 0.5, {0: 20, 20: 0}), "B": (600, 0.5, {})}))
    tables = with_examples(*train(rows))
    snippets = Parts(tables).figures.examples(tables.taxonomy.resolve("A"), tables.words.index("w0"))
    assert len(snippets) == 3
    for snippet in snippets:
        assert {(rating, path) for text, rating, path in rows if snippet.strip("…") in text} == {(1, "A")}


def test_a_snippet_is_one_line_without_markup(train):
    rows = [(f"Crème &amp; USB-C<br>port\n{number}", 5, "A") for number in range(40)]
    tables = with_examples(*train(rows + [(f"other thing {number}", 1, "B") for number in range(40)]))
    snippets = Parts(tables).figures.examples(1, tables.words.index("usb-c"))
    assert {snippet.rstrip("0123456789") for snippet in snippets} == {"Crème & USB-C port "}


def test_a_model_without_terms_has_no_snippets(train):
    tables = with_examples(*train(write_reviews({"A": (20, 0.5, {})})))
    assert Parts(tables).figures.examples(0, 0) == []
