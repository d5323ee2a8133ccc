import gc
import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import connote
from connote.store import DamagedVersion, Store, StoreError, seal
from connote.store.cache import cache_folder
from tests.store.helpers import damage


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CONNOTE_CACHE", str(tmp_path / "cache"))
    return cache_folder()


@pytest.fixture
def store(tmp_path, sample_tables):
    Store(tmp_path / "s.db").publish("sample", sample_tables)
    return tmp_path / "s.db"


def answers(model):
    return [
        model.domains(),
        model.vectors(["sharp", "memory"], "Knives"),
        model.neighbors("sharp", "Cameras"),
        model.terms("Novels", "polarity"),
        model.word("memory"),
        model.sentiment(["not bad at all", "lightweight and shallow"], "Novels", explain=True),
    ]


def test_a_loaded_model_answers_as_the_trained_one(url, sample_tables, sample_model):
    Store(url).publish("sample", sample_tables)
    model = connote.load(store=url)
    np.testing.assert_equal(answers(model), answers(sample_model))
    assert all(
        type(array) is np.ndarray and not array.flags.writeable for array in model.tables.arrays.values()
    )


def test_a_dump_restored_elsewhere_gives_the_same_answers(postgres, sample_tables, sample_model, cache):
    source, target = postgres.new_database(), postgres.new_database()
    Store(source).publish("sample", sample_tables)
    postgres.run("pg_restore", "-d", target, input=postgres.run("pg_dump", "-Fc", source))
    np.testing.assert_equal(answers(connote.load(store=target)), answers(sample_model))
    assert Store(target).publish("sample", sample_tables).model == "sample@2"


def test_a_version_is_unpacked_once_and_privately(store, cache):
    with ThreadPoolExecutor(4) as pool:
        assert {model.name for model in pool.map(lambda _: connote.load(store=store), range(4))} == {
            "sample@1"
        }
    assert len(list(cache.iterdir())) == 1
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700
    damage(store, 1)
    assert connote.load(store=store).neighbors("sharp")["results"]


def test_a_recreated_store_is_not_mistaken_for_the_old_one(store, sample_tables):
    connote.load(store=store)
    store.unlink()
    Store(store).publish("sample", replace(sample_tables, metrics={"new": True}))
    assert connote.load(store=store).tables.metrics == {"new": True}


def test_equal_contents_have_equal_fingerprints(store, sample_tables, sample_model):
    Store(store).publish("copy", sample_tables)
    Store(store).publish("other", replace(sample_tables, metrics={}))
    first, copy, other = (version.as_dict()["fingerprint"] for version in Store(store).versions())
    assert first == copy == sample_model.fingerprint == connote.load("copy", store).fingerprint != other


def test_a_damaged_version_leaves_nothing_in_the_cache(store, cache):
    damage(store, 1)
    with pytest.raises(DamagedVersion):
        connote.load(store=store)
    assert not list(cache.iterdir())


@pytest.mark.parametrize("file", ["0.npy", "1.faiss", "seal.json"])
def test_a_snapshot_that_lost_a_file_is_rebuilt(store, cache, sample_model, file):
    connote.load(store=store)
    next(cache.glob(f"*/{file}")).unlink()
    np.testing.assert_equal(answers(connote.load(store=store)), answers(sample_model))


@pytest.mark.parametrize("pattern", ["*.npy", "*.faiss", "manifest.json", "s*.json"])
def test_a_snapshot_zeroed_at_the_same_size_is_rebuilt(store, cache, sample_model, pattern):
    connote.load(store=store)
    for file in cache.glob(f"*/{pattern}"):
        before = file.stat()
        with file.open("r+b") as content:
            content.seek(min(128, before.st_size // 2))  # Past an array's header.
            content.write(bytes(before.st_size - content.tell()))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    np.testing.assert_equal(answers(connote.load(store=store)), answers(sample_model))


def test_a_snapshot_is_read_through_only_when_touched_or_after_an_hour(store, cache, monkeypatch):
    connote.load(store=store)
    damage(store, 1)  # So a rebuild would fail.
    read, digests = [], seal._digests
    monkeypatch.setattr(seal, "_digests", lambda folder: read.append(folder) or digests(folder))

    def readings():
        for _ in range(2):
            connote.load(store=store)
        return len(read)

    assert readings() == 0
    os.utime(next(cache.glob("*/0.npy")), (0, 0))
    assert readings() == 1
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert readings() == 2


def test_the_cache_is_bounded_but_spares_what_is_open(store, cache, sample_tables, sample_model):
    first = connote.load(store=store)
    for _ in range(6):
        connote.load(Store(store).publish("sample", sample_tables).model, store)
        gc.collect()
    assert len(list(cache.iterdir())) == 5
    np.testing.assert_equal(answers(first), answers(sample_model))


def test_an_unusable_cache_names_its_setting(store, monkeypatch):
    monkeypatch.setenv("CONNOTE_CACHE", str(store))
    with pytest.raises(StoreError, match="CONNOTE_CACHE"):
        connote.load(store=store)
