import bz2
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from connote.errors import InputError
from tests.reading.conftest import HEADER, ROWS, corpus, expected, records, table

RECORDS = [{**record, "rating": float(record["rating"])} for record in records()]
COLUMNS = {name: [record[name] for record in RECORDS] for name in HEADER}


def lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def parquet(columns=COLUMNS):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def archive(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return out.getvalue()


def tagged(record):
    return (
        "<review>\n" + "".join(f"<{tag}>\n{text}\n</{tag}>\n" for tag, text in record.items()) + "</review>\n"
    )


SHEET = [HEADER, *([text, int(rating), category] for text, rating, category in ROWS)]
FORMATS = {
    "lines": lines(RECORDS),
    "lines with comments, gaps and commas": "// export\n" + lines(RECORDS).replace("\n", ",\r\n\r\n"),
    "lines in UTF-16": lines(RECORDS).encode("utf-16"),
    "Python literals": "\n".join(map(repr, RECORDS)),
    "nested": lines({"review": {"text": t, "rating": r}, "product": {"category": c}} for t, r, c in ROWS),
    "array": json.dumps(RECORDS),
    "indented array in a fence": f"```json\n{json.dumps(RECORDS, indent=2)}\n```",
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped": json.dumps({"count": 5, "reviews": RECORDS}),
    "wrapped twice": json.dumps({"data": {"tags": [], "items": RECORDS}}, indent=1),
    "pages": lines([{"results": RECORDS[:2]}, {"results": RECORDS[2:]}]),
    "by id": json.dumps(dict(enumerate(RECORDS))),
    "lists by column": json.dumps(COLUMNS),
    "pandas columns": json.dumps({name: dict(enumerate(values)) for name, values in COLUMNS.items()}),
    "pandas split": json.dumps({"columns": HEADER, "data": ROWS}),
    "Blitzer": "".join(map(tagged, records(header=["review_text", "rating", "product_type"]))),
    "Parquet": parquet(),
    "Parquet of other types": parquet(
        {
            " Text ": pa.array(COLUMNS["text"]).cast(pa.binary()),
            "rating": pa.array([row[1] for row in ROWS]).dictionary_encode(),
            "categories": [path.split(" > ") for path in COLUMNS["category"]],
        }
    ),
    "workbook": workbook(Reviews=SHEET),
    "workbook with notes": workbook(
        Notes=[["Comment"], ["Made in May"]], Data=[[], [None, "Export"], *([None, *row] for row in SHEET)]
    ),
    "workbook of two sheets": workbook(May=SHEET[:3], June=[HEADER, *SHEET[3:]]),
    "gzip": gzip.compress(table().encode()),
    "bzip2": bz2.compress(table().encode()),
    "xz": lzma.compress(lines(RECORDS).encode()),
    "gzipped Parquet": gzip.compress(parquet()),
    "zip": archive(
        {
            "a/one.csv.gz": gzip.compress(table(ROWS[:2]).encode()),
            "two.xlsx": workbook(Data=[HEADER, *SHEET[3:]]),
            "__MACOSX/._two.xlsx": b"\0\5",
            "README.txt": "About these files",
        }
    ),
}


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_same_reviews_whatever_the_file_is_called(read, save, form):
    reviews = read(save(FORMATS[form], "export.dat"))
    assert corpus(reviews) == expected()
    assert reviews.report.rows == len(ROWS)


@pytest.mark.parametrize("form", ["gzip", "bzip2", "xz", "zip", "Parquet", "workbook", "array", "wrapped"])
def test_a_file_cut_short_is_refused_by_name(read, save, form):
    with pytest.raises(InputError, match=r"half\.dat.*cut short"):
        read(save(FORMATS[form][:-40], "half.dat"))


@pytest.mark.parametrize("content", [b"", b"\n\n", b"text,rating\n", b"[]", workbook()])
def test_a_file_without_reviews_is_refused(read, content):
    with pytest.raises(InputError, match="No reviews in"):
        read(content)


def test_a_picture_is_refused(read):
    with pytest.raises(InputError, match=r"reviews\.csv"):
        read(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20)


@pytest.mark.parametrize("at", [0, 3, 5])
def test_a_damaged_json_line_is_counted_and_placed(read, at):
    reviews = read(lines(RECORDS[:at]) + '{"text": "cut sh\n' + lines(RECORDS[at:]))
    assert corpus(reviews) == expected()
    assert reviews.report.skipped.examples["damaged row"][0].endswith(f"line {at + 1}")


@pytest.mark.parametrize("write", [lines, json.dumps])
def test_a_json_field_may_first_appear_late(read, small_blocks, write):
    items = [{"text": f"review {number}"} for number in range(5000)] + [{"text": "at last", "rating": 5}]
    assert read(write(items)).report.labels == {"positive": 1, "negative": 0, "neutral": 0, "unlabeled": 5000}


def test_a_wrapped_list_whose_first_record_has_no_text(read):
    assert corpus(read(json.dumps({"reviews": [{"rating": 1}, *RECORDS]}))) == expected()


def test_text_that_is_not_valid_unicode_is_made_so(read):
    broken = pa.array([b"caf\xe9"]).view(pa.string())
    assert corpus(read(parquet({"text": broken})))[0][0] == "caf\ufffd"
    assert corpus(read(lines([{"text": "half \ud83d", "rating": float("nan")}])))[0][:2] == ("half ?", -1)


def test_python_literals_with_every_kind_of_string(read):
    texts = ["it's", 'say "hi"', "both ' and \"", "back\\slash\\", "line\nbreak \x01 é", "{'a': 1}"]
    content = "\n".join(repr({"text": text, "also": ["x", "y's"], "price": 1.5}) for text in texts)
    content += "\n" + repr({"text": "none", "brand": None})
    assert [row[0] for row in corpus(read(content))] == sorted([*texts, "none"])


def test_workbook_rows_are_numbered_as_the_sheet_shows_them(read):
    report = read(workbook(Data=[[], [], [None, *HEADER], [None, *ROWS[0]], [], [None, None, 5]])).report
    assert report.skipped.examples["empty text"][0].endswith("row 6")


def test_a_merged_category_belongs_to_every_row_it_spans(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=[[], *([None, *row] for row in SHEET)])))
    book["Data"].merge_cells("D3:D4")
    book["Data"].merge_cells("D6:D7")
    book.save(out := io.BytesIO())
    assert corpus(read(out.getvalue())) == expected()


def test_folders_and_globs_read_each_file_once(read, save):
    first = save(table(ROWS[:2]), "shop [1]/a.csv")
    save(lines(RECORDS[2:]), "shop [1]/deeper/b.JSONL")
    for clutter in ("README.txt", ".hidden.csv", "~$open.xlsx", "photo.png"):
        save("not reviews", f"shop [1]/{clutter}")
    reviews = read(first.parent, first, first.parent.parent / "*" / "*.csv")
    assert corpus(reviews) == expected()
    assert (reviews.report.rows, reviews.report.notes.counts) == (5, {"file of another type, not read": 1})


def test_a_missing_file_or_empty_folder_is_named(read, tmp_path):
    with pytest.raises(InputError, match=r"No such file.*nothing\.csv"):
        read(tmp_path / "nothing.csv")
    (tmp_path / "bare").mkdir()
    with pytest.raises(InputError, match=r"No review files in .*bare"):
        read(tmp_path / "bare")


def test_a_field_a_line_is_not_taken_for_a_review_a_line(read, save):
    record = "product/productId: B1\nreview/score: 5.0\nreview/text: A fine, sharp knife.\n\n"
    with pytest.raises(InputError, match="one field of a review"):
        read(save(record * 3, "foods.txt"))
    assert corpus(read("review/score,review/text\n5.0,Sharp\n")) == [("Sharp", 1, "reviews")]
