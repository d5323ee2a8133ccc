from connote_trainer.reading import ReadOptions, read_verbatim
from tests.reading.conftest import ROWS, table
from tests.reading.test_formats import lines, parquet


def verbatim(path, field, **options):
    return [value for part in read_verbatim(path, ReadOptions(**options)) for value in getattr(part, field)]


def test_every_row_comes_back_in_order_with_all_its_columns(save, small_blocks):
    header = ["id", "text", "rating", "category"]
    rows = [[f"{n:04}", ROWS[0][0] if n % 2 else "", "99", "A > B" if n % 3 else ""] for n in range(100)]
    path = save("Title\n" + table(rows, header))
    assert verbatim(path, "rows") == [dict(zip(header, row, strict=True)) for row in rows]
    assert verbatim(path, "texts") == [row[1] for row in rows]
    assert verbatim(path, "paths") == [("A", "B") if row[3] else () for row in rows]
    assert verbatim(path, "numbers") == list(range(3, 103))


def test_stored_types_are_kept_and_the_name_of_the_file_is_no_category(save):
    record = {"id": 7, "text": "Fine", "tags": ["a", "b"]}
    for content in (lines([record]), parquet({name: [value] for name, value in record.items()})):
        path = save(content)
        assert (verbatim(path, "rows"), verbatim(path, "paths")) == ([record], [()])


def test_a_damaged_row_keeps_its_place_and_its_line(save):
    path = save("text,category\nGood,A\none,two,three\nBad,B\n")
    assert verbatim(path, "texts") == ["Good", "", "Bad"]
    assert verbatim(path, "damaged") == [False, True, False]
    assert verbatim(path, "rows")[1] == {"text": "one,two,three", "category": ""}


def test_categories_from_a_catalogue(save):
    catalog = save("asin,category\na,Home > Lamps\n", "meta.csv")
    assert verbatim(save("text,asin\nGood,a\nBad,b\n"), "paths", catalog=catalog) == [("Home", "Lamps"), ()]


def test_the_text_is_as_it_was_written_and_what_is_no_review_has_none(save):
    path = save("text,rating\nFive Stars,5\nIt doesnâ€™t work,1\ntext,rating\nTotal,6\n")
    assert verbatim(path, "texts") == ["Five Stars", "It doesnâ€™t work", "", ""]


def test_a_wrapper_adds_only_the_fields_that_are_read(save):
    path = save('{"page": 1, "data": {"count": 1, "reviews": [{"text": "Good"}], "category": "Lamps"}}')
    assert verbatim(path, "rows") == [{"text": "Good", "parent.category": "Lamps"}]
    assert verbatim(path, "paths") == [("Lamps",)]
