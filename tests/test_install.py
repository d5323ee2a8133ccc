"""The package as users get it: built from the checkout's files, and run away from them."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks.serving_harness import running

ROOT = Path(__file__).parents[1]
SOURCES = {"app": "app", "connote": "connote", "trainer": "trainer", "migrations": "connote/migrations"}

# The base install has no torch. The editable install must not stand in for a file that the wheel lacks.
DEMO = """
import sys
sys.modules["torch"] = sys.modules["triton"] = None
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
sys.path[0] = {site!r}
import app.cli
assert app.cli.__file__.startswith({site!r})
app.cli.main()
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_source_file(wheel):
    expected = {
        f"{place}/{file.relative_to(ROOT / folder)}"
        for folder, place in SOURCES.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_the_demo_trains_and_answers_from_the_wheel_without_torch(wheel, tmp_path, monkeypatch):
    wheel.extractall(tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    with running(
        [sys.executable, "-c", DEMO.format(site=str(tmp_path / "site")), "demo"], "/readyz", {}
    ) as server:

        def words(route, **query):
            return {result["word"] for result in server.client.get(route, params=query).json()["results"]}

        assert words("/v1/neighbors", word="sharp", domain="Knives") & {"blade", "edge"}
        assert words("/v1/neighbors", word="sharp", domain="Cameras") & {"focus", "image"}
        assert "lightweight" in words("/v1/terms", domain="Novels", against="Laptops", kind="polarity")
        reviews = [{"text": "It is lightweight.", "domain": domain} for domain in ("Laptops", "Novels")]
        results = server.client.post("/v1/sentiment", json={"reviews": reviews}).json()["results"]
        assert [result["label"] for result in results] == ["positive", "negative"]
        assert "<html" in server.client.get("/").text
    assert not (tmp_path / "connote.db").exists()
