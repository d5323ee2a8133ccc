import io
import random
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import orjson
import pytest

import connote
from connote.errors import InputError, Unsupported
from connote.export import read_bundle, write_bundle
from connote.store.manifest import describe
from connote.taxonomy import Domain


def answers(model):
    queries = [
        lambda: model.domains(),
        lambda: model.vectors(["sharp", "Memory", "zzz"], "Cameras"),
        lambda: model.neighbors("sharp", "Knives"),
        lambda: model.word("lightweight"),
        lambda: model.sentiment(["Not bad, and lightweight."], "Novels", explain=True),
        lambda: {"embedding": model.embed("a sharp blade", "Home")},
        *(lambda kind=kind: model.terms("Tech", kind) for kind in ("deviation", "meaning", "polarity")),
    ]
    for query in queries:
        try:
            yield orjson.dumps({**query(), "model": None}, option=orjson.OPT_SERIALIZE_NUMPY)
        except Unsupported as error:
            yield error.message


@pytest.mark.parametrize("name", ["default", "dse", "hierarchical", "unrated"])
def test_an_imported_version_gives_identical_answers(cli, store, tmp_path, name):
    assert cli("export", "model", "m.connote", "--model", name).code == 0
    imported = cli("models", "import", "m.connote", "--store", "other.db", "--json").json
    assert imported == {"model": f"{name}@1", "live": True, "source": f"{name}@1"}
    assert list(answers(connote.load(name, "other.db"))) == list(answers(connote.load(name, store)))
    assert cli("export", "model", "again.connote", "--store", "other.db").code == 0
    assert (tmp_path / "again.connote").read_bytes() == (tmp_path / "m.connote").read_bytes()


@pytest.fixture(scope="module")
def bundle(store, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "m.connote"
    write_bundle(connote.load("hierarchical", store), path)
    return path


def test_an_import_goes_live_only_when_promoted(cli, bundle):
    def add(*options):
        reply = cli("models", "import", bundle, "--store", "other.db", "--json", *options).json
        return reply["model"], reply["live"]

    assert add("--name", "shop") == ("shop@1", True)
    assert add("--name", "shop") == ("shop@2", False)
    assert add("--name", "shop", "--promote") == ("shop@3", True)


def test_damage_anywhere_is_refused_or_harmless(bundle, tmp_path):
    whole, chance, path = bundle.read_bytes(), random.Random(0), tmp_path / "damaged"
    expected, refused = describe(read_bundle(bundle).tables), 0
    for place in chance.sample(range(len(whole)), 40) + chance.sample(
        range(len(whole) - 1500, len(whole)), 40
    ):
        path.write_bytes(whole[:place])
        with pytest.raises(InputError, match="damaged"):
            read_bundle(path)
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            assert describe(read_bundle(path).tables) == expected  # Such as a member's date.
        except InputError:
            refused += 1
    assert refused >= 35


def repack(bundle, path, header=(), members=(), compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(bundle) as source, zipfile.ZipFile(path, "w", compression) as copy:
        contents = {name: source.read(name) for name in source.namelist()} | dict(members)
        contents["connote.json"] = orjson.dumps(orjson.loads(contents["connote.json"]) | dict(header))
        for name, data in contents.items():
            copy.writestr(name, data)


def saved(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"header": {"format": 99, "manifest": None}}, "Upgrade Connote"),
        ({"header": {"model": "../../x@1"}}, "cannot name a model"),
        ({"header": {"manifest": {"method": "joint"}}}, "damaged"),
        ({"members": {"0.npy": saved(np.zeros(3))}}, "checksum"),
        ({"members": {"0.npy": saved(np.array([{}], object))}}, "allow_pickle"),
        (
            {"members": {"padding": bytes(10**7)}, "compression": zipfile.ZIP_DEFLATED},
            "more than its own size",
        ),
    ],
)
def test_a_changed_file_is_refused_before_the_store_is_touched(cli, bundle, tmp_path, changes, message):
    repack(bundle, tmp_path / "changed", **changes)
    outcome = cli("models", "import", "changed", "--store", "other.db")
    assert outcome.code == 1
    assert message in outcome.err
    assert not (tmp_path / "other.db").exists()


def test_names_in_the_file_never_become_paths(cli, bundle, tmp_path, monkeypatch):
    repack(bundle, tmp_path / "changed", members={"../escaped": b"x"})
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert cli("models", "import", "../changed", "--store", "other.db").code == 0
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["changed", "inner", "other.db"]


def with_array(tables, name, change):
    return replace(tables, arrays={**tables.arrays, name: change(tables.arrays[name])})


def with_last_domain(tables, domain):
    return replace(tables, taxonomy=replace(tables.taxonomy, domains=[*tables.taxonomy.domains[:-1], domain]))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda tables: with_array(tables, "usage.word", lambda words: words + 10**6),
        lambda tables: with_array(tables, "embeddings.root", lambda rows: rows * np.nan),
        lambda tables: with_array(tables, "embeddings.root", lambda rows: rows[1:]),
        lambda tables: with_array(tables, "phrases.slot_rows", np.zeros_like),
        lambda tables: with_array(tables, "phrases.term", lambda terms: terms + 10**6),
        lambda tables: with_array(tables, "text_weights.weight", lambda weights: weights[1:]),
        lambda tables: with_last_domain(tables, Domain(("Loop",), 9, 1)),
        lambda tables: with_last_domain(tables, Domain(("a\0b",), 0, 1)),
        lambda tables: replace(tables, arrays={}),
        lambda tables: replace(tables, arrays=dict(list(tables.arrays.items())[:-1])),
        lambda tables: replace(tables, method="other"),
    ],
)
def test_a_model_that_does_not_hold_together_is_refused_despite_its_checksum(sample_tables, tmp_path, spoil):
    model = SimpleNamespace(name="spoilt@1", tables=spoil(sample_tables))
    write_bundle(model, tmp_path / "spoilt")
    with pytest.raises(InputError, match="damaged"):
        read_bundle(tmp_path / "spoilt")


def test_other_files_are_named_as_such(cli, sample_file):
    assert "was not made by" in cli("models", "import", sample_file).err
    assert "Cannot read missing" in cli("models", "import", "missing").err
