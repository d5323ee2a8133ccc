import pyarrow.parquet as pq

from tests.export.conftest import read_csv


def test_topics_are_those_of_the_query(cli, sample_model, tmp_path):
    reply = cli("export", "topics", "t.parquet", "-k", 5, "--since", "2025-09", "--json").json
    rows = pq.read_table(tmp_path / "t.parquet").to_pylist()
    assert (reply["rows"], reply["kinds"]) == (len(rows), ["discussed", "complaints", "praise", "rising"])
    assert len({row["domain"] for row in rows}) == len(sample_model.tables.taxonomy)
    laptops = [row for row in rows if row["domain"] == "Tech > Laptops"]
    assert [
        (row["topic"], row["complaints"], row["total"]) for row in laptops if row["kind"] == "complaints"
    ] == [
        (topic["topic"], topic["complaints"], sample_model.topics("Laptops")["reviews"])
        for topic in sample_model.topics("Laptops", "complaints", 5)["results"]
    ]
    charger, served = laptops[-1], sample_model.topics("Laptops", "rising", since="2025-09")["results"][0]
    assert (charger["since"], charger["complaints_recent"]) == ("2025-09", served["recent"]["complaints"])
    assert charger["complaint_phrases"].startswith("{text} ({reviews})".format(**served["phrases"][0]))


def test_topics_against_one_domain(cli, tmp_path):
    assert cli("export", "topics", "t.csv", "-d", "Novels", "--against", "Films").code == 0
    rows = read_csv(tmp_path / "t.csv")
    assert {(row["domain"], row["against"]) for row in rows} == {("Media > Novels", "Media > Films")}
    assert {row["reviews_against"] for row in rows if row["topic"] == "binding"} == {"0"}


def test_trends_have_a_row_for_each_period(cli, sample_model, tmp_path):
    assert cli("export", "trends", "t.csv", "-d", "Laptops", "-k", 1, "--period", "quarter").code == 0
    trend = sample_model.topics("Laptops", k=1, period="quarter")["results"][0]["trend"]
    assert [(row["period"], int(row["reviews"])) for row in read_csv(tmp_path / "t.csv")] == [
        (point["period"], point["reviews"]) for point in trend
    ]


def test_a_model_without_topics_writes_no_file(cli, tmp_path):
    for what in ("topics", "trends"):
        assert "no topics" in cli("export", what, "t.csv", "--model", "dse").err
    assert not list(tmp_path.iterdir())


def test_the_commands_print_what_the_queries_answer(cli, sample_model):
    rising = cli("topics", "Laptops", "--kind", "rising")
    assert "since 2025-10" in rising.out and "charger" in rising.out and "share before" in rising.out
    assert "share there" in cli("topics", "Novels", "--against", "Films").out
    assert cli("topics", "--json").json["results"] == sample_model.topics()["results"]
    shown = cli("examples", "charger", "-d", "Laptops", "--tone", "negative").out
    assert all(
        each["text"] in shown for each in sample_model.examples("charger", "Laptops", "negative")["results"]
    )
    assert f"{sample_model.domains()['domains'][0]['positive_share']:.0%}" in cli("domains").out
