import numpy as np

from connote_trainer.reading import reviews as reviews_module
from tests.reading.conftest import HEADER, ROWS, corpus, expected, listed, stream, table

TEXT = ROWS[0][0]


def test_repeats_are_dropped_whatever_their_case_and_spacing(read, save):
    again = table([[f" {TEXT.upper()}".replace(" ", "\xa0 "), *ROWS[0][1:]], ROWS[1]])
    reviews = read(save(table(), "a.csv"), save(again, "b.csv"))
    assert corpus(reviews) == expected()
    examples = reviews.report.skipped.examples["duplicate"]
    assert [example.rpartition("/")[2] for example in examples] == ["b.csv, row 2", "b.csv, row 3"]


def test_the_first_labelled_copy_is_kept_and_a_contradiction_is_reported(read):
    reviews = read(table([[TEXT, "", "A"], [TEXT, "5", "A"], [TEXT, "1", "A"]]))
    assert corpus(reviews) == [(TEXT, 1, "A")]
    assert reviews.report.skipped.counts == {"duplicate": 1, "duplicate with the opposite label": 1}


def test_a_stock_phrase_repeats_only_from_the_same_person(read, small_blocks):
    anonymous = listed(read(table([["Great product", "5", "A"]] * 500)))
    assert len({row["fingerprint"] for row in anonymous}) == 500
    rows = [["Great product", "5", "A", user] for user in ("ann", "bob", "ann", "", "")]
    report = read(table(rows, [*HEADER, "user_id"])).report
    assert (report.kept, report.skipped.counts) == (4, {"duplicate": 1})


def test_listings_of_one_review_are_adjacent_and_in_one_batch(read, monkeypatch):
    monkeypatch.setattr(reviews_module, "BATCH_BYTES", 500)
    reviews = read(table([[f"{TEXT} {number}", "5", domain] for domain in "AB" for number in range(100)]))
    batches = list(reviews.batches())
    assert len(batches) > 10
    assert reviews.path_counts == [100, 100]
    for batch in batches:
        fingerprints = batch["fingerprint"].to_pylist()
        assert fingerprints[::2] == fingerprints[1::2]
        assert batch["path"].to_pylist() == [0, 1] * (len(batch) // 2)
        assert sum(map(len, batch["text"].to_pylist())) < 700


def test_the_order_is_shuffled_and_does_not_depend_on_the_files(read, save, small_blocks):
    rows = [[f"{TEXT} {n}" if n % 3 else "Fine", str(1 + n % 5), "AB"[n // 500]] for n in range(1000)]
    reviews = read(table(rows))
    order = listed(reviews)
    assert [row["fingerprint"] for row in order] == sorted(row["fingerprint"] for row in order)
    assert 0.35 < np.mean([row["path"] for row in order[:200]]) < 0.65
    assert 0.2 < np.mean([row["text"] == "Fine" for row in order[:200]]) < 0.45
    assert listed(reviews) == order
    split = read(save(table(rows[:399:-1]), "a.csv"), save(table(rows[:400]), "b.csv"))
    assert stream(split) == stream(reviews)
    assert next(reviews.batches()).schema == reviews_module.SCHEMA
