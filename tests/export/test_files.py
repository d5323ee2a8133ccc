import pytest

from connote.errors import InputError
from connote.export.files import new_file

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
