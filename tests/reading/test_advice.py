"""Each refusal says what to do, and doing it gives the right result."""

import base64
import gzip
import io
import json
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from connote.errors import ConnoteError, LimitExceeded
from connote_trainer.reading.options import MAX_REVIEW_BYTES
from tests.reading.conftest import ROWS, table
from tests.reading.test_formats import SHEET, lines, workbook
from tests.reading.test_inspect import run
from tests.reading.test_memory import stray_cell
from tests.refusals import refused

WORDS = ["Poor", "Fair", "Good"]
TAGS = [f"Tag number {number}" for number in range(40)]


def rated(values, column="rating", category="A"):
    rows = [[f"review {category} {number}", value, category] for number, value in enumerate(values)]
    return table(rows, ["text", column, "category"])


def placed(*cells):
    return table([[f"review {number}", cell] for number, cell in enumerate(cells)], ["text", "category"])


def labels(positive, negative, neutral=0, unlabeled=0):
    return {
        "labels": {"positive": positive, "negative": negative, "neutral": neutral, "unlabeled": unlabeled}
    }


FIVE, TEN = [1, 2, 3, 4, 5] * 4, [2, 4, 6, 8, 10] * 4
SCALES = {"five.csv": rated(FIVE), "ten.csv": rated(TEN, category="B")}
SCALES_IN_ONE = rated(FIVE, category="Air > Lounges") + rated(TEN, category="Air > Seats").partition("\n")[2]
TWO_TEXTS = "text,review\nGood,Cheap\n"
HEADERLESS = "".join(f"{rating}\t{text}, review, {text}\n" for text, rating, _ in ROWS)
BOTH_TAGS = {"domains": {"Bars": 2, "Pizza": 2}}
SHOP = {"a.csv": "text,item\nGood,7\n", "meta.csv": "code,Shelf\n7,Lamps\n"}
IN_LAMPS = {"domains": {"Lamps": 1}}
TWO_KEYS = {"a.csv": "text,asin,sku\nGood,x,7\n", "meta.csv": "asin,sku,category\ny,7,Lamps\n"}
# `a.csv`, with one review, under the password "secret".
LOCKED_ZIP = base64.b64decode(
    "UEsDBBQAAQAAAAAAIQD6ZZoaHwAAABMAAAAFAAAAYS5jc3bIiclbtN6sDlqdfntoJSjTsTelP/ELGaJb1EyEbhEXUEsBAhQAFAAB"
    "AAAAAAAhAPplmhofAAAAEwAAAAUAAAAAAAAAAAAAAAAAAAAAAGEuY3N2UEsFBgAAAAABAAEAMwAAAEIAAAAAAA=="
)


def hidden_sheet():
    book = openpyxl.Workbook()
    book.create_sheet("Data").sheet_state = "hidden"
    for row in SHEET:
        book["Data"].append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


# The file or files, the arguments that are refused, the advice {with what it leaves open}, and the result.
CASES = [
    (rated(TEN), "", "--scale 1-10", labels(8, 8, 4)),
    (rated([0, 1, 5]), "", "--scale 0-5", labels(1, 2)),
    (rated([0, 1, 5]), "", "--unrated 0", labels(1, 1, 0, 1)),
    (rated(["8/10", "2 out of 10"]), "", "--scale 1-10", labels(1, 1)),
    (rated([1, 2], "label"), "", "--scale 1-2", labels(1, 1)),
    (rated([1, 2], "label"), "", "--no-labels", labels(0, 0, 0, 2)),
    ("__label__1 Bad\n__label__2 Good\n", "", "--scale 1-2", labels(1, 1)),
    (rated(WORDS), "", "--scale Poor,Fair,Good", labels(1, 1, 1)),
    (rated([*WORDS, "Good", "Good"]), "", "--scale Poor,Fair,Good", labels(3, 1, 1)),
    (rated(WORDS), "", "--no-labels", labels(0, 0, 0, 3)),
    ("text,rating,Q1\nGood,PG,5\n", "", "--rating {Q1}", labels(1, 0)),
    ("text,rating,Q1\nGood,PG,yes\n", "", "--label {Q1}", labels(1, 0)),
    (SCALES, "five.csv ten.csv", "--scale ten.csv=1-10", labels(16, 16, 8)),
    (SCALES, "five.csv ten.csv --scale 1-10", "--scale five.csv=1-5", labels(16, 16, 8)),
    (SCALES, "five.csv ten.csv --scale 1-10", "--scale five.csv=1-10", labels(8, 24, 8)),
    (SCALES_IN_ONE, "--scale 1-10", "--scale 'Air > Lounges=1-5'", labels(16, 16, 8)),
    (TWO_TEXTS, "", "--text {review}", {"kept": 1}),
    (TWO_TEXTS, "", "--text {review --text text}", {"kept": 1}),
    ("text,stars,score\nGood,5,1\n", "", "--rating {stars}", labels(1, 0)),
    ("text,cat1,category\nGood,Lamps,B\n", "", "--domain {cat1}", IN_LAMPS),
    ('What did you think?\nGood, cheap\n"Bad, dear"\n', "", "--text {'What did you think?'}", {"kept": 2}),
    ('Good, cheap\nBad, dear\n"Fine"\n', "", "--no-header", {"kept": 3}),
    (HEADERLESS, "", "--no-header {--text 2 --rating 1}", labels(2, 2, 1)),
    (json.dumps({"reviews": [{"said": "Good"}, {"said": "Bad"}]}), "", "--text {said}", {"kept": 2}),
    (placed("Pizza, Bars", "Bars, Pizza"), "", "--tags", BOTH_TAGS),
    (placed("Pizza|Bars", "Bars|Pizza"), "--separator |", "--tags", BOTH_TAGS),
    (placed('["Pizza", "Bars"]', '["Bars", "Pizza"]'), "", "--tags", BOTH_TAGS),
    (placed(", ".join(TAGS)), "", "--tags", {"domains": dict.fromkeys(TAGS, 1)}),
    (placed(json.dumps(TAGS)), "", "--tags", {"domains": dict.fromkeys(TAGS, 1)}),
    (placed(json.dumps(TAGS)), "", "--depth {1}", {"domains": {TAGS[0]: 1}}),
    (placed("a" * 200 + "/" + "b" * 200), "", "--separator {/}", {"kept": 1}),
    (SHOP, "a.csv --catalog meta.csv --domain Shelf", "--key {item=code}", IN_LAMPS),
    (SHOP, "a.csv --catalog meta.csv --key item=code", "--domain {Shelf}", IN_LAMPS),
    (SHOP, "a.csv --key item=code --domain Shelf", "--catalog {meta.csv}", IN_LAMPS),
    (TWO_KEYS, "a.csv --catalog meta.csv", "--key {sku}", IN_LAMPS),
    (rated(["8/10", "4/5", "1/5"]), "", "--scale 1-10", labels(2, 1)),
    (rated(["20%", "100%"]), "", "--scale 1-100", labels(1, 1)),
    (
        {"a.csv": rated(FIVE), "b.csv": rated([0, 1] * 3, "label", "B")},
        "a.csv b.csv --scale 0-5",
        "--scale b.csv=0-1",
        labels(11, 7, 8),
    ),
    (rated([-1, 1]), "", "--scale -1-1", labels(1, 1)),
    (SCALES, "five.csv ten.csv --scale 0-10", "--scale five.csv=1-5", labels(16, 12, 12)),
    ("text,label,sentiment\nGood,0,1\n", "", "--label {sentiment}", labels(1, 0)),
    (table([["Good", "a" * 301, "Lamps"]], ["text", "path", "Shelf"]), "", "--domain {Shelf}", IN_LAMPS),
    ({"a.xlsx": hidden_sheet()}, "a.xlsx", "--sheet {Data}", {"kept": len(ROWS)}),
    ({"a.csv": b"text\n" + b"\x01\x02\x03\x82" * 9}, "a.csv", "--encoding {cp437}", {"kept": 1}),
]


@pytest.mark.parametrize(("files", "arguments", "advice", "result"), CASES, ids=[case[2] for case in CASES])
def test_following_the_advice_works(save, monkeypatch, files, arguments, advice, result):
    if isinstance(files, str):
        files, arguments = {"a.csv": files}, f"a.csv {arguments}"
    for name, content in files.items():
        monkeypatch.chdir(save(content, name).parent)
    with pytest.raises(ConnoteError) as refusal:
        run(*shlex.split(arguments))
    assert advice.partition(" {")[0] in refusal.value.message
    report = json.loads(run(*shlex.split(f"{arguments} {re.sub('[{}]', '', advice)} --json")))
    assert {field: report[field] for field in result} == result


def test_a_table_without_a_header_is_refused_by_its_first_row(read):
    with pytest.raises(ConnoteError) as refusal:
        read(HEADERLESS)
    assert refusal.value.candidates == HEADERLESS.splitlines()[0].split("\t")


def test_a_list_of_products_is_sent_to_the_catalogue_option(read, save):
    products = save(lines([{"asin": "a", "category": "Lamps"}]), "meta.json")
    with pytest.raises(ConnoteError, match="catalog"):
        read(products)
    assert read("text,asin\nGood,a\n", catalog=products).paths == [("Lamps",)]


def test_a_category_of_truly_bad_reviews_is_not_taken_for_another_scale(read):
    content = rated([1, 1, 1, 2, 3, 5] * 9, category="Awful Air") + rated(TEN).partition("\n")[2]
    assert read(content, scale=(1, 10)).report.kept == 74


def test_ratings_of_several_scales_are_put_on_one(read, save):
    files = [save(content, name) for name, content in SCALES.items()]
    for scale in (["1-5", "t*.csv=1-10"], {"ten.csv": (1, 10)}):
        reviews = read(*files, scale=scale)
        assert (reviews.scale, reviews.report.ratings["5"]) == ((1, 5), 8)
    with pytest.raises(ConnoteError, match=r"'tne\.csv', which is no file"):
        read(files[0], scale="tne.csv=1-10")


def test_a_tree_may_have_a_few_names_both_ways_round(read):
    paths = [["Home", f"Room {number}"] for number in range(20)] + [["Home", "Gifts"], ["Gifts", "Home"]]
    assert len(read(placed(*map(json.dumps, paths))).paths) == 22
    assert len(read(placed("Home > Gifts", "Gifts > Home")).paths) == 2


def test_a_tar_archive_is_read_once_unpacked(read, save, tmp_path):
    folder = save(table(), "shop/a.csv").parent
    with refused("unpack it and give the folder"):
        read(packed := Path(shutil.make_archive(tmp_path / "shop", "gztar", folder)))
    shutil.unpack_archive(packed, tmp_path / "unpacked", filter="data")
    assert read(tmp_path / "unpacked").report.kept == len(ROWS)


def test_a_file_that_unpacks_too_far_is_read_once_saved_plain(read, monkeypatch):
    monkeypatch.setattr("connote_trainer.reading.sources.FREE_UNPACKED_BYTES", 1000)
    content = table(ROWS * 2000).encode()
    with pytest.raises(LimitExceeded, match="plain CSV"):
        read(gzip.compress(content))
    assert read(content).report.kept == len(ROWS)


def test_text_that_holds_the_separator_is_read_once_quoted(read):
    with refused("double quotes"):
        read("text,rating\nGood, cheap,5\n")
    assert read('text,rating\n"Good, cheap",5\n').report.kept == 1


def test_labels_that_disagree_on_zero_are_read_once_written_as_words(read, save):
    signs = save(rated([-1, 0, 1], "label"), "signs.csv")
    with refused("as positive and negative"):
        read(signs, save(rated([0, 1], "label", "B")))
    report = read(signs, save(rated(["negative", "positive"], "label", "B"))).report
    assert {"labels": report.labels} == labels(2, 2, 1)


def test_a_zip_with_a_password_is_read_once_unpacked(read, save, tmp_path):
    with refused("has a password: unpack it"):
        read(locked := save(LOCKED_ZIP, "shop.zip"))
    with zipfile.ZipFile(locked) as archive:
        archive.extractall(tmp_path / "unpacked", pwd=b"secret")
    assert read(tmp_path / "unpacked").report.labels["positive"] == 1


def test_a_workbook_is_read_once_its_stray_cell_is_deleted(read):
    with pytest.raises(LimitExceeded, match="stray cell"):
        read(content := stray_cell("XFD5000"))
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert book["Data"].dimensions.endswith("XFD5000")  # Where Ctrl+End goes.
    book["Data"]["XFD5000"] = None
    book["Data"]["XFD5000"].number_format = "0.00"  # The Delete key leaves a cell's format.
    book.save(out := io.BytesIO())
    assert read(out.getvalue()).report.kept == len(ROWS)


def test_a_sheet_on_another_scale_is_named_in_full_or_alone(read, save, monkeypatch):
    sheets = {
        name: [["text", "rating"], *([f"{name} {number}", value] for number, value in enumerate(values))]
        for name, values in {"Google": FIVE, "Booking": TEN}.items()
    }
    monkeypatch.chdir(save(workbook(**sheets), "a.xlsx").parent)
    with refused("--scale 'a.xlsx, sheet Google=1-5'"):
        read(Path("a.xlsx"), scale="1-10")
    for owner in ("a.xlsx, sheet Google", "Google"):
        assert {"labels": read(Path("a.xlsx"), scale=["1-10", f"{owner}=1-5"]).report.labels} == labels(
            16, 16, 8
        )


@pytest.mark.parametrize(("between", "option"), [(" > ", {"depth": 1}), (", ", {"tags": True})])
def test_too_many_categories_are_fewer_as_levels_or_tags(read, monkeypatch, between, option):
    monkeypatch.setattr("connote_trainer.reading.categories.MAX_DOMAINS", 20)
    content = placed(*(f"a{top}{between}b{below}" for top in range(5) for below in range(5)))
    with pytest.raises(LimitExceeded, match=f"`{next(iter(option))}`"):
        read(content)
    assert read(content, **option).report.kept == 25


@pytest.mark.parametrize(
    ("wrong", "advice", "right"),
    [
        ({"scale": ["1-10", "1-5"]}, "as in --scale old.csv=1-5", {"scale": ["1-10", "old.csv=1-5"]}),
        ({"scale": "5-1"}, "lowest rating first", {"scale": "1-5"}),
        ({"rating": "rating", "label": "rating"}, "--rating or --label", {"label": "rating"}),
        ({"encoding": "western"}, "try utf-8", {"encoding": "utf-8"}),
    ],
)
def test_an_option_works_as_its_refusal_spells_it(read, save, wrong, advice, right):
    path = save(rated(FIVE), "old.csv")
    with refused(advice):
        read(path, **wrong)
    assert {"labels": read(path, **right).report.labels} == labels(8, 8, 4)


def test_a_note_on_unreadable_dates_names_the_way_to_others(read):
    content = "text,time,sent\nGood,noon,2026-03-04\n"
    assert ["--date" in note for note in read(content).report.notes.counts] == [True]
    assert read(content, date="sent").report.dates == ["2026-03-04"] * 2


def test_a_review_over_the_limit_is_read_once_shortened_or_removed(read):
    text = "x" * (MAX_REVIEW_BYTES + 1)
    with pytest.raises(LimitExceeded, match=r"row 7.*Shorten it or remove the row"):
        read(table([*ROWS, [text, 5, "A"]]))
    assert read(table([*ROWS, [text[:-1], 5, "A"]])).report.kept == len(ROWS) + 1
    assert read(table(ROWS)).report.kept == len(ROWS)


def test_a_note_on_low_ratings_goes_once_the_scale_is_given(read):
    content = rated([1, 2, 3])
    assert ["check --scale" in note for note in read(content).report.notes.counts] == [True]
    report = read(content, scale="1-3").report
    assert ({"labels": report.labels}, report.notes.counts) == (labels(1, 1, 1), {})
