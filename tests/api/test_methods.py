"""Every route answers, or says why it cannot, whatever kind of model it is given."""

import base64

import numpy as np
import pytest

from benchmarks.serving.harness import serving
from connote.store import Store
from connote_trainer.pipeline import learn
from connote_trainer.reading import ReadOptions
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings

RECIPES = {
    "dse": Recipe(fit=FitSettings("dse", epochs=1)),
    "hierarchical": Recipe(fit=FitSettings("hierarchical", epochs=1)),
    "unlabelled": Recipe(ReadOptions(labels=False), fit=FitSettings(epochs=1)),
}


@pytest.fixture(scope="module")
def client(sample_file, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("methods") / "store.db")
    for name, recipe in RECIPES.items():
        store.publish(name, learn([sample_file], recipe).tables)
    with serving(store.url) as server:
        yield server.client


@pytest.mark.parametrize(
    ("name", "refused"),
    [
        ("dse", {"meaning"}),
        ("hierarchical", {"meaning", "polarity", "same_polarity", "sentiment", "representation"}),
        ("unlabelled", {"polarity", "same_polarity", "sentiment", "representation"}),
    ],
)
def test_what_each_kind_of_model_answers(client, name, refused):
    def get(route, **parameters):
        return client.get(f"/v1/{route}", params={"model": name, **parameters})

    replies = {
        "vectors": get("vectors", word="sharp", domain="Knives"),
        "representation": get("vectors", word="sharp", representation="common"),
        "neighbors": get("neighbors", word="sharp", domain="Knives"),
        "same_polarity": get("neighbors", word="great", same_polarity=True),
        "words": get("words", word="sharp"),
        **{kind: get("terms", domain="Home", kind=kind) for kind in ("deviation", "meaning", "polarity")},
        "sentiment": client.post("/v1/sentiment", json={"model": name, "reviews": ["great"]}),
        "embeddings": client.post("/v1/embeddings", json={"model": f"{name}@1", "input": "great"}),
    }
    assert {query for query, reply in replies.items() if reply.status_code != 200} == refused
    for query, reply in replies.items():
        if query in refused:
            assert reply.json()["error"]["code"] == "unsupported_by_model"
        else:
            assert reply.json()["model"] == f"{name}@1"


@pytest.mark.parametrize("name", RECIPES)
def test_base64_holds_the_same_floats(client, name):
    def vector(encoding):
        asked = {"model": name, "word": "sharp", "domain": "Knives", "encoding_format": encoding}
        return client.get("/v1/vectors", params=asked).json()["results"][0]["vector"]

    assert base64.b64decode(vector("base64")) == np.array(vector("float"), "<f4").tobytes()
