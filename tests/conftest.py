import pytest

from benchmarks.common import SHARED


@pytest.fixture(scope="session")
def shared():
    """The folder of public review sets and awkward inputs."""
    if not (SHARED / "data").is_dir():
        pytest.skip(f"no public data in {SHARED}; set CONNOTE_SHARED")
    return SHARED
