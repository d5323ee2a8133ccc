import pytest

from benchmarks.common import SHARED
from connote.snapshot import open_tables
from trainer.corpus.build import build_corpus
from trainer.pipeline import learn
from trainer.reading import ReadOptions, read_reviews
from trainer.recipe import Recipe
from trainer.sample import write_sample
from trainer.settings import CorpusSettings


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
    folder = tmp_path_factory.mktemp("corpus")
    return build_corpus(
        read_reviews([sample_file], ReadOptions(), folder), CorpusSettings(), folder / "corpus"
    )


@pytest.fixture(scope="session")
def sample_tables(sample_file):
    """The default method on the built-in sample. One thread makes it the same in every run."""
    return learn([sample_file], Recipe(examples=True)).tables


@pytest.fixture(scope="session")
def sample_model(sample_tables, tmp_path_factory):
    return open_tables("sample@1", sample_tables, tmp_path_factory.mktemp("indexes"))
