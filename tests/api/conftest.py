import pytest

from benchmarks.serving.harness import serving
from connote.store import Store
from tests.store.postgres import postgres, url

__all__ = ["postgres", "url"]


@pytest.fixture(scope="session")
def sample_store(sample_tables, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("served") / "store.db")
    store.publish("sample", sample_tables)
    return store.url


@pytest.fixture(scope="module")
def server(sample_store):
    """With default settings."""
    with serving(sample_store) as started:
        yield started


@pytest.fixture
def client(server):
    return server.client
