import os
import signal
import subprocess
import sys
import time

import pytest

import connote
from connote.errors import InputError
from connote.export import write_bundle
from connote.export.files import new_file
from connote.store import Store

COMMANDS = [
    ("export", "vectors", "out.txt"),
    ("export", "terms", "out.csv"),
    ("export", "lexicon", "out.parquet"),
    ("export", "model", "out.connote"),
    ("sentiment", "--file", "SAMPLE", "--output", "out.csv"),
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[1])
def test_a_file_is_replaced_only_when_asked(cli, tmp_path, sample_file, command):
    command = [sample_file if part == "SAMPLE" else part for part in command]
    target = tmp_path / command[-1]
    target.write_bytes(b"mine")
    target.chmod(0o600)
    refused = cli(*command)
    assert (refused.code, target.read_bytes()) == (1, b"mine")
    assert "--force" in refused.err
    assert cli(*command, "--force").code == 0
    assert target.stat().st_size > 1000
    assert target.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("vectors", "v.csv"), ".txt, .vec, .bin"),
        (("terms", "t.xlsx"), ".csv, .parquet"),
        (("vectors", "v.txt", "-d", "Knifes"), "Home > Knives"),
        (("vectors", "v.txt", "--representation", "common"), "dse"),
        (("terms", "t.csv", "-k", "0"), "between 1 and"),
        (("terms", "t.csv", "--model", "hierarchical", "--kind", "polarity"), "polarity"),
        (("lexicon", "l.csv", "--model", "hierarchical"), "no polarities"),
        (("lexicon", "l.csv", "--model", "unrated"), "no polarities"),
        (("model", "missing/m.connote"), "No such file"),
        (("model", ".", "--force"), "Name a file"),
        (("model", "/", "--force"), "Name a file"),
    ],
)
def test_a_refused_export_leaves_nothing(cli, tmp_path, command, message):
    outcome = cli("export", *command)
    assert outcome.code == 1
    assert message in outcome.err
    assert not list(tmp_path.iterdir())


def test_an_interruption_keeps_the_old_file(tmp_path):
    target = tmp_path / "out"
    target.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), new_file(target, overwrite=True) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), target.read_bytes()) == ([target], b"old")


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    target = tmp_path / "out"
    with pytest.raises(InputError, match="already exists"), new_file(target):
        target.write_bytes(b"theirs")
    assert target.read_bytes() == b"theirs"


@pytest.mark.parametrize("output", ["s.db", "link", "hard", "s.db-journal"])
def test_no_export_replaces_a_store(tmp_path, sample_tables, output):
    store = tmp_path / "s.db"
    Store(store).publish("default", sample_tables)
    (tmp_path / "link").symlink_to(store)
    (tmp_path / "hard").hardlink_to(store)
    with pytest.raises(InputError, match="part of a store"):
        write_bundle(connote.load(store=store), tmp_path / output, overwrite=True)
    assert Store(store).find().model == "default@1"


@pytest.mark.parametrize(
    "arguments",
    [
        "--file in/j.jsonl -o in/j.jsonl",
        "--file in/j.jsonl -o link.jsonl",
        "--file link.jsonl -o in/../in/j.jsonl",
        "--file hard.jsonl -o in/j.jsonl",
        "--file in -o in/j.jsonl",
        "--file in/*.jsonl -o in/j.jsonl",
        "--file in/j.jsonl --catalog shop.csv --key id -o shop.csv",
    ],
)
def test_no_scored_file_replaces_an_input(cli, tmp_path, arguments):
    (tmp_path / "in").mkdir()
    inputs = {
        tmp_path / "in/j.jsonl": '{"id": "a", "text": "great knife"}\n' * 30 + '{"text": "cut sho\n',
        tmp_path / "shop.csv": "id,category\na,Knives\n",
    }
    for path, content in inputs.items():
        path.write_text(content)
    (tmp_path / "link.jsonl").symlink_to("in/j.jsonl")
    (tmp_path / "hard.jsonl").hardlink_to("in/j.jsonl")
    assert "would replace the input" in cli("sentiment", *arguments.split(), "--force").err
    assert {path: path.read_text() for path in inputs} == inputs


@pytest.mark.drill
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_killed_command_leaves_no_file(store, tmp_path, stop):
    def is_writing():
        files = (f"/proc/{process.pid}/fd/{number}" for number in range(3, 100))
        try:
            return any(os.path.realpath(file).startswith(f"{tmp_path}/") for file in files)
        except FileNotFoundError:  # The command closed a file while it was being looked up.
            return False

    command = [sys.executable, "-m", "connote", "sentiment", "--store", store, "--file", "/dev/stdin"]
    with subprocess.Popen([*command, "-o", tmp_path / "out.jsonl"], stdin=subprocess.PIPE) as process:
        while not is_writing():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(stop)
    assert process.returncode != 0
    assert not list(tmp_path.iterdir())


def test_where_a_partial_file_needs_a_name_it_is_private(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with new_file(tmp_path / "out"):
        assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600]
    (tmp_path / "plain").touch()
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "plain").stat().st_mode
