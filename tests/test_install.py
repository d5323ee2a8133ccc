"""The package as users get it: built from the checkout's files, and run away from them."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks.serving.harness import running

ROOT = Path(__file__).parents[1]
PACKAGES = ["connote", "app/connote_app", "trainer/connote_trainer", "migrations/connote_migrations"]

# The base install has no torch. The editable install must not stand in for a file that the wheel lacks.
FROM_THE_WHEEL = """
import sys
sys.modules["torch"] = sys.modules["triton"] = None
own = [{root!r} + folder for folder in ("", "/app", "/trainer", "/migrations")]
sys.path[:] = [sys.path[0], {site!r}, *(place for place in sys.path[1:] if place not in own)]
import connote
assert connote.__file__.startswith({site!r})
"""
LIBRARY = """
from app.main import OURS
reviews = connote.read(sys.argv[1], text="text", domain="category")
model = connote.train(reviews, dim=16, epochs=2)
model.save("shop.connote")
model = connote.load(file="shop.connote")
print(connote.publish(model, "default", promote=True).model, OURS)
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in PACKAGES:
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
        f"{file.relative_to((ROOT / folder).parent)}"
        for folder in PACKAGES
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert all(name.startswith("connote") for name in wheel.namelist())


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    """A command that runs some code against the wheel."""
    site = tmp_path_factory.mktemp("site")
    wheel.extractall(site)
    return lambda code: [sys.executable, "-c", FROM_THE_WHEEL.format(root=str(ROOT), site=str(site)) + code]


@pytest.mark.drill
def test_the_library_works_beside_a_users_own_app(python, sample_file, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/main.py").write_text("OURS = 'ours'")
    run = subprocess.run([*python(LIBRARY), sample_file], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "default@1 ours\n", run.stderr


@pytest.mark.drill
def test_the_demo_trains_and_answers_from_the_wheel_without_torch(python, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with running([*python("from connote_app.cli import main; main()"), "demo"], "/readyz", {}) as server:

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
