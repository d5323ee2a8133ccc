import base64
import inspect

import numpy as np
import openai
import orjson
import pytest
from pydantic import TypeAdapter

from connote_app.api.errors import ErrorReply


def as_json(reply):
    return orjson.loads(orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY))


REVIEWS = [{"text": "lightweight", "domain": "Laptops"}, {"text": "lightweight"}, "", "😀", "Not bad at all!"]
AIMED = {"text": "Love the screen. I hate the battery.", "targets": ["battery"]}
ROUTES = {"neighbors_batch": "neighbors", "word": "words"}


@pytest.mark.parametrize(
    ("method", "query", "arguments"),
    [
        ("GET", "domains", {}),
        ("POST", "vectors", {"words": ["sharp", "shrap", "Memory"], "domain": "Knives"}),
        ("GET", "neighbors", {"word": "sharp", "domain": "Tech > Cameras", "k": 3}),
        ("GET", "neighbors", {"positive": ["sharp", "lens"], "negative": ["blade"]}),
        ("GET", "neighbors", {"word": "dull", "domain": "Films", "scope": "all", "metric": "euclidean"}),
        ("GET", "neighbors", {"word": "great", "same_polarity": True}),
        ("GET", "neighbors", {"word": "memory_foam", "min_count": 50, "order": "similarity"}),
        ("GET", "neighbors", {"word": "labtop", "guess": True}),
        ("POST", "vectors", {"words": ["labtop", "cast iron", "zzz"], "guess": True}),
        ("POST", "neighbors_batch", {"words": ["labtop", "cast-iron", "zzz"], "guess": True}),
        ("POST", "neighbors_batch", {"words": ["sharp", "zzz"] * 9, "k": 2}),
        ("GET", "terms", {"domain": "Knives"}),
        ("GET", "terms", {"domain": "Bedding", "kind": "meaning", "against": "Laptops"}),
        ("GET", "terms", {"domain": "Media", "kind": "polarity", "k": 9, "evidence": 1}),
        ("GET", "word", {"word": "memory", "k": 2}),
        ("POST", "sentiment", {"reviews": REVIEWS, "domain": "Novels", "explain": True}),
        ("POST", "sentiment", {"reviews": [*REVIEWS, AIMED], "sentences": True, "targets": ["all"]}),
    ],
)
def test_a_route_answers_as_the_model_does(client, sample_model, method, query, arguments):
    route, schema = (
        ROUTES.get(query, query),
        inspect.signature(getattr(sample_model, query)).return_annotation,
    )
    reply = client.request(method, f"/v1/{route}", **{"params" if method == "GET" else "json": arguments})
    assert reply.json() == as_json(getattr(sample_model, query)(**arguments))
    TypeAdapter(schema).validate_json(reply.content, strict=True, extra="forbid")


def test_senses_differ_by_domain(client):
    def near(domain):
        reply = client.get("/v1/neighbors", params={"word": "memory", "domain": domain}).json()
        return {result["word"] for result in reply["results"]}

    assert "memory foam" in near("Bedding") - near("Laptops")


def test_a_returned_vector_finds_its_word(client):
    vector = client.get("/v1/vectors?word=blade&word=lens&domain=Knives").json()["results"][0]["vector"]
    nearest = client.post("/v1/neighbors", json={"vector": vector, "domain": "Knives"}).json()["results"][0]
    assert (nearest["word"], nearest["similarity"]) == ("blade", pytest.approx(1, abs=1e-3))


def test_every_word_and_domain_can_be_sent_back(client, sample_tables):
    results = client.get("/v1/vectors", params={"word": list(sample_tables.words)}).json()["results"]
    assert [result["word"] for result in results if result["vector"]] == list(sample_tables.words)
    for domain in client.get("/v1/domains").json()["domains"]:
        for name in (domain["id"], domain["path"]):
            assert (
                client.get("/v1/neighbors", params={"word": "the", "domain": name}).json()["domain"]
                == domain["path"]
            )


@pytest.mark.parametrize(
    ("request_line", "status", "param", "words"),
    [
        ("GET /v1/neighbors?word=shrap", 404, "word", "Did you mean: sharp"),
        ("GET /v1/neighbors?word=sharp&domain=Knifes", 404, "domain", "Home > Knives"),
        ("GET /v1/neighbors?word=sharp&domain=Home%20&%20Kitchen", 400, " Kitchen", "%26"),
        ("GET /v1/neighbors?word=sharp&k=1001", 400, "k", "1000"),
        ("GET /v1/neighbors?word=sharp&word=dull", 400, "word", "more than once"),
        ("GET /v1/neighbors?word=%ff%00", 404, "word", "no word"),
        ("GET /v1/neighbors", 400, "word", "Give a word"),
        ("GET /v1/vectors?word=sharp&representation=common", 400, "representation", "dse"),
        ("GET /v1/terms", 400, "domain", "required"),
        ("GET /v1/domains?model=sample@7", 404, "model", "sample@1"),
        ("GET /v1/sentiment", 405, None, "POST"),
        ("POST /livez", 405, None, "method"),
        ("GET /v2/nothing", 404, None, "/docs"),
        ("POST /v1/sentiment []", 400, None, "JSON object"),
        ('POST /v1/sentiment {"reviews": ["\\ud83d"]}', 400, None, "JSON"),
        ('POST /v1/sentiment {"reviews": [{"text": 1}]}', 400, "reviews[0].text", "string"),
        (
            'POST /v1/sentiment {"reviews": [{"text": "a", "domian": "b"}]}',
            400,
            "reviews[0].domian",
            "not permitted",
        ),
        ('POST /v1/sentiment {"review": []}', 400, "review", "reviews"),
        ('POST /v1/sentiment?domain=Films {"reviews": []}', 400, "domain", "in the body"),
        ('POST /v1/sentiment?model=sample@7 {"reviews": []}', 404, "model", "sample@1"),
        ('POST /v1/neighbors {"vector": [NaN]}', 400, "vector[0]", "finite"),
        ('POST /v1/neighbors {"vector": [1]}', 400, "vector", "numbers"),
        ('POST /v1/neighbors {"words": ["a"], "word": "b"}', 400, "words", "batch"),
    ],
)
def test_a_bad_request_names_its_cause(client, request_line, status, param, words):
    method, target, *body = request_line.split(" ", 2)
    reply = client.request(method, target, content="".join(body))
    error = TypeAdapter(ErrorReply).validate_json(reply.content)["error"]
    assert (reply.status_code, error["param"]) == (status, param)
    assert words in error["message"]


@pytest.mark.parametrize(
    ("route", "body"),
    [("vectors", {"words": []}), ("neighbors", {"words": []}), ("sentiment", {"reviews": []})],
)
def test_an_empty_batch_has_no_results(client, route, body):
    assert client.post(f"/v1/{route}", json=body).json()["results"] == []


def test_the_openai_client(server, sample_model):
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0)
    knives = next(each["id"] for each in sample_model.domains()["domains"] if each["path"] == "Home > Knives")
    texts = ["a sharp blade", "memory foam", "😀"]
    expected, known = sample_model.embed(texts, knives)
    for options in ({}, {"encoding_format": "float"}):
        reply = client.embeddings.create(model=f"sample@1:{knives}", input=texts, **options)
        np.testing.assert_array_equal(np.float32([each.embedding for each in reply.data]), expected)
        assert (reply.model, reply.usage.total_tokens) == (f"sample@1:{knives}", known.sum())
    (at_root,) = client.embeddings.create(model="sample@1", input=texts[0]).data
    assert np.linalg.norm(at_root.embedding) == pytest.approx(1, abs=1e-5)
    assert not np.allclose(at_root.embedding, expected[0], atol=1e-3)
    for arguments, advice in [
        ({"model": "sample", "input": "a"}, "default@1"),
        ({"model": "sample@1", "input": [1, 2]}, "check_embedding_ctx_length"),
        ({"model": "sample@1", "input": [[1, 2]]}, "Send text"),
        ({"model": "sample@1", "input": "a", "dimensions": 7}, "dimensions"),
    ]:
        with pytest.raises(openai.BadRequestError, match=advice):
            client.embeddings.create(**arguments)


def test_the_openai_client_lists_and_retrieves_models(server):
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0)
    assert [model.id for model in client.models.list()] == ["sample@1"]
    assert {client.models.retrieve(name).id for name in ("sample", "sample@1", "sample@1:all")} == {
        "sample@1"
    }
    with pytest.raises(openai.NotFoundError, match="sample@1"):
        client.models.retrieve("other")


@pytest.mark.parametrize("guess", [False, True])
def test_a_matrix_has_each_words_vector_in_its_place(client, sample_model, guess):
    asked = {"words": ["шшш", "sharp", "shrap", "Memory", "sharp"], "domain": "Knives", "guess": guess}
    reply, results = client.post("/v1/matrix", json=asked).json(), sample_model.vectors(**asked)["results"]
    rows = np.frombuffer(base64.b64decode(reply["matrix"]), "<f4").reshape(-1, reply["dim"])
    assert (reply["unknown"], reply["guessed"]) == (([0], [2]) if guess else ([0, 2], []))
    for row, word, result in zip(rows, asked["words"], results, strict=True):
        alone = sample_model.vectors(word, "Knives", guess=guess)["results"][0]["vector"]
        np.testing.assert_array_equal(row, 0 if alone is None else alone)
        np.testing.assert_array_equal(result["vector"], alone)
    np.testing.assert_array_equal(sample_model.matrix(**asked)["matrix"], rows)
    assert client.post("/v1/matrix", json={"words": []}).json()["matrix"] == ""


def test_vectors_come_in_base64_on_request(client, sample_model):
    asked = {"words": ["sharp", "zzzz"], "domain": "Knives"}
    known, unknown = client.post("/v1/vectors", json=asked | {"encoding_format": "base64"}).json()["results"]
    expected = sample_model.vectors(**asked)["results"][0]["vector"]
    np.testing.assert_array_equal(np.frombuffer(base64.b64decode(known["vector"]), "<f4"), expected)
    assert unknown["vector"] is None
