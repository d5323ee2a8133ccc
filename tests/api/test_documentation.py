"""The schema's examples run as they are given, whatever the model."""

import pytest

from benchmarks.serving.harness import serving


def examples(schema):
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            given = {
                each["name"]: each["example"] for each in operation.get("parameters", ()) if "example" in each
            }
            in_path = {name: given.pop(name) for name in list(given) if f"{{{name}}}" in path}
            body = operation.get("requestBody", {}).get("content", {}).get("application/json")
            yield method, path.format(**in_path), given, body and body["schema"]["examples"][0]


def test_every_example_runs_on_the_model_being_served(client):
    requests = list(examples(client.get("/openapi.json").json()))
    assert len(requests) > 12
    for method, path, query, body in requests:
        reply = client.request(method, path, params=query, json=body)
        assert reply.status_code == 200, (path, reply.text)
        assert '"error"' not in reply.text


def test_each_error_that_a_query_gives_is_documented_under_its_status(client):
    responses = client.get("/openapi.json").json()["paths"]["/v1/terms"]["get"]["responses"]
    queries = ["", "domain=Garden", "domain=Tech&model=other"]
    replies = [client.get(f"/v1/terms?{query}") for query in queries]
    for reply in [*replies, client.get("/v1/terms", headers={"host": "other.example.invalid"})]:
        documented = responses[str(reply.status_code)]
        assert reply.json()["error"]["code"] in documented["description"]
        assert documented["content"]["application/json"]["schema"]["$ref"].endswith("ErrorReply")


@pytest.mark.drill
def test_the_models_names_are_only_for_those_with_the_key(sample_store):
    with serving(sample_store, api_key="sesame") as server:
        assert "sample@1" not in server.client.get("/openapi.json").text
        assert (
            "sample@1" in server.client.get("/openapi.json", headers={"authorization": "Bearer sesame"}).text
        )
        assert (
            "sample@1" not in server.client.get("/openapi.json", headers={"authorization": "Bearer no"}).text
        )
