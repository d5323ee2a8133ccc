import pytest

from benchmarks.common import SHARED
from connote import Model
from connote_trainer.pipeline import learn, prepare
from connote_trainer.recipe import Recipe
from connote_trainer.sample import write_sample


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONNOTE_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in ("CONNOTE_STORE", "CONNOTE_MODEL", "CONNOTE_API_KEY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of public review sets and awkward inputs."""
    if not (SHARED / "data").is_dir():
        pytest.skip(f"no public data in {SHARED}; set CONNOTE_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample") / "sample.csv")


@pytest.fixture(scope="session")
def sample_corpus(sample_file, tmp_path_factory):
    return prepare(sample_file, Recipe(), tmp_path_factory.mktemp("corpus") / "corpus")


@pytest.fixture(scope="session")
def sample_tables(sample_file):
    """The default method on the built-in sample. One thread makes it the same in every run."""
    return learn([sample_file], Recipe(examples=True)).tables


@pytest.fixture(scope="session")
def sample_model(sample_tables):
    return Model.of(sample_tables, "sample@1")
