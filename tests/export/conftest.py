import csv
import json
import sys
from dataclasses import dataclass

import pytest

from connote.store import Store
from connote_app.cli import main
from connote_trainer.pipeline import learn
from connote_trainer.reading import ReadOptions
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings


@pytest.fixture(scope="session")
def store(sample_file, sample_tables, tmp_path_factory):
    """The sample as `default`, and small models of it named `dse`, `hierarchical` and `unrated`."""
    path = tmp_path_factory.mktemp("export") / "store.db"
    opened = Store(path)
    opened.publish("default", sample_tables)
    for name, method in (("dse", "dse"), ("hierarchical", "hierarchical"), ("unrated", "joint")):
        recipe = Recipe(ReadOptions(labels=name != "unrated"), fit=FitSettings(method, dim=16, epochs=1))
        opened.publish(name, learn([sample_file], recipe).tables)
    return path


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(store, tmp_path, monkeypatch, capsys):
    """Runs `connote` in an empty folder, on the shared store."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CONNOTE_STORE", str(store))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["connote", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return run


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))
