"""Files as other tools write them."""

import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import feather

from connote.errors import InputError
from tests.reading.conftest import HEADER, ROWS, corpus, expected, listed, stream, table
from tests.reading.test_formats import SHEET, archive, lines, parquet, workbook
from tests.refusals import refused

TEXTS = [row[0] for row in ROWS]
PROSE = [
    "Good, cheap",
    '"Best" is too strong, but it will do',
    "The plot, content, and pace are all fine",
    'Too tall at 12", sadly; it went back',
    "Review",
    "I will update this review",
]


def chosen(reviews):
    return reviews.report.files[0].columns


@pytest.mark.parametrize("nested", [{}, {"author": [{"id": "ann"}] * 4}])
def test_hugging_face_says_what_its_numbers_mean(read, nested):
    features = {
        "label": {"_type": "ClassLabel", "names": ["pos", "neutral", "neg"]},
        "category": {"_type": "ClassLabel", "names": ["Lamps", "Books"]},
        "tokens": [{"_type": "Value"}],
    }
    columns = {"text": list("abcd"), "label": [0, 2, 1, -1], "category": [1, 0, 0, None]}
    about = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.table(columns | nested, metadata=about), out := io.BytesIO())
    reviews = read(out.getvalue())
    assert corpus(reviews) == [("a", 1, "Books"), ("b", 0, "Lamps"), ("c", -1, "Lamps"), ("d", -1, "")]
    assert reviews.report.labels["unlabeled"] == 1


@pytest.mark.parametrize(
    "texts", [PROSE, PROSE[:1], ["Good, cheap", "Bad, dear"], ["很好，便宜", "太差，退了"]]
)
@pytest.mark.parametrize("options", [{}, {"header": False}, {"header": False, "text": "1"}])
def test_a_review_a_line_keeps_its_commas_and_quotes(read, save, texts, options):
    reviews = read(save("\r\n\r\n".join(texts), "lamps.txt"), **options)
    assert corpus(reviews) == sorted((text, -1, "lamps") for text in texts)


def test_a_text_file_may_still_be_a_table(read, save):
    assert corpus(read(save(table(), "a.txt"))) == expected()
    assert len(corpus(read(save("\n".join(["review", *TEXTS]), "b.txt")))) == len(TEXTS)


def test_fasttext_lines(read):
    content = '__label__neg Bad, "dear"\n__label__pos , Good\nNo label\n'
    assert [row[:2] for row in corpus(read(content))] == [('Bad, "dear"', 0), ("Good", 1), ("No label", -1)]


@pytest.mark.parametrize("zipped", [False, True])
def test_folders_of_one_review_a_file(read, save, zipped):
    files = {
        "set/train/pos/0_9.txt": "Good, cheap\n\nand strong\n",
        "set/train/neg/cv1.txt": "I wouldn’t buy it".encode("cp1252"),
        "set/test/pos/ann.txt": "Très bien",
        "set/train/unsup/1_0.txt": "One",
        "set/train/unsup/2_0.txt": "Two",
        "set/train/urls_pos.txt": "example.com/1\nexample.com/2",
        "set/vocabulary.bin": "a",
    }
    saved = [save(content, name) for name, content in files.items()]
    reviews = read(save(archive(files), "set.zip") if zipped else saved[-1].parent)
    assert corpus(reviews) == [
        ("Good, cheap\n\nand strong", 1, ""),
        ("I wouldn’t buy it", 0, ""),
        ("One", -1, ""),
        ("Très bien", 1, ""),
        ("Two", -1, ""),
    ]
    assert sum(reviews.report.notes.counts.values()) == 2


def test_shards_of_lines_are_not_a_review_each(read, save):
    assert (
        read(*(save(f"Good {n}\nBad {n}\n", f"pos/part-{n}.txt") for n in range(2))).report.labels["positive"]
        == 4
    )


def test_a_list_in_a_folder_named_for_a_label_is_a_review_a_line(read, save):
    assert corpus(read(save("\n".join(TEXTS), "pos/books.txt"))) == [
        (text, 1, "books") for text in sorted(TEXTS)
    ]


def test_notes_beside_tables_are_not_read_as_reviews(read, save):
    save(table(), "shop/a.csv")
    with pytest.raises(InputError, match=r"notes\.txt"):
        read(save("Exported in May\nby the shop", "shop/notes.txt").parent)


@pytest.mark.parametrize(
    ("names", "found"),
    [
        (["negative.csv"], [(0, "")]),
        (["books_pos.csv", "books_neg.csv"], [(1, ""), (0, "")]),
        (["books/Positive reviews.csv", "dvd/Negative reviews.csv"], [(1, "books"), (0, "dvd")]),
        (["pos/books.csv", "neg/dvd.csv", "neutral/dvd.csv"], [(1, "books"), (0, "dvd"), (-1, "dvd")]),
        (["pos_neg/pos.csv", "pos_neg/neg.csv", "pos_neg/unsup.csv"], [(1, ""), (0, ""), (-1, "")]),
        (["POS terminals.csv", "printers.csv"], [(-1, "POS terminals"), (-1, "printers")]),
        (["reviews_2021.csv", "reviews_2022.csv"], [(-1, "")] * 2),
        (["export-2026-01-31T10-00.csv", "export-2026-02-28T09-30.csv"], [(-1, "")] * 2),
        (["Reviews 31.01.2026.csv", "Reviews 28.02.2026.csv"], [(-1, "")] * 2),
        (["Jan 2026.csv", "February 2026.csv", "2026/Q1.csv"], [(-1, "")] * 3),
        (["export.csv", "export (1).csv", "export - Copy.csv"], [(-1, "")] * 3),
        (["reviews1.csv", "reviews2.csv", "reviews10.csv"], [(-1, "")] * 3),
        (["reviews_0-250.csv", "reviews_250-500.csv", "reviews_1250-1500.csv"], [(-1, "")] * 3),
        (["drugsTrain_raw.csv", "drugsTest_raw.csv"], [(-1, "")] * 2),
        (["books_train.csv", "books_test.csv", "dvd_train.csv"], [(-1, "books"), (-1, "books"), (-1, "dvd")]),
        (["year=2025/month=11/part-0.csv", "year=2026/month=1/part-0.csv"], [(-1, "")] * 2),
        (["reviews_1700000000.csv", "reviews_1700086400.csv"], [(-1, "")] * 2),
        (["export_3Mar2024.csv", "export_14Apr2024.csv", "export_15052024.csv"], [(-1, "")] * 3),
        (["train.csv", "eval.csv", "holdout.csv", "part_a.csv", "FY24.csv"], [(-1, "")] * 5),
        (["good.csv", "Bad reviews.csv"], [(1, ""), (0, "")]),
        (["5_star.csv", "3 stars.csv", "1star.csv"], [(1, ""), (-1, ""), (0, "")]),
        (["positive_set/a.csv", "negative_set/b.csv"], [(1, "a"), (0, "b")]),
        (["Good Omens.csv", "Breaking Bad.csv"], [(-1, "Good Omens"), (-1, "Breaking Bad")]),
        (["5 star hotels.csv", "2 star hotels.csv"], [(-1, "5 star hotels"), (-1, "2 star hotels")]),
        (["iphone_12.csv", "iphone_13.csv"], [(-1, "iphone_12"), (-1, "iphone_13")]),
        (["Books_5.csv", "Test Prep.csv"], [(-1, "Books_5"), (-1, "Test Prep")]),
    ],
)
def test_what_the_names_of_files_say(read, save, names, found):
    reviews = read(*(save(f"text\nreview {number}\n", name) for number, name in enumerate(names)))
    assert [row[1:] for row in corpus(reviews)] == found


def test_numbered_names_are_one_set_until_the_user_says_otherwise(read, save):
    stores = [save(f"text\nreview {number}\n", f"store_{number}.csv") for number in (1, 2)]
    sheets = workbook(**{f"Store {number}": [["text"], [f"review {number}"]] for number in (1, 2)})
    for files, apart in (stores, ["store_1", "store_2"]), ([sheets], ["Store 1", "Store 2"]):
        reviews = read(*files)
        assert len(reviews.paths) == 1
        assert [count for note, count in reviews.report.notes.counts.items() if "--whole-names" in note] == [
            2
        ]
        reviews = read(*files, whole_names=True)
        assert ([path[-1] for path in reviews.paths], reviews.report.notes.counts) == (apart, {})


def test_a_column_of_ratings_outranks_the_name_of_its_file(read, save):
    assert corpus(read(save(table(), "positive.csv"))) == expected()
    assert read(save("text\nGood\n", "positive.csv"), labels=False).report.labels["unlabeled"] == 1


def test_what_the_names_of_sheets_say(read):
    def found(*names):
        sheets = {name: [["text"], [f"review {number}"]] for number, name in enumerate(names)}
        return [row[1:] for row in corpus(read(workbook(**sheets)))]

    assert found("Lamps", "Books") == [(-1, "reviews > Lamps"), (-1, "reviews > Books")]
    assert found("Sheet1", "Sheet2") == found("May", "June") == [(-1, "reviews")] * 2
    assert found("Positive", "Negative") == [(1, "reviews"), (0, "reviews")]


def test_a_hidden_sheet_is_read_only_by_name(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Draft=[HEADER, ["Trying it", 3, "A"]], Data=SHEET)))
    book["Draft"].sheet_state = "hidden"
    book.save(out := io.BytesIO())
    reviews = read(out.getvalue())
    assert (corpus(reviews), list(reviews.report.notes.counts)) == (
        expected(),
        ["sheet 'Draft' is hidden and was not read"],
    )
    assert corpus(read(out.getvalue(), sheet="draft")) == [("Trying it", -1, "A")]
    with pytest.raises(InputError, match="'Draft', 'Data'"):
        read(out.getvalue(), sheet="May")


@pytest.mark.parametrize("write", [lambda rows: table(rows, None), lambda rows: workbook(Data=rows)])
@pytest.mark.parametrize(
    "below",
    [
        [["Response ID", "Start Date", "How many stars?", "Why?"], ['{"ImportId":"x"}'] * 4],
        [["Response ID", "Start Date", "1 to 5, how many stars?", "Why?"]],
        [["", "", "Response", "Open-Ended Response"]],
        [],
    ],
)
def test_a_surveys_further_header_rows_are_not_reviews(read, write, below):
    rows = [[100 + number, "2026-01-02", rating, text] for number, (text, rating, _) in enumerate(ROWS)]
    reviews = read(write([["ID", "Start", "Q1", "Q2"], *below, *rows]), text="Q2", rating="Q1")
    assert [row[:2] for row in corpus(reviews)] == [row[:2] for row in expected()]


def test_a_first_review_with_gaps_is_no_header(read):
    rows = [["Fine", "", "N/A", ""], *([text, rating, "2026-01-02", "3"] for text, rating, _ in ROWS)]
    assert read(table(rows, ["text", "rating", "date", "votes"])).report.kept == 6


def test_several_text_columns_are_joined_as_sentences(read):
    rows = [["Sharp", "Too heavy"], ["", "Rusts"], ["Wow!", "Five Stars"], ["", ""]]
    reviews = read(table(rows, ["pros", "cons"]), text=["pros", "cons"])
    assert [row[0] for row in corpus(reviews)] == ["Rusts", "Sharp. Too heavy", "Wow!"]


@pytest.mark.parametrize("wrong", ["cp1252", "latin-1", "mac_roman"])
def test_garbled_text_is_repaired(read, wrong):
    reviews = read(table().encode().decode(wrong))
    assert stream(reviews) == stream(read(table()))
    assert (corpus(reviews), reviews.report.notes.counts) == (expected(), {"garbled characters repaired": 2})


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("tweet_content airline_sentiment airline_sentiment_confidence", {"text": 0, "label": 1}),
        ("review voted_up weighted_vote_score", {"text": 0, "label": 1}),
        ("owner_response_text guest_feedback visit_rating", {"text": 1, "rating": 2}),
        ("text average_rating product_rating", {"text": 0}),
        ("text food_rating service_rating", {"text": 0}),
        ("text site_category_lv2 site_category_lv1", {"text": 0, "domain": [2, 1]}),
        ("text age_category shop_category", {"text": 0, "domain": [2]}),
        ("text category shop_category", {"text": 0, "domain": [1]}),
        ("date_review guest_comment id", {"text": 1, "date": 0}),
        ("review_text_en rating_out_of_5 created_on", {"text": 0, "rating": 1, "date": 2}),
        ("text secondary_category primary_category", {"text": 0, "domain": [2, 1]}),
        ("_score _source.review_text _source.rating", {"text": 1, "rating": 2}),
        ("text.text originalText.text rating.$numberInt", {"text": 0, "rating": 2}),
    ],
)
def test_columns_are_found_by_their_words(read, header, columns):
    names = header.split()
    wanted = {
        role: names[at] if isinstance(at, int) else [names[each] for each in at]
        for role, at in columns.items()
    }
    assert chosen(read(table([["1", "1", "1"], ["1", "1", "1"]], names))) == wanted


@pytest.mark.parametrize(
    "write", [table, lambda rows, header: lines(dict(zip(header, row, strict=True)) for row in rows)]
)
def test_unused_columns_are_suggested_and_the_suggestions_work(read, write):
    header = ["id", "text", "Q1", "again", "airline", "flown"]
    rows = [
        [
            1614859200 + n,
            f"review {n}",
            1 + n % 5,
            "yes" if n % 2 else "no",
            "AB"[n % 2] + " Air",
            f"May {n + 1}, 2020",
        ]
        for n in range(10)
    ]
    content = write(rows, header)
    suggested = read(content).report.suggestions
    assert suggested == {
        "--rating": ["Q1"],
        "--label": ["again"],
        "--domain": ["airline"],
        "--date": ["flown"],
    }
    assert read(content, label="again").report.labels["positive"] == 5
    report = read(content, rating="Q1", domain="airline", date="flown").report
    assert (report.labels["positive"], len(report.domains), report.dates[1], report.suggestions) == (
        4,
        2,
        "2020-05-10",
        {},
    )


PLACES = [
    {"title": "Empty", "stars": 3.1, "reviews": [], "categoryName": "Nothing"},
    *(
        {
            "title": f"Shop {number}",
            "stars": 3.1,
            "comment": "Open on Sundays",
            "reviews": [{"text": text, "rating": rating, "replies": [{"text": "Thanks"}] * 3}],
            "categoryName": category,
        }
        for number, (text, rating, category) in enumerate(ROWS)
    ),
]


@pytest.mark.parametrize(
    "write", [lines, json.dumps, lambda places: json.dumps({"message": "OK", "data": places})]
)
def test_a_review_takes_its_category_from_its_parent_but_not_its_rating(read, write):
    assert corpus(read(write(PLACES))) == expected()
    assert len(read(write(PLACES), domain="title").paths) == 5


def test_nested_fields_at_any_depth(read, small_blocks):
    entries = [{"content": {"label": t}, "im:rating": {"label": r}, "a": {"b": {"c": c}}} for t, r, c in ROWS]
    feed = {"feed": {"title": {"label": "Reviews"}, "link": [{"href": "x"}] * 9, "entry": entries}}
    assert corpus(read(json.dumps(feed), domain="a.b.c")) == expected()


def test_replies_are_not_reviews(read):
    records = [{"text": text, "comments": [{"text": "Thanks"}] * 3} for text in TEXTS]
    assert sorted(row["text"] for row in listed(read(json.dumps(records)))) == sorted(TEXTS)


def test_every_list_of_a_wrapper_is_read(read):
    halves = {"train": [{"text": text} for text in TEXTS[:3]], "test": [{"text": text} for text in TEXTS[3:]]}
    assert read(json.dumps(halves), domain="key").report.domains == {"test": 2, "train": 3}


def test_a_json_list_of_texts(read):
    assert [row[0] for row in corpus(read(json.dumps(TEXTS)))] == sorted(TEXTS)


def test_a_catalogue_ends_a_path_at_its_selling_points(read, save):
    products = [
        {
            "asin": "a",
            "category": ["Men", "Shirts", "Cotton &amp; linen", "Slim"],
            "feature": ["Cotton & linen"],
        },
        {"asin": "b", "category": ["Men", "Shirts", "Slim"], "feature": []},
    ]
    reviews = read("text,asin\nGood,a\nBad,b\n", catalog=save(lines(products), "meta.json"))
    assert corpus(reviews) == [("Bad", -1, "Men > Shirts > Slim"), ("Good", -1, "Men > Shirts")]


def test_a_catalogues_other_sheets_are_passed_over(read, save):
    sheets = {
        "Stock": [["sku", "count", "bin"], ["a", 3, 1]],
        "Products": [["sku", "category"], ["a", "Lamps"]],
    }
    assert read("text,sku\nGood,a\n", catalog=save(workbook(**sheets), "shop.xlsx")).paths == [("Lamps",)]


def test_a_data_set_saved_by_hugging_face_or_as_feather(read, save):
    about = {"info": {"features": {"label": {"_type": "ClassLabel", "names": ["fresh", "rotten"]}}}}
    rows = pa.table({"text": ["Good", "Bad"], "label": [0, 1]}, metadata={"huggingface": json.dumps(about)})
    with pa.ipc.new_stream(stream := io.BytesIO(), rows.schema) as writer:
        writer.write(rows)
    feather.write_feather(rows, file := io.BytesIO())
    for name in ("dataset_info.json", "state.json"):
        save('{"splits": {}}', f"set/{name}")
    for source in save(stream.getvalue(), "set/data-00000-of-00001.arrow").parent, file.getvalue():
        assert [row[:2] for row in corpus(read(source))] == [("Bad", 0), ("Good", 1)]


def test_a_labels_words_outrank_its_number(read):
    content = "text,label,label_text\nBad,1,negative\nGood,0,positive\n"
    assert [row[:2] for row in corpus(read(content))] == [("Bad", 0), ("Good", 1)]


@pytest.mark.parametrize(
    "records",
    [PLACES, [{"review": {"text": t, "rating": r}, "product": {"category": c}} for t, r, c in ROWS]],
)
def test_parquet_nests_as_json_does(read, records):
    pq.write_table(pa.Table.from_struct_array(pa.array(records)), out := io.BytesIO())
    assert corpus(read(out.getvalue())) == expected()


def test_a_wrapped_value_goes_by_the_name_of_its_wrapper(read):
    entries = [{"said": {"label": t}, "mark": {"label": r}, "shelf": {"name": c}} for t, r, c in ROWS]
    assert corpus(read(json.dumps(entries), text="said", rating="mark", domain="shelf")) == expected()


@pytest.mark.parametrize("options", [{}, {"header": False, "text": "1"}])
def test_prose_with_no_space_after_its_commas_is_no_table(read, save, options):
    texts = ["Broke in a week,sent it back", "Lovely fabric,true to size", "Rude staff,cold food,never again"]
    assert [row[0] for row in corpus(read(save("\n".join([*texts, ""]), "a.txt"), **options))] == texts


def test_a_review_titled_review_is_no_header(read):
    with refused("--no-header"):
        read(table([["2", "Great", TEXTS[0]], ["1", "Review", TEXTS[1]], ["2", "Fine", TEXTS[2]]], None))


def test_files_that_end_in_their_label(read, save):
    save("Good, cheap\nLovely\n", "set/polarity.pos")
    reviews = read(save("Bad, dear\n", "set/polarity.neg").parent)
    assert corpus(reviews) == [("Bad, dear", 0, ""), ("Good, cheap", 1, ""), ("Lovely", 1, "")]


def test_fasttext_labels_may_come_last_and_name_a_category(read):
    content = "Good, cheap __label__books __label__pos\nBad __label__neg __label__dvd\n"
    assert corpus(read(content)) == [("Bad", 0, "dvd"), ("Good, cheap", 1, "books")]


def test_a_folder_of_one_file_goes_with_those_beside_it(read, save):
    files = [
        save(f"Part {n}\nand more", f"set/{name}/{n}.txt") for n, name in enumerate(["toys", "toys", "dvd"])
    ]
    assert read(files[0].parent.parent).report.domains == {"dvd": 1, "toys": 2}


@pytest.mark.parametrize(
    "last",
    [
        ["Grand Total", "5", "3.0"],
        ["", "Total: 5 reviews", ""],
        ["Average", "5 reviews", "3"],
        ["", "Summe", "15"],
    ],
)
def test_a_totals_row_may_be_marked_in_its_first_column(read, last):
    rows = [["Total", "Dear petrol", "2"], ["Shell", "Total rubbish", "1"], ["Esso", "Average", "3"], last]
    report = read(table(rows, ["brand", "text", "rating"])).report
    assert (report.kept, report.skipped.counts) == (3, {"totals row": 1})


@pytest.mark.parametrize(
    "below",
    [[["Why?", "How many stars?"]], [["Why?", "Rate us from 1 to 5"], ["Open-Ended Response", "Response"]]],
)
@pytest.mark.parametrize("scale", [None, "No, never;Hardly;Maybe;Likely;Yes, and very gladly"])
def test_a_question_over_the_only_column_of_ratings_is_a_header(read, below, scale):
    answers = scale.split(";") if scale else "12345"
    rows = [*([text, answers[int(rating) - 1]] for text, rating, _ in ROWS), ["No comment", ""]]
    for further in below, []:
        report = read(table([*further, *rows], ["Q2", "Q1"]), text="Q2", rating="Q1", scale=scale).report
        assert report.labels == {"positive": 2, "negative": 2, "neutral": 1, "unlabeled": 1}


@pytest.mark.parametrize(
    "write",
    [
        " / ".join,
        lambda tags: '{{{},"{}"}}'.format(*tags),
        lambda tags: json.dumps([{"title": tag} for tag in tags]),
    ],
)
def test_ways_to_write_tags(read, write):
    rows = [["Good", write(("Pizza", "Bars"))], ["Bad", write(("Bars", "Pizza"))]]
    with refused("--tags"):
        read(table(rows, ["text", "categories"]))
    assert read(table(rows, ["text", "tags"]), tags=True).report.domains == {"Bars": 2, "Pizza": 2}


def test_categories_that_look_like_several_are_noted(read):
    content = "text,genres\nGood,Action|Indie\nBad,Action|Sport\n"
    (note,) = read(content).report.notes.counts
    assert "--separator" in note and "--tags" in note
    assert read(content, separator="|").paths == [("Action", "Indie"), ("Action", "Sport")]
    assert read(content, tags=True).report.notes.counts == {}


def test_tags_may_share_their_first_name(read):
    with refused("--tags"):
        read('text,category\nGood,"Food, Pizza, Bars"\nBad,"Food, Bars, Pizza"\n')


def test_a_review_a_file_takes_a_label_from_its_own_name(read, save):
    save("Good, cheap", "set/pos_1.txt")
    assert [row[:2] for row in corpus(read(save("Bad", "set/neg_2.txt").parent))] == [
        ("Bad", 0),
        ("Good, cheap", 1),
    ]


def test_one_workbook_may_hold_the_reviews_their_catalogue_and_more(read, save):
    sheets = {
        "Categories": [["id", "category"], [1, "Toys"]],
        "Reviews": [["text", "sku"], ["Good", "a"]],
        "Products": [["sku", "category"], ["a", "Lamps"]],
    }
    path = save(workbook(**sheets), "shop.xlsx")
    assert corpus(read(path, catalog=path)) == [("Good", -1, "Lamps")]


def test_a_products_own_text_does_not_hide_its_reviews(read):
    products = [
        {"text": "A thing", "category": c, "user_reviews": [{"text": t, "rating": r}]} for t, r, c in ROWS
    ]
    assert corpus(read(json.dumps(products))) == expected()


def test_a_review_may_start_with_a_total(read):
    texts = [
        "合計3回使いましたが、すぐ壊れました。",
        "合计300元，质量很差，不推荐",
        "Total 5 stars!",
        "Total 10/10",
    ]
    rows = [[text, 1, "A"] for text in [*texts, "合計：4件", "Total 1,204"]]
    assert [row[0] for row in corpus(read(table(rows)))] == sorted(texts)


@pytest.mark.parametrize(
    ("names", "whole_names"), [(["Küche", "Bad", "Garten"], False), (["3_star", "4_star", "5_star"], True)]
)
def test_a_category_may_look_like_a_label(read, save, names, whole_names):
    files = [save(f"text\nreview {number}\n", f"{name}.csv") for number, name in enumerate(names)]
    assert [row[1:] for row in corpus(read(*files, whole_names=whole_names))] == [
        (-1, name) for name in names
    ]


@pytest.mark.parametrize("whole_names", [False, True])
def test_folders_named_good_and_bad_are_labels(read, save, whole_names):
    files = [save(f"A {name} one\nindeed", f"set/{name}/ann.txt") for name in ("bad", "good")]
    assert [row[1:] for row in corpus(read(*files, whole_names=whole_names))] == [(0, ""), (1, "")]


@pytest.mark.parametrize("zipped", [False, True])
def test_state_json_is_passed_over_only_in_a_hugging_face_data_set(read, save, zipped):
    files = {
        "set/state.json": '{"text": "Good"}',
        "set/hf/state.json": "{}",
        "set/hf/dataset_info.json": "{}",
    }
    saved = [save(content, name) for name, content in files.items()]
    report = read(save(archive(files), "set.zip") if zipped else saved[0].parent).report
    assert (report.rows, report.kept) == (1, 1)


def test_a_catalogue_among_the_files_gives_its_reviews_or_is_reported(read, save):
    products = [["sku", "category", "comment"], ["a", "Lamps", "Sold out"]]
    january = workbook(
        Reviews=[["text", "rating", "sku"], ["Good", 5, "a"]], Products=[row[:2] for row in products]
    )
    february = save("text,sku\nBad,a\n", "feb.csv")
    path = save(january, "jan.xlsx")
    assert [row[0] for row in corpus(read(path, february, catalog=path))] == ["Bad", "Good"]
    for path in save(workbook(Products=products), "meta.xlsx"), save(table(products, None), "meta.csv"):
        report = read(path, february, catalog=path).report
        assert (report.kept, list(report.notes.examples.values())) == (1, [[str(path)]])


@pytest.mark.parametrize("write", [lines, json.dumps, lambda records: json.dumps({"data": records})])
@pytest.mark.parametrize("others", [{}, {"previous_reviews": []}])
def test_a_few_reviews_inside_reviews_do_not_displace_them(read, write, others):
    records = [{"text": f"review {number}", "rating": 5} | others for number in range(50)]
    records[3] |= {"previous_reviews": [{"text": "old", "rating": 1}], "comments": [{"text": "Thanks"}] * 60}
    report = read(write(records)).report
    assert (report.kept, report.labels["positive"]) == (50, 50)
    assert ["'previous_reviews'" in note for note in report.notes.counts] == [True]


def test_the_text_around_lists_of_reviews_is_reported(read):
    assert ["around" in note for note in read(lines(PLACES)).report.notes.counts] == [True]


@pytest.mark.parametrize(
    "write",
    [
        lines,
        json.dumps,
        lambda products: json.dumps({"products": products}),
        lambda products: parquet(pa.Table.from_pylist(products)),
    ],
)
def test_a_products_list_of_texts_is_a_review_each(read, write):
    products = [{"category": name, "reviews": list(name)} for name in ("ab", "", "c")]
    assert corpus(read(write(products))) == [("a", -1, "ab"), ("b", -1, "ab"), ("c", -1, "c")]


def test_rated_reviews_are_read_however_few_products_have_them(read):
    products = [{"text": f"A thing {number}"} for number in range(20)]
    products[3]["user_reviews"] = [{"text": "Good", "rating": 5}]
    assert [row[:2] for row in corpus(read(lines(products)))] == [("Good", 1)]
