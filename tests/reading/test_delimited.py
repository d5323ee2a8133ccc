import csv

import pytest

from connote.errors import InputError
from connote_trainer.reading.formats.quotes import Remark
from tests.reading.conftest import HEADER, ROWS, corpus, expected, table
from tests.refusals import refused

CLEAN = table()
SAVED_AS = {
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "everything quoted": table(quoting=csv.QUOTE_ALL),
    "single quotes": table(quoting=csv.QUOTE_ALL, quotechar="'"),
    "Windows line ends": table(lineterminator="\r\n"),
    "old Mac line ends": table(lineterminator="\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Reviews\nExported on 3 May, by the shop\n\n" + CLEAN,
    "title that is a column name": "Review,,\n,,\n" + CLEAN,
    "title with an open quote": '"Spring export\n' + CLEAN,
    "separator line": "sep=;\n" + table(delimiter=";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "blank rows": CLEAN.replace("Toasters\n", "Toasters\n\n   \n,,\n") + ",,\n\n",
    "other names": table(header=[" Review Text ", "STARS (1-5)", "Product_Category"]),
    "other order": table([row[::-1] for row in ROWS], HEADER[::-1]),
    "separator at the end": CLEAN.replace("\n", ",\n"),
    "separator at the end of the data only": table([[*row, ""] for row in ROWS]),
    "unread last column left out": table(header=[*HEADER, "remark"]),
    "space after the separator": "\n".join(", ".join(f'"{cell}"' for cell in row) for row in [HEADER, *ROWS]),
    "typed without quotes": "\n".join("|".join(row) for row in [HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    reviews = read(SAVED_AS[form])
    assert corpus(reviews) == expected()
    assert reviews.report.rows == len(ROWS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings(read, encoding):
    assert corpus(read(CLEAN.encode(encoding))) == expected()


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "I wouldn’t buy it"),
        ("cp1252", "a ½ inch too short"),
        ("cp1251", "Очень хороший товар, всем рекомендую"),
        ("gbk", "质量很好，非常满意，下次还来买"),
        ("cp932", "とても良い商品です。また買います"),
    ],
)
def test_encoding_is_found_however_late_it_shows(read, small_blocks, encoding, text):
    rows = [*([f"plain review number {number}", "4", "A"] for number in range(200)), [text, "5", "A"]]
    assert corpus(read(table(rows).encode(encoding))) == expected(rows)


def test_one_broken_character_does_not_change_the_encoding(read):
    reviews = read(CLEAN.encode() + "Cut at the caf\u00e9".encode()[:-1] + b",5,A\n")
    assert corpus(reviews) == expected([*ROWS, ["Cut at the caf\ufffd", "5", "A"]])


def test_a_named_encoding_wins_and_lost_characters_are_noted(read):
    assert corpus(read(CLEAN.encode("mac_roman"), encoding="mac_roman")) == expected()
    notes = read(CLEAN.encode("cp1252"), encoding="utf-8").report.notes.counts
    assert notes == {"unreadable characters; check --encoding": 2}


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
@pytest.mark.parametrize("between", [0, 1, 300])
@pytest.mark.parametrize("rating", ["5", ""])
def test_a_stray_quote_swallows_no_rows(read, small_blocks, delimiter, between, rating):
    rows = [
        ['"Best knife that I have owned', rating, "Knives"],
        *([f"review number {number}", "4", "Lamps"] for number in range(between)),
        ['Too tall for the shelf at 12"', "2", "Books"],
    ]
    reviews = read("\n".join(delimiter.join(row) for row in [HEADER, *rows]))
    assert corpus(reviews) == expected(rows)
    assert reviews.report.notes.examples[Remark.STRAY_QUOTE.value][0].endswith("reviews.csv, row 2")


def test_a_stray_quote_in_a_file_without_ratings(read):
    content = 'text\tcategory\n"Best knife\tKnives\nA fine lamp\tLamps\nToo tall at 12"\tBooks\n'
    assert read(content).report.domains == {"Books": 1, "Knives": 1, "Lamps": 1}


@pytest.mark.parametrize(
    "text", ['"Never closed', '"Great" is too strong', 'Only 12" long', '"a" and "b" too']
)
def test_quotes_in_an_unquoted_file_are_text(read, text):
    rows = [[text, "5", "A"], *ROWS]
    assert corpus(read("\n".join(map("\t".join, [HEADER, *rows])))) == expected(rows)


@pytest.mark.parametrize("cell", [r'"He said \"no\", twice"', '"He said "no" and left, twice"'])
def test_other_ways_to_quote_a_quote(read, cell):
    text = cell[1:-1].replace("\\", "")
    assert corpus(read(f"{CLEAN}{cell},2,A\n")) == expected([*ROWS, [text, "2", "A"]])


def test_lines_of_prose_are_not_taken_for_rows(read):
    rows = [
        ["1", "Fine at first.\n2,000 miles on it broke"],
        ["5", "Good, cheap\nLight, strong\nSmall, neat"],
    ]
    assert read(table(rows, ["rating", "text"])).report.rows == 2


def test_lines_with_no_space_after_their_commas_are_not_taken_for_rows(read):
    rows = [["书", "很好\n便宜,结实\n轻巧,好看\n快递,很快"]]
    assert read(table(rows, ["category", "text"])).report.rows == 1


def test_a_properly_quoted_review_that_resembles_rows_stays_whole_and_is_noted(read):
    reviews = read(
        table(
            [["5", "A", 'My "scores" were\n4\t"fit"\tgood']], ["rating", "category", "text"], delimiter="\t"
        )
    )
    assert (reviews.report.rows, reviews.report.notes.counts) == (1, {Remark.DOUBTFUL_QUOTE.value: 1})


def test_quoted_line_breaks_past_one_block(read):
    rows = [[f'Review {number},\n"second" line\r\n' + "x" * 300, "5", "A"] for number in range(15_000)]
    assert corpus(read(table(rows))) == expected(rows)


def test_rows_that_do_not_fit_are_counted_and_placed(read):
    report = read("Title\n\n" + CLEAN + "cut sho\nGood,5,A,B,C\n").report
    assert report.skipped.counts == {"damaged row": 2}
    assert [example.split(", ")[-1] for example in report.skipped.examples["damaged row"]] == [
        "row 9",
        "row 10",
    ]


def test_a_file_that_mostly_does_not_fit_is_refused(read):
    with pytest.raises(InputError, match=r"row 2.*double quotes"):
        read("category,text,rating\nA,good, cheap,5\nA,bad, dear,1\nA,fine,3\n")


def test_repeated_headers_and_totals_are_not_reviews(read):
    reviews = read(table(ROWS[:2]) + "\ufeff" + table(ROWS[2:]) + "Total,15,\n")
    assert corpus(reviews) == expected()
    assert reviews.report.skipped.counts == {"repeated header": 1, "totals row": 1}


def test_one_column_keeps_its_commas(read):
    texts = [text for text, _, _ in corpus(read('review\nGood, cheap; fast\n"Bad, dear"\nN/A\n'))]
    assert texts == ["Bad, dear", "Good, cheap; fast", "N/A"]


def test_columns_go_by_number_without_a_header(read):
    content = table(header=None)
    with refused("--no-header"):
        read(content)
    assert corpus(read(content, header=False, text="1", rating="2", domain=("3",))) == expected()
