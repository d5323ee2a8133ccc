from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors

import connote
from connote import Model
from connote.export import write_vectors


def exported(neighbor):
    return neighbor["word"].replace(" ", "_")


def load(path):
    return KeyedVectors.load_word2vec_format(path, binary=path.suffix == ".bin")


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
@pytest.mark.parametrize("model", ["default", "dse", "hierarchical"])
def test_gensim_loads_the_exact_vectors(cli, store, tmp_path, name, model):
    reply = cli("export", "vectors", name, "-d", "home", "--model", model, "--json").json
    loaded = load(tmp_path / name)
    served = connote.load(model, store).vectors(loaded.index_to_key, "Home")["results"]
    assert reply["domain"] == "Home"
    assert loaded.vectors.shape == (reply["words"], reply["dim"])
    assert np.array_equal(loaded.vectors, [result["vector"] for result in served])


@pytest.mark.parametrize("scope", ["domain", "all"])
@pytest.mark.parametrize("domain", [None, "Tech", "Novels"])
def test_gensim_finds_the_same_neighbours(sample_model, tmp_path, domain, scope):
    write_vectors(sample_model, tmp_path / "v.bin", domain, scope=scope)
    loaded = load(tmp_path / "v.bin")
    answers = sample_model.neighbors_batch(loaded.index_to_key, domain, scope=scope, order="similarity")[
        "results"
    ]
    shared = [
        len(set(map(exported, answer["results"])) & dict(loaded.most_similar(answer["word"])).keys())
        for answer in answers
    ]
    assert np.mean(shared) >= 9.9


def test_word_arithmetic_and_raw_vectors_agree_with_gensim(sample_model, tmp_path):
    write_vectors(sample_model, tmp_path / "v.bin", "Tech")
    loaded, chance = load(tmp_path / "v.bin"), np.random.default_rng(0)
    for _ in range(50):
        first, second, third = map(str, chance.choice(loaded.index_to_key, 3, replace=False))
        raw = chance.normal(size=loaded.vector_size).astype(np.float32)
        for ours, theirs in (
            ({"positive": [first, second], "negative": [third]}, ([first, second], [third])),
            ({"negative": [first]}, ([], [first])),
            ({"vector": raw}, ([raw], [])),
        ):
            found = sample_model.neighbors(domain="Tech", order="similarity", **ours)["results"]
            expected = loaded.most_similar(*theirs, topn=len(loaded))
            similarities = pytest.approx([near["similarity"] for near in found], abs=1e-3)
            assert [similarity for _, similarity in expected[:10]] == similarities
            assert [dict(expected)[exported(near)] for near in found] == similarities


def test_the_commonest_words_of_the_domain_come_first(sample_model, tmp_path):
    write_vectors(sample_model, tmp_path / "v.txt", "Knives")
    words = load(tmp_path / "v.txt").index_to_key
    near = sample_model.neighbors(words[0], "Knives", len(words))["results"]
    counts = {exported(each): each["count"] for each in near}
    assert [counts[word] for word in words[1:]] == sorted(counts.values(), reverse=True)


@pytest.mark.parametrize("name", ["v.vec", "v.bin"])
def test_any_spelling_stays_one_word(sample_tables, tmp_path, name):
    tables = replace(sample_tables, words=["two words", "锋利", "100%", *sample_tables.words[3:]])
    write_vectors(Model.of(tables, "odd@1"), tmp_path / name, scope="all")
    assert load(tmp_path / name).index_to_key[:3] == ["two_words", "锋利", "100%"]
