import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connote.errors import UnknownWord, Unsupported
from connote.examples.packing import Postings, Records
from connote_trainer.analysis import examples as stage
from tests.topics.conftest import by_name, train

COLUMNS = {None: "reviews", "positive": "praise", "negative": "complaints"}


@pytest.fixture(scope="module")
def sampled(reviews):
    return train((row for row, _ in reviews), examples=True)


@pytest.mark.parametrize("tone", COLUMNS)
@pytest.mark.parametrize("domain", [None, "Bags", "Packs"])
def test_a_topics_examples_are_the_reviews_that_it_counted(shop, reviews, domain, tone):
    for name, topic in by_name(shop.topics(domain)).items():
        reply = shop.examples(name, domain, tone, 20)
        assert (reply["total"], reply["words"]) == (topic[COLUMNS[tone]], topic["words"])
        assert len(reply["results"]) == min(20, reply["total"])
        for example in reply["results"]:
            row, _ = reviews[int(example["source"].split()[-1]) - 1]
            assert example["text"] in row["text"] and example["text"].startswith("The ")
            assert example["text"][example["start"] : example["end"]] in topic["words"]
            assert (example["rating"], example["date"], example["domain"]) == (
                row["rating"],
                row["date"],
                row["category"],
            )
            assert tone in (None, example["tone"])


def test_examples_are_a_fair_sample_of_any_term(shop, reviews):
    reply = shop.examples("awful", k=100)
    ratings = [row["rating"] for row, _ in reviews if "awful" in row["text"]]
    assert reply["total"] == len(ratings)
    assert np.mean([each["rating"] for each in reply["results"]]) == pytest.approx(np.mean(ratings), abs=0.5)
    assert len({each["domain"] for each in reply["results"]}) == 3


def test_pages_follow_each_other_and_exact_leaves_out_other_forms(shop):
    pages = [shop.examples("pocket", k=7, offset=offset)["results"] for offset in (0, 7, 10**30)]
    assert pages[0] + pages[1] == shop.examples("pocket", k=14)["results"] and pages[2] == []
    parts = [shop.examples(word, exact=True)["total"] for word in ("pocket", "pockets")]
    assert min(parts) > 0 and sum(parts) == shop.examples("pocket")["total"]
    with pytest.raises(UnknownWord):
        shop.examples("xylophone")


@pytest.mark.parametrize("tone", COLUMNS)
def test_a_sample_gives_the_first_three_and_the_true_total(shop, sampled, tone):
    few, all_of_them = (model.examples("zipper", "Cases", tone) for model in (sampled, shop))
    assert few["results"] == all_of_them["results"][:3] and few["total"] == all_of_them["total"]
    assert "--keep-text" in few["note"]


def test_a_sample_stores_only_the_sentences_that_it_shows(sampled):
    records = Records.read(sampled.tables.arrays)
    lines = records.lines(np.arange(len(sampled.tables.arrays["shelf.node"])))
    assert len(lines) < 150 and sum(b"I came back" in line for line in lines) < len(lines) / 4


def test_each_top_term_has_sentences_that_show_it(sample_model):
    for kind in ("deviation", "meaning", "polarity"):
        for term in sample_model.terms("Media", kind)["results"]:
            assert 1 <= len(term["examples"]) == len(set(term["examples"])) <= 3
            assert all(term["word"] in text.lower() for text in term["examples"])


def test_text_is_stored_only_on_request(reviews):
    model = train(row for row, _ in reviews)
    assert not any(name.startswith(("records", "postings")) for name in model.tables.arrays)
    assert model.terms("Lamps")["results"][0]["examples"] == []
    with pytest.raises(Unsupported):
        model.examples("zipper")


@pytest.mark.parametrize("option", ["keep_text", "examples"])
@pytest.mark.parametrize("method", ["joint", "hierarchical"])
def test_a_sentence_is_whole_masked_and_on_one_line(option, method):
    text = "First {0}. 😀 Crème &amp; <b>USB-C</b>  port: ann{0}@example.com or 555-867-53{0}! Last\none."
    rows = [{"text": text.format(number), "rating": 5, "category": "A"} for number in range(10, 50)]
    rows += [
        {"text": f"It is not the thing that I had in mind, {number}", "rating": 1, "category": "B"}
        for number in range(40)
    ]
    example = train(rows, method=method, **{option: True}).examples("usb-c", "A")["results"][0]
    assert example["text"].endswith(f"Crème & USB-C port: {'•' * 17} or {'•' * 12}!")
    assert example["text"][example["start"] : example["end"]] == "USB-C"


def test_an_index_sorted_in_several_runs_answers_alike(shop, reviews, monkeypatch):
    monkeypatch.setattr("connote_trainer.topics.pieces._UNITS_AT_ONCE", 2_000)
    monkeypatch.setattr(stage, "_RUN_POSTINGS", 5_000)
    again = train((row for row, _ in reviews), keep_text=True)
    assert len(again.tables.arrays["postings.limits"]) > len(shop.tables.arrays["postings.limits"])
    for name in ("total", "results"):
        assert again.examples("price", "Lamps", k=100)[name] == shop.examples("price", "Lamps", k=100)[name]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 20_000), st.sampled_from([10, 2**20, 2**50]), st.integers(0, 99))
def test_packed_numbers_and_lines_come_back(size, most, seed):
    chance = np.random.default_rng(seed)
    packed, (least, stop) = chance.integers(most << 8, size=size), np.sort(chance.integers(most, size=2))
    numbers, flags = Postings.pack([packed.copy()]).between(least, stop)
    assert (numbers << 8 | flags).tolist() == sorted(packed[(packed >> 8 >= least) & (packed >> 8 < stop)])
    lines, asked = [str(number).encode() * 9 for number in packed], chance.permutation(size)[:9]
    batches = [lines[first : first + 7_000] for first in range(0, size, 7_000)]
    assert Records.pack(batches, list).lines(asked) == [lines[number] for number in asked]


@pytest.mark.drill
def test_chinese_reviews_have_topics_and_marked_examples(shared):
    model = train([shared / "data/chinese.csv.gz"], keep_text=True)
    assert "隔音" in by_name(model.topics("酒店", "complaints", 5))
    for example in model.examples("隔音", "酒店", "negative", exact=True)["results"]:
        assert example["text"][example["start"] : example["end"]] == "隔音"


@pytest.mark.drill
@pytest.mark.parametrize(
    ("file", "column"),
    [("clothing.csv.gz", "Review Text"), ("native/amazon_reviews_us_microwave.tsv.gz", "review_body")],
)
def test_kept_text_takes_at_most_one_and_a_half_times_its_compressed_size(shared, file, column):
    import pandas as pd

    path = shared / "data" / file
    table = pd.read_csv(path, sep="\t" if ".tsv" in file else ",", quoting=3 if ".tsv" in file else 0)
    arrays = train([path], text=column, keep_text=True).tables.arrays
    stored = sum(
        array.nbytes for name, array in arrays.items() if name.startswith(("records", "postings", "shelf"))
    )
    assert stored < 1.5 * len(gzip.compress("\n".join(table[column].dropna()).encode()))


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        (["2024/a.csv", "2025/b.csv"], {"a.csv", "b.csv"}),
        (["2024/a.csv", "2025/a.csv"], {"2024/a.csv", "2025/a.csv"}),
    ],
)
def test_a_source_keeps_only_the_folders_that_tell_it_apart(tmp_path, files, shown):
    for number, file in enumerate(tmp_path / name for name in files):
        file.parent.mkdir()
        file.write_text("text\n" + "".join(f"the lid broke on day {number} {day}\n" for day in range(20)))
    reply = train([tmp_path / name for name in files], keep_text=True).examples("lid", k=40)
    assert {example["source"].split(", ")[0] for example in reply["results"]} == shown
