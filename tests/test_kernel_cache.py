import importlib
import sys
import tempfile

import numba
import pytest

from connote_trainer.progress import shown

SOURCES = {
    "__init__": "",
    "constants": "STEP = 1\n",
    "unrelated": "SIZE = 1\n",
    "helpers": """
from connote.jit import inline
from .constants import STEP

@inline
def advance(x):
    return x + STEP
""",
    "kernels": """
from connote.jit import kernel
from . import helpers

@kernel
def twice(x):
    return 2 * helpers.advance(x)
""",
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    folder = tmp_path / "shop"
    folder.mkdir()
    for name, source in SOURCES.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def run(package):
    """The answer after a fresh start, and whether it came from the cache."""
    importlib.reload(importlib.import_module("connote.jit"))
    importlib.invalidate_caches()
    try:
        twice = importlib.import_module(f"{package.name}.kernels").twice
        return twice(10), bool(twice.stats.cache_hits)
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == package.name]:
            del sys.modules[name]


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_a_kernel_is_compiled_again_only_when_something_in_it_changes(package):
    assert run(package) == (22, False)
    edit(package / "unrelated.py", "1", "2")
    assert run(package) == (22, True)
    edit(package / "constants.py", "1", "5")
    assert run(package) == (30, False)
    edit(package / "helpers.py", "+", "-")
    assert run(package) == (10, False)
    assert run(package.rename(package.with_name("renamed_shop"))) == (10, False)


def test_kernels_run_where_no_folder_is_writable(package, monkeypatch):
    def refuse(**_):
        raise PermissionError

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    assert run(package) == run(package) == (22, False)


def test_progress_says_once_that_a_first_run_compiles(package, capsys):
    for expected in 1, 0:
        with shown(True):
            run(package)
        assert capsys.readouterr().err.count("Compiling") == expected
