import csv
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connote.export.sheets import write_csv
from tests.export.conftest import read_csv


def test_terms_are_those_of_the_query(cli, sample_model, tmp_path):
    reply = cli("export", "terms", "t.parquet", "-k", 15, "--json").json
    rows = pq.read_table(tmp_path / "t.parquet").to_pylist()
    assert (reply["rows"], reply["kinds"]) == (len(rows), ["deviation", "meaning", "polarity"])
    assert len({row["domain"] for row in rows}) == len(sample_model.tables.taxonomy) - 1
    for kind in reply["kinds"]:
        exported = [row for row in rows if (row["domain"], row["kind"]) == ("Tech", kind)]
        served = sample_model.terms("Tech", kind, 15)["results"]
        assert [(row["rank"], row["word"], row["score"], row["neighbors"]) for row in exported] == [
            (rank, term["word"], term["score"], ", ".join(term["neighbors"]))
            for rank, term in enumerate(served, 1)
        ]


def test_terms_against_one_domain(cli, tmp_path):
    assert cli("export", "terms", "t.csv", "--against", "Novels", "--kind", "deviation").code == 0
    rows = read_csv(tmp_path / "t.csv")
    assert {row["against"] for row in rows} == {"Media > Novels"}
    assert "Media > Novels" not in {row["domain"] for row in rows}


@pytest.mark.parametrize("model", ["hierarchical", "unrated"])
def test_a_ranking_that_the_model_lacks_is_left_out(cli, model):
    reply = cli("export", "terms", "t.csv", "--model", model, "--json").json
    assert "deviation" in reply["kinds"]
    assert "polarity" not in reply["kinds"]


def test_a_lexicon_gives_each_domain_its_own_polarities(cli, sample_model, tmp_path):
    assert cli("export", "lexicon", "l.csv").code == cli("export", "lexicon", "l.parquet").code == 0
    rows = pq.read_table(tmp_path / "l.parquet").to_pylist()
    assert [(row["word"], float(row["polarity"])) for row in read_csv(tmp_path / "l.csv")] == [
        (row["word"], row["polarity"]) for row in rows
    ]
    polarity = {row["domain"]: row["polarity"] for row in rows if row["word"] == "lightweight"}
    assert polarity == {use["domain"]: use["polarity"] for use in sample_model.word("lightweight")["domains"]}
    assert polarity["Tech > Laptops"] > 0 > polarity["Media > Novels"]
    novels = [row["polarity"] for row in rows if row["domain"] == "Media > Novels"]
    assert novels == sorted(novels, reverse=True)


def through_csv(name, cells):
    file, batch = io.BytesIO(), pa.record_batch({name: pa.array(cells, pa.string())})
    write_csv(file, batch.schema, [batch])
    return [cell for (cell,) in csv.reader(io.StringIO(file.getvalue().decode(), newline=""))]


def test_formulas_become_text_and_numbers_stay_numbers():
    formulas = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\u200b=1", "＝1", "-1\n=2"]
    harmless = ["-5", "+1.5", "-1,5", "-1e-3", "-20%", "a=b", 'say "hi", twice\nover']
    assert (
        through_csv("=name", formulas + harmless) == [f"'{cell}" for cell in ["=name", *formulas]] + harmless
    )


@settings(derandomize=True, max_examples=200, database=None)
@given(st.lists(st.text("=+-@\t\r\n ,;\"'1aé", max_size=6), min_size=1, max_size=5))
def test_any_text_survives_with_at_most_an_apostrophe(cells):
    for cell, written in zip(cells, through_csv("text", cells)[1:], strict=True):
        assert written in (cell, f"'{cell}")
        assert not written.lstrip().startswith(("=", "@"))
