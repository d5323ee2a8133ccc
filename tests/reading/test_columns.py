import pytest

from connote.errors import InputError, LimitExceeded
from connote_trainer.reading import ReadOptions
from connote_trainer.reading.options import MAX_REVIEW_BYTES
from connote_trainer.reading.scales import parse_scales
from tests.reading.conftest import ROWS, corpus, listed, table
from tests.refusals import refused


def rated(values, column="rating"):
    return table([[f"review {number:03}", value] for number, value in enumerate(values)], ["text", column])


def labels(reviews):
    return [label for _, label, _ in corpus(reviews)]


@pytest.mark.parametrize(
    ("header", "candidates"),
    [
        (["review", "comment", "rating"], ["review", "comment"]),
        (["text", "text", "rating"], ["text", "text [2]"]),
        (["text", "stars", "score"], ["stars", "score"]),
        (["text", "domain", "category"], ["domain", "category"]),
        (["text", "cat1", "category"], ["cat1", "category"]),
        (["words", "rating", "category"], ["words", "rating", "category"]),
    ],
)
def test_an_unclear_column_lists_the_candidates(read, header, candidates):
    with pytest.raises(InputError) as refusal:
        read(table(header=header))
    assert refusal.value.candidates == candidates
    assert all(repr(name) in refusal.value.message for name in candidates)


def test_named_columns_are_found_in_any_spelling_and_under_a_title(read):
    content = "Text\n" + table(header=["What They Said", "score", "Shelf"])
    report = read(content, text="what_they_said", domain=("shelf",)).report
    assert report.files[0].columns == {"text": "What They Said", "rating": "score", "domain": ["Shelf"]}
    with refused(r"--rating 'stars' is not one of.*'score'"):
        read(content, text="what they said", rating="stars")


@pytest.mark.parametrize(
    "cell",
    [
        "4",
        "4,0",
        " 4.0 ",
        "4.0 out of 5 stars",
        "4/5",
        "4 Sterne",
        "Four stars",
        "★★★★☆",
        "４",
        "4e0",
        "5つ星のうち4.0",
        "4,0 van 5 sterren",
        "별 5개 중 4.0",
        "5 yıldız üzerinden 4,0",
        "4.0 颗星，最多 5 颗星",
        "4 - Good",
        "Rated 4 out of 5 stars",
        "4-star",
        "Bewertet mit 4 von 5 Sternen",
        "星4つ",
        "4.0 star rating",
    ],
)
def test_ways_to_write_four_stars(read, cell):
    reviews = read(rated([cell]))
    assert (listed(reviews)[0]["rating"], labels(reviews), reviews.scale) == (4, [1], (1, 5))


@pytest.mark.parametrize(
    ("scale", "values", "wanted"),
    [
        (None, [1, 2.5, 3, 3.5, 5], [0, 0, -1, 1, 1]),
        ((1, 10), [4, 5, 6, "7/10"], [0, -1, -1, 1]),
        ((0, 100), [0, 50, 90], [0, -1, 1]),
        ((-2, 2), [-1, 0, 1], [0, -1, 1]),
    ],
)
def test_the_middle_of_a_scale_is_neutral(read, scale, values, wanted):
    assert labels(read(rated(values), scale=scale)) == wanted


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ([3, 8], "--scale 1-10"),
        (["4 out of 10"], "--scale 1-10"),
        ([0, 1], "--scale 0-1"),
        ([0, 5], "--unrated 0"),
    ],
)
def test_a_rating_off_the_scale_stops_the_run(read, values, advice):
    with refused(rf"row \d.*does not fit the scale 1-5.*{advice}"):
        read(rated(values))


def test_unrated_reviews_are_kept_without_a_label(read):
    report = read(rated([5, 4, 1, "", "N/A", "0.0", "#DIV/0!"]), unrated="0").report
    assert report.labels == {"positive": 2, "negative": 1, "neutral": 0, "unlabeled": 4}
    assert report.ratings == {"1": 1, "4": 1, "5": 1}
    assert report.notes.counts == {"unreadable rating, so kept as unlabeled": 1}


@pytest.mark.parametrize(
    ("values", "wanted", "scale"),
    [
        (["Positive", "NEG", "neutral", "very negative"], [1, 0, -1, 0], None),
        ([1, 0], [1, 0], None),
        ([True, False], [1, 0], None),
        ([1, 0, -1], [1, -1, 0], None),
        ([1, 3, 5], [0, -1, 1], (1, 5)),
    ],
)
def test_labels(read, values, wanted, scale):
    reviews = read(rated(values, "sentiment"))
    assert (labels(reviews), reviews.scale) == (wanted, scale)


@pytest.mark.parametrize("values", [[1, 2], [0, 1, 2], [0, 4], [1, 9]])
def test_numbered_labels_need_their_scale(read, values):
    with refused(f"--scale {values[0]}-{values[-1]}"):
        read(rated(values, "label"))
    found = labels(read(rated(values, "label"), scale=(values[0], values[-1])))
    assert (found[0], found[-1]) == (0, 1)


def test_files_that_disagree_on_zero_are_refused(read, save):
    with pytest.raises(InputError, match="another scale"):
        read(save(rated([0, 1], "label"), "a.csv"), save(rated([-1, 0, 1], "label"), "b.csv"))


def test_a_label_column_of_something_else_is_refused(read):
    content = rated(["spam", "ham"], "label")
    with refused(r"'spam'.*--no-labels"):
        read(content)
    assert read(content, labels=False).report.labels["unlabeled"] == 2


def test_star_headlines_do_not_leak_the_label(read):
    texts = ["Five Stars. Works well", "One Star Broke at once", "4.0 out of 5 stars Nice", "five stars"]
    rows = [[text, "Five Stars", 5] for text in [*texts, "I give it five stars", "Five stars for effort"]]
    reviews = read(table(rows, ["text", "summary", "rating"]))
    kept = ["Broke at once", "Five stars for effort", "I give it five stars", "Nice", "Works well"]
    assert [text for text, _, _ in corpus(reviews)] == kept
    assert reviews.report.skipped.counts == {"only a star headline": 1}


def test_text_is_handed_over_unchanged(read):
    text = "  It’s <b>GOOD</b> &amp; cheap<br />\r\nreally "
    assert listed(read(table([[text, 5, "A"]])))[0]["text"] == text


def test_the_length_of_a_review_is_limited(read):
    assert read(table([["x" * MAX_REVIEW_BYTES, 5, "A"]])).report.kept == 1
    with pytest.raises(LimitExceeded, match=r"row 7.*1,000,000"):
        read(table([*ROWS, ["line\n" * MAX_REVIEW_BYTES, 5, "A"]]))


def test_options_are_checked():
    scales = [parse_scales(text)[""][:2] for text in ("1-10", "0.5 - 5", "-2..2", ["Poor", "Fair", "Good"])]
    assert scales == [(1, 10), (0.5, 5), (-2, 2), (1, 3)]
    with refused("--scale"):
        parse_scales("ten")
    for bad in ({"scale": (5, 1)}, {"key": "asin"}, {"encoding": "zip"}, {"rating": "a", "label": "b"}):
        with refused(f"--{next(iter(bad))}"):
            ReadOptions(**bad)


def test_a_scale_of_words_beside_a_files_own():
    scales = parse_scales(["Awful;Poor;Fair;Good;Great", "old.csv=1-5"])
    assert (len(scales[""].words), scales["old.csv"]) == (5, (1, 5, ()))
    for wrong in (["ten", "old.csv=1-5"], ["Poor;Good", "Bad;Fine"]):
        with refused("--scale"):
            parse_scales(wrong)


@pytest.mark.parametrize("scale", [None, "1-5"])
@pytest.mark.parametrize("stray", ["1/1", "0/0", "3/2021", "2021/3/4"])
def test_a_stray_fraction_is_no_rating(read, scale, stray):
    report = read(rated(["5/5", "4/5", stray]), scale=scale).report
    assert (report.labels["unlabeled"], list(report.notes.counts.values())) == (1, [1])


def test_a_fraction_is_read_as_written(read):
    assert labels(read(rated(["4/4", "2/10", "5/5", "3/21"]), scale="1-5")) == [1, 0, 1, -1]
    assert labels(read(rated(["0/1", "1/1"]), scale="0-1")) == [0, 1]
    with refused("'10/5'.*does not fit"):
        read(rated(["10/5"]), scale="1-5")


@pytest.mark.parametrize("minus", "-−–－")
def test_a_captioned_rating_keeps_its_sign(read, minus):
    cells = [f"{minus}1 (bad)", f"Bad ({minus}1)", "+1 (good)", "Good – 1"]
    assert labels(read(rated(cells), scale="-1..1")) == [0, 0, 1, 1]


def test_a_name_may_start_with_an_underscore(read, save):
    catalog = save('{"_id": "a", "category": "Lamps"}\n{"_id": "b", "category": "Toys"}', "meta.json")
    reviews = read("text,product_id,_user_id,_score\nGood,a,ann,0.3\n", catalog=catalog)
    columns = reviews.report.files[0].columns
    assert (reviews.paths, columns["user"], "rating" in columns) == ([("Lamps",)], "_user_id", False)


@pytest.mark.parametrize(
    ("other", "label"), [("sentiment", "sentiment"), ("label", "label_name"), ("id", "label_name")]
)
def test_a_labels_name_outranks_only_its_own_number(read, other, label):
    assert read(f"text,{other},label_name\nGood,1,yes\n").report.files[0].columns["label"] == label


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("comment.name comment.body", {"text": "comment.body"}),
        ("comment_name comment_body", {"text": "comment_body"}),
        ("review.name review.reviewBody", {"text": "review.reviewBody"}),
        ("review.text review.label", {"text": "review.text", "label": "review.label"}),
        ("review.label review.body", {"text": "review.body", "label": "review.label"}),
        ("content.label content.text", {"text": "content.text"}),
        ("text rating.text rating.value", {"text": "text", "rating": "rating.value"}),
        ("text rating.value rating.score", {"text": "text", "rating": "rating.value"}),
        ("text category.label category.name", {"text": "text", "domain": ["category.name"]}),
        ("text category.value category.name", {"text": "text", "domain": ["category.name"]}),
    ],
)
def test_the_field_that_fits_best_stands_for_its_object(read, header, columns):
    names = header.split()
    assert read(table([["1"] * len(names)], names)).report.files[0].columns == columns


@pytest.mark.parametrize("options", [{}, {"text": "comment"}])
@pytest.mark.parametrize("header", [["comment.name", "comment.said"], ["comment.label", "comment.message"]])
def test_a_name_or_label_is_not_taken_for_the_text_beside_it(read, header, options):
    content = table([["1", "Good"]], header)
    with refused("--text"):
        read(content, **options)
    assert [corpus(read(content, text=name))[0][0] for name in header] == ["1", "Good"]
