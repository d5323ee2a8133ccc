import os
import sys
from pathlib import Path

import pytest

from connote.errors import InputError
from connote.store import DamagedVersion, Store, UnknownModel
from connote_app.cli import app
from tests.store.helpers import damage, read_back, small_tables, sql


def filled(url, count, name="default"):
    store = Store(url)
    for _ in range(count):
        store.publish(name, small_tables())
    return store


def names(versions):
    return [version.model for version in versions]


def test_a_later_version_goes_live_only_when_promoted(url):
    store = filled(url, 1)
    assert not store.publish("default", small_tables()).live
    assert store.find().model == "default@1"
    assert store.publish("default", small_tables(), promote=True).live
    assert store.find().model == "default@3"
    assert store.promote("default@2").live
    assert store.promote("default").model == "default@3"


def test_rollback_retraces_promotions_and_skips_experiments(url):
    store = filled(url, 4)
    for model in ("default@4", "default@2", "default@2"):
        store.promote(model)
    assert [store.rollback().model, store.rollback("default").model] == ["default@4", "default@1"]
    with pytest.raises(InputError, match="no version that was live before default@1"):
        store.rollback()
    assert store.find().model == "default@1"


def test_prune_keeps_the_live_version_and_the_way_back(url):
    store = filled(url, 6)
    filled(url, 1, "other")
    store.promote("default@2")
    assert names(store.prune(keep=2, dry_run=True)) == ["default@3", "default@4", "default@5"]
    assert len(store.versions()) == 7
    store.prune(keep=2)
    assert names(store.versions()) == ["default@1", "default@2", "default@6", "other@1"]
    store.prune("default", keep=0)
    assert names(store.versions()) == ["default@2", "other@1"]
    assert read_back(store).words == small_tables().words
    assert sql(url, "SELECT count(DISTINCT version_id) FROM chunks") == [(2,)]
    assert store.publish("default", small_tables()).model == "default@7"


def test_prune_spares_marked_versions_and_those_it_did_not_list(url):
    store = filled(url, 4)
    assert store.keep("default@2").kept
    listed = store.prune(keep=0, dry_run=True)
    assert names(listed) == ["default@3", "default@4"]
    store.keep("default@3")
    filled(url, 1)
    assert names(store.prune(keep=0, among=listed)) == ["default@4"]
    store.keep("default@2", False)
    assert names(store.prune(keep=1)) == ["default@2"]


def test_a_damaged_version_cannot_go_live(url):
    store = filled(url, 3)
    store.promote("default@2")
    damage(url, 1)
    sql(url, "UPDATE versions SET method = 'dse' WHERE version = 3")
    for use in (store.rollback, lambda: store.promote("default@1"), lambda: store.promote("default")):
        with pytest.raises(DamagedVersion, match="cannot go live"):
            use()
    assert store.find().model == "default@2"
    assert store.find("default@1").promotion == 1


@pytest.mark.parametrize(("answer", "options", "left"), [("", [], 3), ("y", [], 1), ("n", ["--yes"], 1)])
def test_prune_asks_at_a_terminal(tmp_path, monkeypatch, capsys, answer, options, left):
    store, (keyboard, terminal) = filled(tmp_path / "s.db", 3), os.openpty()
    with os.fdopen(keyboard, "w") as typed, os.fdopen(terminal) as stdin, pytest.raises(SystemExit):
        print(answer, file=typed, flush=True)
        monkeypatch.setattr(sys, "stdin", stdin)
        app(["models", "prune", "--keep", "0", "--store", store.url, *options])
    assert len(store.versions()) == left
    assert ("default@2" in capsys.readouterr().err) == (not options)


def test_pruning_shrinks_a_sqlite_file(tmp_path):
    store = filled(tmp_path / "s.db", 1)
    store.publish("default", small_tables(megabytes=5))
    store.prune(keep=0)
    assert Path(tmp_path / "s.db").stat().st_size < 1 << 20


def test_the_default_name_is_default_or_else_the_oldest(url):
    filled(url, 1, "shop")
    assert filled(url, 1, "experiment").find().model == "shop@1"
    assert filled(url, 1).find().model == "default@1"


@pytest.mark.parametrize("model", ["nope", "default@3", "default@", "default@1@1", "default@-1", "DEFAULT"])
def test_an_unknown_model_lists_the_known_ones(tmp_path, model):
    with pytest.raises(UnknownModel, match="The store has: default@1"):
        filled(tmp_path / "s.db", 2).find(model)
