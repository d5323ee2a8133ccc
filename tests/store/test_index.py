import faiss
import numpy as np
import pytest

from connote.index import DomainIndex, build_indexes
from connote.spelling import Shortlist
from connote.suggest import closest_terms
from connote.tables import Embeddings, Tables, Usage, unit_length
from connote.taxonomy import Taxonomy

WORDS = 3000


@pytest.mark.parametrize(
    ("dim", "crowding", "old_faiss"), [(100, 0, False), (33, 0, False), (100, 15, False), (33, 0, True)]
)
def test_an_index_finds_the_exact_neighbours(tmp_path, monkeypatch, dim, crowding, old_faiss):
    if old_faiss:
        monkeypatch.delattr(faiss, "IndexSQFastScan", raising=False)
    sketched = not crowding and hasattr(faiss, "IndexSQFastScan")
    chance = np.random.default_rng(0)
    rows = (chance.normal(size=(WORDS, dim)) + crowding * chance.normal(size=dim)).astype(np.float32)
    ids, none = np.arange(WORDS, dtype=np.int32), np.zeros(0, np.int32)
    usage = Usage(np.array([0, WORDS]), ids, np.full(WORDS, 9))
    arrays = usage.named() | Embeddings(np.array([0, 0]), none, rows, rows[:0]).named()
    tree = Taxonomy.build({(): 1}, 1)
    tables = Tables("joint", {}, {}, tree, list(map(str, ids)), usage.count, None, arrays)
    build_indexes(tables, tmp_path)
    assert (tmp_path / "0.sketch").exists() == sketched

    index, directions = DomainIndex.read(tables, 0, tmp_path), unit_length(rows)
    np.testing.assert_allclose(index.direction(7), directions[7], atol=1e-3)
    assert index.direction(WORDS) is None
    queries = directions[1:200]
    for k in (1, 10, 60, 200, WORDS + 1):
        cosines, found = (np.array(each)[:, :k] for each in index.search(queries, [0] * len(queries), k))
        exact = queries @ directions.T
        assert found.min() >= 0
        np.testing.assert_allclose(cosines, np.take_along_axis(exact, found, 1), atol=1e-3)
        assert np.mean(cosines >= np.sort(exact)[:, [-min(k, WORDS)]] - 2e-4) >= 0.99


@pytest.mark.parametrize("options", [{}, {"scope": "all"}, {"k": 1, "order": "similarity"}, {"k": 70}])
def test_one_word_finds_what_it_does_in_a_batch(sample_model, options):
    words = sample_model.tables.words[::7]
    batch = sample_model.neighbors_batch(words, "Knives", **options)["results"]
    for word, expected in zip(words, batch, strict=True):
        found = sample_model.neighbors(word, "Knives", **options)["results"]
        assert found == [pytest.approx(each, abs=2e-4) for each in expected["results"]]


def test_suggestions_from_the_shortlist_are_those_from_all_words():
    chance = np.random.default_rng(0)
    words = ["".join(chance.choice(list("abcdeilmnorstu"), chance.integers(4, 12))) for _ in range(5000)]
    shortlist = Shortlist(words)
    for word in words[::100]:
        typed = word[:2] + "x" + word[3:]
        assert len(shortlist.of(typed)) < 1500
        assert closest_terms(typed, shortlist.of)[0] == closest_terms(typed, lambda _: words)[0]
