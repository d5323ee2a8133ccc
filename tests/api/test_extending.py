"""What someone adds to the application applies to the queries too."""

from fastapi import Depends, FastAPI, Header, HTTPException
from fastapi.testclient import TestClient

from benchmarks.serving.harness import wait_for
from connote_app.api.application import create_app
from connote_app.api.routes import ROUTES
from connote_app.api.settings import read_settings


def test_a_middleware_and_a_dependency_see_every_query(sample_store):
    def tenant(x_tenant: str = Header("")):
        if x_tenant != "ours":
            raise HTTPException(402, "Unknown tenant.")

    api = create_app(read_settings(store=sample_store), dependencies=[Depends(tenant)])

    @api.middleware("http")
    async def stamp(request, call_next):
        response = await call_next(request)
        response.headers["x-seen"] = request.url.path
        return response

    with TestClient(api, base_url="http://localhost") as client:
        for route in ROUTES:
            reply = client.request(route.method, route.path)
            assert (reply.status_code, reply.headers["x-seen"]) == (402, route.path)
        client.headers["x-tenant"] = "ours"
        wait_for(lambda: client.get("/readyz").is_success)
        assert client.get("/v1/neighbors?word=sharp").json()["results"]
        assert client.get("/v1/terms?domain=Knives").json()["results"]


def test_a_dependency_of_an_including_application_does_too(sample_store):
    def closed():
        raise HTTPException(402)

    outer = FastAPI()
    outer.include_router(create_app(read_settings(store=sample_store)).router, dependencies=[Depends(closed)])
    assert {TestClient(outer).request(route.method, route.path).status_code for route in ROUTES} == {402}


def test_the_schema_has_the_limits_that_the_model_declares(client):
    parameters = client.get("/openapi.json").json()["paths"]["/v1/terms"]["get"]["parameters"]
    k = next(each["schema"] for each in parameters if each["name"] == "k")
    assert (k["minimum"], k["maximum"], k["default"]) == (1, 10_000, 20)
