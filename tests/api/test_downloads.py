import csv
import io
from urllib.parse import unquote

from connote.export import word_lists, write_terms, write_topics
from connote.export.downloads import ranking_download


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_a_ranking_is_the_exported_file(client, sample_model, tmp_path):
    reply = client.get("/v1/terms.csv", params={"domain": "Novels", "against": "Laptops"})
    write_terms(sample_model, tmp_path / "terms.csv", "Novels", "deviation", 10**6, against="Laptops")
    assert reply.headers["content-type"] == "text/csv; charset=utf-8"
    assert rows(reply.content) and reply.content == (tmp_path / "terms.csv").read_bytes()


def test_topics_are_the_exported_file(client, sample_model, tmp_path):
    content = client.get("/v1/topics.csv?domain=Laptops&kind=rising").content
    write_topics(sample_model, tmp_path / "topics.csv", "Laptops", "rising")
    assert rows(content) and content == (tmp_path / "topics.csv").read_bytes()


def test_a_ranking_goes_on_past_what_one_reply_holds(sample_model, monkeypatch):
    monkeypatch.setattr(word_lists, "MAX_EVIDENCE", 3)
    terms = sample_model.terms("Novels", k=10_000, against="Laptops")["results"]
    found = rows(ranking_download(sample_model, "Novels", against="Laptops").content)
    assert [(row["word"], float(row["score"])) for row in found] == [(t["word"], t["score"]) for t in terms]
    assert [bool(row["neighbors"]) for row in found[:5]] == [True, True, True, False, False]


def test_names_tell_answers_apart(client):
    queries = [
        "terms.csv?domain=Novels",
        "terms.csv?domain=Novels&kind=meaning",
        "terms.csv?domain=Novels&against=Laptops",
        "terms.csv?domain=Novels&against=Knives",
        "topics.csv",
        "topics.csv?domain=Novels",
        "topics.csv?domain=Novels&against=Knives",
        "topics.csv?kind=rising",
        "topics.csv?kind=rising&since=2025-01",
        "words.csv?word=sharp",
        "words.csv?word=lightweight",
    ]
    names = {unquote(client.get(f"/v1/{query}").headers["content-disposition"]) for query in queries}
    assert len(names) == len(queries)
    assert "attachment; filename*=UTF-8''sample@1_word_sharp.csv" in names


def test_a_word_has_a_row_for_each_domain(client):
    uses = client.get("/v1/words?word=sharp&k=2").json()["domains"]
    found = rows(client.get("/v1/words.csv?word=sharp&k=2").content)
    assert [(row["domain"], int(row["count"])) for row in found] == [(u["domain"], u["count"]) for u in uses]
    assert found[0]["neighbors"] == ", ".join(each["word"] for each in uses[0]["neighbors"])
    assert client.get("/v1/words.csv?word=shrap").json()["error"]["code"] == "unknown_word"
