from dataclasses import replace

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays_of

from connote.errors import InputError
from connote.store import DamagedVersion, NewerFormat, NoModel, Published, Store, StoreError, schema
from tests.store.helpers import damage, read_back, small_tables, sql


def assert_same(found, tables):
    for field in ("method", "settings", "metrics", "taxonomy", "words"):
        assert getattr(found, field) == getattr(tables, field)
    np.testing.assert_equal((found.counts, found.p_common), (tables.counts, tables.p_common))
    assert list(found.arrays) == list(tables.arrays)
    for name, array in tables.arrays.items():
        np.testing.assert_array_equal(found.arrays[name], array, strict=True)


@pytest.mark.parametrize("has_p_common", [True, False])
def test_a_version_comes_back_as_it_went_in(url, has_p_common):
    wide = np.arange(1_500_000, dtype=np.float32).reshape(1000, -1)
    odd = {
        "chunks": wide,
        "strided": wide[:, :1200],
        "empty": np.zeros((0, 4)),
        "one": np.array(2, np.uint64),
    }
    tables = small_tables(odd) if has_p_common else replace(small_tables(), p_common=None)
    assert Store(url).publish("default", tables) == Published("default@1", live=True)
    found = read_back(Store(url))
    assert_same(found, tables)
    assert found.taxonomy[found.taxonomy.resolve("Tiny")].name == "Home"


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.dictionaries(
        st.text("ab./", min_size=1),
        arrays_of.arrays(
            arrays_of.integer_dtypes() | arrays_of.floating_dtypes() | arrays_of.boolean_dtypes(),
            arrays_of.array_shapes(min_dims=0, min_side=0),
        ),
    )
)
def test_any_plain_arrays_come_back(tmp_path_factory, arrays):
    store, tables = Store(tmp_path_factory.mktemp("any") / "s.db"), small_tables(arrays)
    store.publish("default", tables)
    assert_same(read_back(store), tables)


def test_the_catalogue_reads_with_plain_sql(url):
    Store(url).publish("shop", small_tables())
    query = """SELECT word, count, p_common FROM words JOIN versions v ON v.id = version_id
               JOIN models m ON m.name = v.name AND m.live_version = v.version WHERE word = 'o''clock'"""
    assert sql(url, query) == [("o'clock", 5, 0.5)]


def test_metrics_that_json_lacks_become_null(url):
    store = Store(url)
    store.publish("default", replace(small_tables(), metrics={"a": float("nan"), "b": np.float32(0.5)}))
    assert read_back(store).metrics == {"a": None, "b": 0.5}


def test_the_migrations_build_the_schema(url):
    store = Store(url)
    store.prepare()
    assert sql(url, f"SELECT * FROM {schema.REVISION_TABLE}") == [(schema.REVISION,)]
    with store.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": schema.REVISION_TABLE})
        assert compare_metadata(context, schema.metadata) == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE words SET count = 10 WHERE word = 'null'",
        "DELETE FROM domains WHERE node = 2",
        "UPDATE arrays SET shape = '[3, 6]' WHERE name = 'root'",
        "DELETE FROM chunks",
        None,
    ],
)
def test_any_damage_fails_a_checksum(url, statement):
    store = Store(url)
    store.publish("default", small_tables())
    sql(url, statement) if statement else damage(url, 1)
    with pytest.raises(DamagedVersion, match=r"default@1 is damaged.*rollback"):
        read_back(store)


def test_newer_formats_are_refused(url):
    store = Store(url)
    store.publish("default", small_tables())
    store.publish("default", small_tables())
    sql(url, "UPDATE versions SET format = 99 WHERE version = 2")
    for use in (lambda: read_back(store, "default@2"), lambda: store.promote("default@2")):
        with pytest.raises(NewerFormat, match="Upgrade Connote"):
            use()
    assert store.find().model == "default@1"
    sql(url, f"UPDATE {schema.REVISION_TABLE} SET version_num = '9999'")
    for use in (store.versions, store.prepare):
        with pytest.raises(NewerFormat, match="newer release"):
            use()


def test_only_training_creates_a_store(tmp_path):
    store = Store(tmp_path / "new" / "100% a?b#c.db")
    for use in (store.versions, store.rollback, store.prune, lambda: store.promote("default@1")):
        with pytest.raises(NoModel, match="connote train"):
            use()
    assert not list(tmp_path.iterdir())
    store.publish("default", small_tables())
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["100% a?b#c.db"]


def test_another_kind_of_file_is_left_alone(tmp_path):
    file = tmp_path / "reviews.csv"
    file.write_text("text,rating\n" * 100)
    for use in (Store(file).prepare, Store(file).versions):
        with pytest.raises(StoreError, match="not a database"):
            use()
    assert file.read_text() == "text,rating\n" * 100


def test_another_programs_tables_are_left_alone(url):
    sql(url, "CREATE TABLE words (mine TEXT)")
    with pytest.raises(StoreError, match="already exists"):
        Store(url).prepare()
    with pytest.raises(NoModel):
        Store(url).versions()
    assert sql(url, "SELECT mine FROM words") == []


@pytest.mark.parametrize("name", ["", "a@1", "a:b", "../x", "a b", "-a", "x" * 65, "a\n"])
def test_bad_names_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot name a model"):
        Store(tmp_path / "s.db").publish(name, small_tables())


def test_chunks_are_compressed_where_that_helps(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=100_000, dtype=np.uint8)
    tables = small_tables().adding({"ramp": np.arange(1_200_001), "noise": noise})
    store = Store(tmp_path / "s.db")
    store.publish("default", tables)
    assert (tmp_path / "s.db").stat().st_size < 1_000_000
    with store.read(store.find()) as contents:
        for place, array in enumerate(tables.arrays.values()):
            assert b"".join(contents.chunks(place)) == array.tobytes()
