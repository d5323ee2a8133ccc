import faiss
import numpy as np
import pytest

from connote.index import DomainIndex, build_indexes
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
