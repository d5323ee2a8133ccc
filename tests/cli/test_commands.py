import json
import os
import socket
import subprocess
import sys

import orjson
import pytest

from benchmarks.serving.harness import CONNOTE
from connote.store import Store
from connote_app.cli import main
from connote_app.cli.output import print_table


@pytest.fixture(scope="module")
def store(sample_tables, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("cli") / "store.db")
    store.publish("sample", sample_tables)
    return store.url


@pytest.fixture
def connote(store, monkeypatch, capsys):
    """Run a command in this process, and return what it printed."""
    monkeypatch.setenv("CONNOTE_STORE", store)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["connote", *arguments])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        with pytest.raises(SystemExit) as exited:
            main()
        out, err = capsys.readouterr()
        assert exited.value.code == status, err
        return err if status else out

    return run


@pytest.mark.parametrize(
    ("command", "query", "shown"),
    [
        ("domains", lambda m: m.domains(), "Tech > Laptops"),
        ("vectors sharp shrap -d Knives", lambda m: m.vectors(["sharp", "shrap"], "Knives"), "Did you mean"),
        ("neighbors memory --domain Bedding", lambda m: m.neighbors("memory", "Bedding"), "foam"),
        ("neighbors sharp zzz -k 2", lambda m: m.neighbors_batch(["sharp", "zzz"], k=2), "no word 'zzz'"),
        (
            "neighbors sharp --positive lens --negative blade --scope all --metric euclidean",
            lambda m: m.neighbors(
                "sharp", positive=["lens"], negative=["blade"], scope="all", metric="euclidean"
            ),
            "sharp + lens - blade",
        ),
        ("neighbors great --same-polarity", lambda m: m.neighbors("great", same_polarity=True), "polarity"),
        ("neighbors labtop --guess", lambda m: m.neighbors("labtop", guess=True), "labtop (guessed)"),
        ("vectors labtop --guess", lambda m: m.vectors("labtop", guess=True), "guessed"),
        ("terms Knives --k 3", lambda m: m.terms("Knives", k=3), "Terms of Home > Knives"),
        (
            "terms --domain Novels --kind polarity --against Laptops --evidence 1",
            lambda m: m.terms("Novels", "polarity", against="Laptops", evidence=1),
            "lightweight",
        ),
        ("word memory -k 3", lambda m: m.word("memory", 3), "Home > Bedding"),
        ("sentiment awful 😀 --explain", lambda m: m.sentiment(["awful", "😀"], explain=True), "negative"),
    ],
)
def test_a_query_prints_json_or_a_table(connote, sample_model, command, query, shown):
    expected = orjson.dumps(query(sample_model), option=orjson.OPT_SERIALIZE_NUMPY)
    assert json.loads(connote(*command.split(), "--json")) == json.loads(expected)
    assert shown in connote(*command.split())


def test_a_printed_vector_can_be_pasted_back(connote):
    vector = json.loads(connote("vectors", "blade", "--json"))["results"][0]["vector"]
    assert (
        json.loads(connote("neighbors", "--vector", str(vector), "--json"))["results"][0]["word"] == "blade"
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("neighbors shrap", "Did you mean: sharp"),
        ("vectors shrap", "Did you mean: sharp"),
        ("word \udcff", "no word"),
        ("neighbors sharp -d Knifes", "Home > Knives"),
        ("neighbors sharp -d \udcff", "no domain"),
        ("neighbors sharp -k 0", "between 1 and 1,000"),
        ("neighbors sharp dull --negative blade", "--positive"),
        ("neighbors --vector 1,x", "numbers"),
        ("terms", "connote domains"),
        ("domains --model sample@9", "sample@1"),
        ("models rollback", "promote"),
        ("models prune --keep -1", "0 or more"),
        ("serve --workers 0", "CONNOTE_WORKERS"),
    ],
)
def test_a_failure_is_one_clear_line(connote, command, words):
    (line,) = connote(*command.split(), status=1).splitlines()
    assert words in line


def test_managing_versions(connote, tmp_path, monkeypatch, sample_tables):
    monkeypatch.delenv("CONNOTE_STORE")
    monkeypatch.chdir(tmp_path)
    assert "connote train" in connote("models", "list")
    assert "connote train" in connote("domains", status=1)
    assert not list(tmp_path.iterdir())
    assert "up to date" in connote("models", "migrate")
    assert json.loads(connote("models", "list", "--json")) == {"models": []}
    for _ in range(3):
        Store("connote.db").publish("default", sample_tables)
    assert connote("models", "promote", "default@3") == "default@3 is live.\n"
    assert [line.split()[0] for line in connote("models", "list").splitlines() if " yes " in line] == [
        "default@3"
    ]
    assert json.loads(connote("models", "rollback", "--json"))["model"] == "default@1"
    assert connote("models", "prune", "--keep", "0", "--dry-run") == "Would remove default@2, default@3.\n"
    assert json.loads(connote("models", "prune", "--keep", "1", "--json"))["removed"] == ["default@2"]


def test_a_port_in_use_is_explained(store):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*CONNOTE, "serve", "--store", store, "--port", str(taken.getsockname()[1])]
        run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 1 and run.stderr.startswith("Error: Cannot listen on 127.0.0.1")


def test_tables_show_names_as_text(capsys):
    print_table([{"name": "[red]x[/red] :smile: \x1b[2J", "empty": None}])
    out = capsys.readouterr().out
    assert "[red]x[/red] :smile:" in out and "\x1b" not in out and "empty" not in out


@pytest.mark.parametrize(
    ("arguments", "slow"),
    [
        (["--help"], {"numpy", "sqlalchemy", "fastapi", "pydantic"}),
        (["neighbors", "sharp"], {"numba", "alembic", "fastapi", "torch", "sklearn", "pyarrow"}),
    ],
)
def test_quick_commands_import_nothing_slow(store, arguments, slow):
    variables = os.environ | {"CONNOTE_STORE": store, "PYTHONPROFILEIMPORTTIME": "1"}
    run = subprocess.run([*CONNOTE, *arguments], env=variables, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported and not imported & slow
