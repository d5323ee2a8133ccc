import json

import pytest

from connote.errors import InputError, LimitExceeded
from connote_trainer.reading import categories
from tests.reading.conftest import listed, table
from tests.refusals import refused


def placed(cells, header=("category",)):
    rows = [[f"review {n}", *(cell if isinstance(cell, tuple) else [cell])] for n, cell in enumerate(cells)]
    return table(rows, ["text", *header])


@pytest.mark.parametrize(
    ("cell", "paths"),
    [
        ("Audio>TV/Video", [("Audio", "TV/Video")]),
        ("Beer, Wine & Spirits > 白酒", [("Beer, Wine & Spirits", "白酒")]),
        ("Home &amp;amp; Garden &gt; R&D&not", [("Home & Garden", "R&D&not")]),
        (" Cre\u0300me\xa0 pots > ", [("Crème pots",)]),
        ('["Home", "Lamps"]', [("Home", "Lamps")]),
        ("['Home' \"Kids' lamps\"]", [("Home", "Kids' lamps")]),
        ("[['Home', 'Lamps'], ['Home'], ['Gifts']]", [("Gifts",), ("Home", "Lamps")]),
        ('["Home > Lamps", "Gifts > Small"]', [("Gifts", "Small"), ("Home", "Lamps")]),
        ("[Archive]", [("[Archive]",)]),
        ("[]", [()]),
        ("NaN", [()]),
    ],
)
def test_what_a_category_cell_means(read, cell, paths):
    assert read(placed([cell])).paths == paths


def test_separator_and_depth(read):
    assert read(placed(["a|b/c|d"]), separator="|", depth=2).paths == [("a", "b/c")]


@pytest.mark.parametrize(
    "header",
    [("Cat1", "Cat2"), ("level_1", "level_2"), ("Category", "Sub-category"), ("Department", "Class")],
)
def test_usual_level_columns_need_no_option(read, header):
    reviews = read(placed([("Parts", "Bikes"), ("Parts", "Phones"), ("", "Phones")], header[::-1]))
    assert reviews.paths == [("Bikes", "Parts"), ("Phones",), ("Phones", "Parts")]


def test_letter_case_does_not_split_a_category(read):
    reviews = read(placed(["books > Crime", "Books > crime", "Books > Crime", "BOOKS > Poetry", ""]))
    assert reviews.report.domains == {"(all)": 1, "Books > Crime": 3, "Books > Poetry": 1}
    assert reviews.path_counts == [1, 3, 1]


def test_wide_letters_and_a_full_stop_do_not_split_a_category(read):
    reviews = read(placed(["Books", "Books", "Books.", "Ｂｏｏｋｓ", "C", "C++", ".NET", "NET"]))
    assert reviews.report.domains == {".NET": 1, "Books": 4, "C": 1, "C++": 1, "NET": 1}


@pytest.mark.parametrize(
    ("names", "paths"),
    [
        (["books.csv", "dvd.tsv.gz"], [("books",), ("dvd",)]),
        (["home/lamps.csv", "media/books.csv"], [("home", "lamps"), ("media", "books")]),
        (["books/reviews.csv", "dvd/reviews.csv"], [("books",), ("dvd",)]),
        (["books/positive.csv", "books/negative.csv", "dvd/train.csv"], [("books",), ("dvd",)]),
        (["kind=books/part-0.csv", "kind=dvd/part-1.csv"], [("books",), ("dvd",)]),
    ],
)
def test_without_a_category_column_each_file_is_a_domain(read, save, names, paths):
    assert read(*(save(f"text\nabout {name}\n", name) for name in names)).paths == paths


def test_limits_on_the_tree(read, monkeypatch):
    with pytest.raises(LimitExceeded, match=r"row 3.*33 levels"):
        read(placed(["a", ">".join("a" * 33)]))
    with pytest.raises(LimitExceeded, match="300 characters"):
        read(placed(["a" * 301]))
    monkeypatch.setattr(categories, "MAX_DOMAINS", 50)
    assert len(read(placed(map(str, range(50)))).paths) == 50
    with pytest.raises(LimitExceeded, match="more categories"):
        read(placed(map(str, range(51))))


def reviews_of(keys, column="asin"):
    return table([[f"review {n}", key] for n, key in enumerate(keys)], ["text", column])


def test_a_catalogue_joins_on_text_and_shows_its_match_rate(read, save):
    catalog = save("asin,category\n0123,Knives\n123,Lamps\n123,Lamps\nunsold,Boats\n,Nothing\n", "meta.csv")
    report = read(reviews_of(["0123", " 123", "123.0", "B9", ""]), catalog=catalog).report
    assert report.domains == {"(all)": 2, "Knives": 1, "Lamps": 2}
    assert report.as_dict()["catalog"]["match_rate"] == 0.6


def test_a_product_in_two_categories_counts_in_both_under_one_fingerprint(read, save):
    products = [
        {"asin": "a", "categories": [["Home", "Lamps"], ["Gifts"]]},
        {"asin": "a", "categories": [["New"]]},
    ]
    reviews = read(reviews_of("a"), catalog=save("\n".join(map(repr, products)), "meta.json"))
    assert (reviews.report.kept, reviews.path_counts) == (1, [1, 1, 1])
    assert len({row["fingerprint"] for row in listed(reviews)}) == 1


def test_amazon_catalogues_in_the_folder_of_their_reviews(read, save):
    products = [
        {"parent_asin": "p", "main_category": "Books", "categories": []},
        {"parent_asin": "q", "main_category": "All", "categories": ["Home", "Lamps", "It shines. " * 20]},
    ]
    catalog = save("\n".join(map(json.dumps, products)), "meta.jsonl")
    save("text,asin,parent_asin\none,x,p\ntwo,p,q\n")
    assert read(catalog.parent, catalog=catalog).paths == [("Books",), ("Home", "Lamps")]


def test_keys_and_levels_can_be_named(read, save):
    catalog = save("code;Floor;Shelf\n7;Home;Lamps\n", "meta.csv")
    levels = {"catalog": catalog, "domain": ("Floor", "Shelf")}
    with refused(r"'item'.*'code'.*--key"):
        read(reviews_of("7", "item"), **levels)
    assert read(reviews_of("7", "item"), key="item=code", **levels).paths == [("Home", "Lamps")]
    with refused("--domain"):
        read(reviews_of("7", "item"), key="item=code", catalog=catalog)


def test_a_catalogue_that_matches_nothing_is_refused(read, save):
    with pytest.raises(InputError, match=r"'123'.*'0123'"):
        read(reviews_of(["123"]), catalog=save("asin,category\n0123,Knives\n", "meta.csv"))
