"""A store that any release made still opens, answers as it did, and takes new versions."""

import json
import lzma
from importlib.metadata import version

import pytest

import connote
from connote.store import Store
from tests.store.freeze import RELEASES, answers
from tests.store.helpers import small_tables


@pytest.mark.parametrize("release", sorted({version("connote"), *(f.stem for f in RELEASES.glob("*.json"))}))
def test_the_store_of_a_release(release, tmp_path):
    file = tmp_path / "store.db"
    file.write_bytes(lzma.decompress((RELEASES / f"{release}.db.xz").read_bytes()))
    found = answers(connote.load(store=file))
    for query, expected in json.loads((RELEASES / f"{release}.json").read_text()).items():
        assert found[query] == pytest.approx(expected, abs=2e-3), query
    assert Store(file).publish("default", small_tables()).model == "default@2"
