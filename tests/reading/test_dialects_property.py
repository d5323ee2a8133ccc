"""Any table, saved in any dialect or format, gives the same corpus in the same order."""

import csv
import gzip
import json
import random

import pytest

from connote.errors import ConnoteError
from tests.reading.conftest import HEADER, corpus, expected, listed, records, stream, table
from tests.reading.test_formats import FORMATS, archive, lines, parquet, workbook

WORDS = [
    "sharp",
    "dull",
    "lamp",
    "café",
    "naïve",
    "it’s",
    "N/A",
    "0123",
    "usb-c",
    "&amp;",
    "<br>",
    "5",
    "the",
]
AWKWARD = ['"', '12"', '"so', '""', ",", ", ", ";", "|", "'", "\\", '\\"', "\t", "\n", "\r\n", "\n\n"]
CATEGORIES = ["Home > Knives", "Home > TV/Video", "Beer, Wine & Spirits", "Books > Crème > Noir"]
NAMES = [HEADER, ["Review Text", "Stars", "Category"], ["reviewText", "overall", "domain"]]


def random_rows(rng, awkward=AWKWARD):
    def text(number):
        words = [rng.choice(WORDS if rng.random() < 0.75 else awkward) for _ in range(rng.randint(1, 40))]
        words.insert(rng.randint(0, len(words)), f"no{number}")
        return "".join(word + rng.choice(["", " ", " "]) for word in words).strip()

    ratings = ["1", "2", "3", "4", "5", ""]
    return [
        [text(number), rng.choice(ratings), rng.choice(CATEGORIES)] for number in range(rng.randint(1, 60))
    ]


def random_dialect(rng, rows):
    style = rng.choice(["{}", "{}.0", "{},0", "{}.0 out of 5 stars"])
    rows = [[text, rating and style.format(rating), category, "x"] for text, rating, category in rows]
    order = rng.sample(range(4), 4)
    header, *rows = ([row[column] for column in order] for row in [[*rng.choice(NAMES), "extra"], *rows])
    if rng.random() < 0.3:
        rows.insert(rng.randint(0, len(rows)), rng.choice([[], [""] * 4]))
    ending = rng.choice(["\n", "\r\n"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    content = table(rows, header, delimiter=rng.choice(",;\t|"), quoting=quoting, lineterminator=ending)
    content = rng.choice(["", f"Export of May{ending}{ending}"]) + content
    data = content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return rng.choice([data, data, gzip.compress(data), archive({"reviews.csv": data})])


@pytest.mark.parametrize("seed", range(40))
def test_dialects(read, small_blocks, seed):
    rng = random.Random(seed)
    rows = random_rows(rng)
    reference = read(lines(records(rows)))
    assert corpus(reference) == expected(rows)
    columns = dict(zip(HEADER, zip(*rows, strict=True), strict=True))
    for content in [
        json.dumps(records(rows)),
        parquet(columns),
        *(random_dialect(rng, rows) for _ in range(5)),
    ]:
        assert stream(read(content)) == stream(reference)


@pytest.mark.parametrize("seed", range(5))
def test_workbooks(read, seed):
    rows = random_rows(random.Random(seed), AWKWARD[:-2])
    assert corpus(read(workbook(Data=[HEADER, *rows]))) == expected(rows)


@pytest.mark.parametrize("seed", range(40))
def test_unquoted_tsv_loses_no_row_to_its_quotes(read, small_blocks, seed):
    rng = random.Random(seed)
    rows = random_rows(rng, ['"', '"so', '12"'] * 3 + [","])
    rows = [[rng.choice(["", '"']) + text + rng.choice(["", '"']), *rest] for text, *rest in rows]
    order = rng.sample(range(3), 3)
    content = "\n".join("\t".join(row[column] for column in order) for row in [HEADER, *rows])

    def without_quotes(found):
        return sorted((text.replace('"', "").strip(), *rest) for text, *rest in found)

    assert without_quotes(corpus(read(content))) == without_quotes(expected(rows))


@pytest.mark.parametrize("form", [*FORMATS, "CSV"])
def test_a_scrambled_file_is_accounted_for_or_refused(read, form):
    rng = random.Random(form)
    content = FORMATS.get(form, table())
    for _ in range(8):
        data = bytearray(content.encode() if isinstance(content, str) else content)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 3)] = rng.choice(
                [b"", b'"', b",", b"\n", b"{", b"]", rng.randbytes(2)]
            )
        try:
            reviews = read(bytes(data))
        except ConnoteError as refusal:
            assert "reviews.csv" in refusal.message or "label" in refusal.message
        else:
            assert len(listed(reviews)) == sum(reviews.path_counts) >= reviews.report.kept
