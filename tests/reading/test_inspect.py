import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from connote.errors import ConnoteError
from connote_app.cli.reading import inspect
from tests.reading.conftest import ROWS, table


def run(*arguments):
    app = typer.Typer()
    app.command()(inspect)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_report_shows_columns_skips_ratings_and_the_tree(save):
    rows = [*ROWS, ROWS[0], ["", "5", "A"], ["Odd", "5", "[/bold] \x9b:smile:"]]
    shown = run(save(table(rows)))
    for part in (
        "text: text, rating: rating, domain: category",
        "Kept 6 of 8 rows",
        "1 skipped: duplicate (row 7)",
        "1 skipped: empty text (row 8)",
        "3 positive, 2 negative, 1 neutral, 0 unlabeled",
        "  5          2 ###",
        "3 Kitchen\n           2   Knives",
        "[/bold]  :smile:",
    ):
        assert part in shown


def test_options_reach_the_reader(save):
    path = save("said;mark;top;sub\nGood;9;A;B/C\n")
    options = "--text said --rating mark --scale 0-10 --domain top --domain sub --separator / --json"
    report = json.loads(run(path, *options.split()))
    assert (report["domains"], report["ratings"], report["scale"]) == ({"A > B > C": 1}, {"9": 1}, [0, 10])


def test_the_options_load_without_the_reader():
    code = "import sys, connote_app.cli.reading; sys.exit('numpy' in sys.modules or 'pyarrow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("folder", ["inputs", "exports"])
def test_the_awkward_files(shared, monkeypatch, folder):
    monkeypatch.chdir(shared / folder)
    for name, case in json.loads((shared / folder / "expected.json").read_text("utf-8")).items():
        arguments = [*([name] if folder == "inputs" else []), *case.pop("args"), "--json"]
        if "refused" in case:
            with pytest.raises(ConnoteError) as refusal:
                run(*arguments)
            assert case["refused"] in refusal.value.message, name
        else:
            report = json.loads(run(*arguments))
            assert {field: report[field] for field in case} == case, name


@pytest.mark.parametrize(
    ("arguments", "rows", "domains"),
    [
        ("amazon24/test.parquet", 10_942, 24),
        ("blitzer/corpus.parquet", 27_967, 4),
        ("blitzer/labeled.parquet", 8_000, 4),
        ("chinese.csv.gz", 12_000, 10),
        ("clothing.csv.gz", 23_486, 21),
        ("deep-taxonomy.csv.gz", 10_000, 452),
        ("native/electronics.review", 100, 1),
        ("native/amazon_reviews_us_microwave.tsv.gz", 1_615, 1),
        (
            "native/Magazine_Subscriptions_5.json.gz --catalog native/meta_Magazine_Subscriptions.json.gz",
            2_375,
            67,
        ),
    ],
)
def test_the_public_sets_need_no_column_options(shared, monkeypatch, arguments, rows, domains):
    monkeypatch.chdir(shared / "data")
    report = json.loads(run(*arguments.split(), "--json"))
    assert (report["rows"], len(report["domains"])) == (rows, domains)
    assert set(report["skipped"]) <= {"empty text", "duplicate", "duplicate with the opposite label"}
    assert report["kept"] > 0.9 * rows
