import csv
import datetime
import io
import json
import re
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.export.conftest import read_csv

FIELDS = "label", "probability", "rating", "coverage", "domain", "model", "tone", "scale"
ADDED = [f"connote_{name}" for name in FIELDS]
GOOD, BAD = "This is great and I love it", "This is terrible, a waste of money"


def write_rows(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def test_every_row_keeps_its_place_and_gets_the_querys_score(cli, sample_file, sample_model, tmp_path):
    summary = cli("sentiment", "--file", sample_file, "-o", "out.csv", "--json").json
    before, after = read_csv(sample_file), read_csv(tmp_path / "out.csv")
    expected = sample_model.sentiment([{"text": row["text"], "domain": row["category"]} for row in before])
    assert list(after[0]) == [*before[0], *ADDED]
    assert [{name: row[name] for name in before[0]} for row in after] == before
    assert [
        (row["connote_label"], float(row["connote_probability"]), row["connote_domain"]) for row in after
    ] == [(result["label"], result["probability"], result["domain"]) for result in expected["results"]]
    assert summary["rows"] == sum(summary["labels"].values()) == len(before)


def test_a_file_gets_the_same_answers_as_arguments_with_sentences_and_targets(cli, tmp_path):
    texts = ["Love the lens. I hate the zoom!", "Five Stars", "I wouldnâ€™t recommend the zoom"]
    write_rows(tmp_path / "in.csv", [["text"], *([text] for text in texts)])
    options = "--sentences", "--target", "lens", "--target", "zoom"
    rows = list(csv.DictReader(io.StringIO(cli("sentiment", "--file", "in.csv", *options).out)))
    results = cli("sentiment", *texts, *options, "--json").json["results"]
    assert [float(row["connote_probability"]) for row in rows] == [each["probability"] for each in results]
    assert [row["connote_tone"] for row in rows] == ["mixed", "positive", "negative"]
    lens, zoom = (target["probability"] for target in results[0]["targets"])
    assert rows[0]["connote_targets"] == f"positive ({lens:.2f}): lens\nnegative ({zoom:.2f}): zoom"
    assert rows[0]["connote_sentences"].endswith("): I hate the zoom!")
    assert rows[0]["connote_scale"] == "1 to 5"
    assert re.search(r"target: zoom +negative", cli("sentiment", texts[0], *options).out)


def test_a_file_gets_its_topics(cli, tmp_path):
    write_rows(tmp_path / "in.csv", [["text"], ["I hate the charger!"]])
    (row,) = csv.DictReader(io.StringIO(cli("sentiment", "--file", "in.csv", "--topics").out))
    assert re.fullmatch(r"negative \(0.\d+\): charger", row["connote_targets"])


def test_each_category_goes_to_the_nearest_known_domain(cli, tmp_path):
    nearest = {
        "Home > Knives": "Home > Knives",
        " home>KNIVES ": "Home > Knives",
        "Knives": "Home > Knives",
        "Home > Knives > Paring": "Home > Knives",
        "Home > Lamps": "Home",
        "Garden > Knives": "(all)",
        "": "(all)",
    }
    write_rows(tmp_path / "in.csv", [["text", "shelf"], *([GOOD, category] for category in nearest)])
    command = ("sentiment", "--file", "in.csv", "--domain-column", "shelf")
    outcome = cli(*command)
    assert [row["connote_domain"] for row in csv.DictReader(io.StringIO(outcome.out))] == [*nearest.values()]
    assert "nearest domain: 3" in outcome.err
    assert "Home > Lamps as Home" in outcome.err
    results = cli(*command, "--domain", "Films", "--json").json["results"]
    assert [row["connote_domain"] for row in results[-3:]] == ["Home", "Media > Films", "Media > Films"]


def test_awkward_rows_are_kept_and_safe_in_a_spreadsheet(cli, tmp_path):
    rows = [["007", GOOD, "-5"], ["008", "", "=1+1"], ["007", GOOD, "n/a"], ["009", f'@{BAD}\n"really"', "é"]]
    write_rows(tmp_path / "in.csv", [["id", "Review", "=note"], *rows], delimiter=";")
    assert cli("sentiment", "--file", "in.csv", "-o", "out.csv", "--explain").code == 0
    scored = read_csv(tmp_path / "out.csv")
    assert [[row["id"], row["Review"], row["'=note"], row["connote_label"]] for row in scored] == [
        ["007", GOOD, "-5", "positive"],
        ["008", "", "'=1+1", "unknown"],
        ["007", GOOD, "n/a", "positive"],
        ["009", f'\'@{BAD}\n"really"', "é", "negative"],
    ]
    assert scored[1]["connote_probability"] == ""
    assert "great" in scored[0]["connote_because"]


def test_a_scored_file_keeps_its_earlier_scores(cli, tmp_path):
    write_rows(tmp_path / "in.csv", [["text", "connote_label"], [GOOD, "mine"]])
    (row,) = cli("sentiment", "--file", "in.csv", "--json").json["results"]
    assert (row["connote_label"], row["connote2_label"]) == ("mine", "positive")


def test_a_late_column_under_a_scores_name_is_scored_once_renamed(cli, tmp_path):
    def score(name):
        write_lines(tmp_path / "in.jsonl", [*[{"text": GOOD}] * 4096, {"text": BAD, name: "mine"}])
        return cli("sentiment", "--file", "in.jsonl", "-o", "out.csv")

    assert "Rename it" in score("connote_label").err
    assert score("own_label").code == 0
    assert read_csv(tmp_path / "out.csv")[-1]["own_label"] == "mine"


def test_parquet_keeps_its_values(cli, tmp_path):
    table = pa.table(
        {
            "text": [GOOD, BAD],
            "id": [2**62 + 1, None],
            "day": [datetime.date(2020, 1, 2), None],
            "tags": [["a"], []],
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    assert cli("sentiment", "--file", "in.parquet", "-o", "out.parquet").code == 0
    scored = pq.read_table(tmp_path / "out.parquet")
    assert scored.select(table.column_names).to_pylist() == table.to_pylist()
    assert scored["connote_label"].to_pylist() == ["positive", "negative"]


def test_a_field_that_first_appears_or_changes_type_in_the_last_row(cli, tmp_path):
    records = [{"text": GOOD, "id": place, "pad": "x" * 1000} for place in range(6000)]
    records.append({"text": BAD, "id": "last", "late": {"a": 1}})
    write_lines(tmp_path / "in.jsonl", records)
    for name in ("out.csv", "out.parquet", "out.jsonl"):
        assert cli("sentiment", "--file", "in.jsonl", "-o", name).code == 0
    for rows in (read_csv(tmp_path / "out.csv"), pq.read_table(tmp_path / "out.parquet").to_pylist()):
        assert list(rows[0]) == ["text", "id", "pad", "late", *ADDED]
        assert [row["id"] for row in rows] == [str(record["id"]) for record in records]
        assert rows[-1]["late"] == '{"a":1}'
    lines = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [{key: line[key] for key in line if key not in ADDED} for line in lines] == records


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.jsonl"])
def test_values_that_only_json_can_hold(cli, tmp_path, name):
    write_lines(
        tmp_path / "in.jsonl", [{"text": f"{GOOD} \ud83d", "big": 10**30, "empty": {}}, {"text": None}]
    )
    summary = cli("sentiment", "--file", "in.jsonl", "-o", name, "--json").json
    assert summary["labels"] == {"positive": 1, "negative": 0, "unknown": 1}


def test_memory_does_not_grow_with_the_file(cli, tmp_path):
    def peak(rows):
        write_rows(tmp_path / "in.csv", [["text", "pad"], *[[GOOD, "x" * 10_000]] * rows])
        tracemalloc.start()
        assert cli("sentiment", "--file", "in.csv", "-o", "out.parquet", "--force").code == 0
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(2_000) * 1.5 > peak(8_000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--file"),
        (("good", "--file", "in.csv"), "either"),
        (("good", "-o", "out.csv"), "need --file"),
        (("--file", "missing.csv", "-o", "out.csv"), "No such file"),
        (("--file", "header.csv", "-o", "out.csv"), "no rows"),
        (("--file", "in.csv", "-o", "out.xlsx"), ".csv, .parquet, .jsonl"),
        (("--file", "in.csv", "-o", "out.csv", "--text", "body"), "body"),
        (("--file", "in.csv", "-o", "out.csv", "--model", "unrated"), "no sentiment"),
        (("--file", "in.csv", "-o", "out.csv", "--domain", "category"), "--domain-column"),
        (("--file", "in.csv", "-o", "in.csv"), "would replace the input"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(cli, tmp_path, arguments, message):
    write_rows(tmp_path / "in.csv", [["text"], [GOOD]])
    write_rows(tmp_path / "header.csv", [["text"]])
    outcome = cli("sentiment", *arguments)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["header.csv", "in.csv"]
