import json

from tests.reading.conftest import ROWS, listed, table

TEXTS = [row[0] for row in ROWS]


def column(reviews, name):
    found = {row["text"]: row[name] for row in listed(reviews)}
    return [found[text] for text in TEXTS if text in found]


def test_users_and_products_are_hashed_and_unknown_ones_are_zero(read):
    ids = ["17", " 17.0", "017", "", "Amazon Customer"]
    rows = [[text, each, each] for text, each in zip(TEXTS, ids, strict=True)]
    usual = read(table(rows, ["text", "reviewerID", "asin"]))
    named = read(table(rows, ["text", "who", "what"]), user="who", product="what")
    for name in ("user", "product"):
        first, same, other, *unknown = column(usual, name)
        assert 0 != first == same != other != 0
        assert unknown == [0, 0]
        assert column(named, name) == column(usual, name)
        assert column(read(table()), name) == [0] * 5


def test_each_review_says_where_it_came_from(read, save, small_blocks):
    first = save("A title\n" + table([ROWS[0], ["", "5", "A"], ROWS[1]]), "a.csv")
    empty = save(table([["", "5", "A"]]), "b.csv")
    last = save("".join(json.dumps({"text": text}) + "\n" for text in TEXTS[2:4]), "c.jsonl")
    reviews = read(first, empty, last)
    places = zip(column(reviews, "source"), column(reviews, "row"), strict=True)
    assert [reviews.sources[source].at(row) for source, row in places] == [
        f"{first}, row 3",
        f"{first}, row 5",
        f"{last}, line 1",
        f"{last}, line 2",
    ]
