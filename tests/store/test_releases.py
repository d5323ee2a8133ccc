"""A store that any release made still opens, answers as it did, and takes new versions."""

import json
import lzma
from importlib.metadata import version

import pytest

import connote
from connote.store import Store
from tests.store.freeze import ANSWERS, RELEASES
from tests.store.helpers import small_tables


def assert_answers_as_released(model, release):
    for query, expected in json.loads((RELEASES / f"{release}.json").read_text()).items():
        assert ANSWERS[query](model) == pytest.approx(expected, abs=2e-3), query


@pytest.mark.parametrize("release", sorted({version("connote"), *(f.stem for f in RELEASES.glob("*.json"))}))
def test_the_store_of_a_release(release, tmp_path):
    file = tmp_path / "store.db"
    file.write_bytes(lzma.decompress((RELEASES / f"{release}.db.xz").read_bytes()))
    assert_answers_as_released(connote.load(store=file), release)
    assert Store(file).publish("default", small_tables()).model == "default@2"


def test_a_bundle_of_the_first_release_answers_and_can_be_published(tmp_path):
    file = tmp_path / "old.connote"
    file.write_bytes(lzma.decompress((RELEASES / "0.1.0.connote.xz").read_bytes()))
    assert_answers_as_released(connote.load(file=file), "0.1.0")
    connote.publish(connote.load(file=file), store=tmp_path / "new.db")
    assert_answers_as_released(connote.load(store=tmp_path / "new.db"), "0.1.0")
