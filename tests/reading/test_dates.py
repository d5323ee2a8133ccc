import datetime as dt

import pyarrow as pa
import pytest

from connote_trainer.reading.options import NO_DATE
from tests.reading.conftest import listed, table
from tests.reading.test_formats import parquet, workbook


def dated(cells, column="date"):
    return table([[f"review {number:03}", cell] for number, cell in enumerate(cells)], ["text", column])


def dates(reviews):
    days = [row["date"] for row in sorted(listed(reviews), key=lambda row: row["text"])]
    return [None if day == NO_DATE else str(dt.date(1970, 1, 1) + dt.timedelta(day)) for day in days]


def test_ways_to_write_the_fourth_of_march(read):
    cells = [
        *(
            "2021-03-04",
            " 2021/3/4",
            "2021.03.04",
            "20210304",
            "20210304235959",
            "2021年3月4日",
            "04.03.2021",
        ),
        *("2021-03-04T23:59:59.123-08:00", "2021-03-04 00:00:00 UTC", "4.3.21 09:30", "2021-Mar-04"),
        "2021/03/04 10:00:00 AM GMT+1",
        *("1614859200", "1614859200.0", "1614859200123", "1.6148592E+12", "1614859200123456789", "44259.5"),
        *(
            "March 4, 2021",
            "4th Mar 2021",
            "04-Mar-21",
            "Mar 4, 2021 3:05 PM",
            "Thu, 04 Mar 2021 10:00:00 GMT",
        ),
        *("Thu Mar 04 11:35:52 +0000 2021", "Reviewed in the United States on March 4, 2021"),
        *(
            "Rezension aus Deutschland vom 4. März 2021",
            "4 de marzo de 2021",
            "jeudi 4 mars 2021",
            "4 марта 2021 г.",
        ),
    ]
    reviews = read(dated(cells))
    assert dict(zip(cells, dates(reviews), strict=True)) == dict.fromkeys(cells, "2021-03-04")
    assert (reviews.report.dates, reviews.report.notes.counts) == (["2021-03-04"] * 2, {})


def test_a_month_is_dated_by_its_first_day(read):
    assert dates(read(dated(["2021-03", "March 2021", "3/2021", "202103"]))) == ["2021-03-01"] * 4


def test_stored_dates(read):
    moment = dt.datetime(2021, 3, 4, 12)
    columns = [[moment], [moment.date()], pa.array([moment], pa.timestamp("ns", "UTC")), [1614859200123]]
    files = [parquet({"text": ["Fine"], "date": column}) for column in columns]
    for content in (*files, workbook(Data=[["text", "date"], ["Fine", moment]])):
        assert dates(read(content)) == ["2021-03-04"]


def test_each_file_shows_its_own_order_however_late(read, save, small_blocks):
    british = save(dated(["04/03/2021"] * 200 + ["25/03/2021"]), "uk.csv")
    american = save(dated(["3/4/21"] * 200 + ["03 25, 2021"]).replace("review", "other"), "us.csv")
    for order in (None, "dmy"):
        assert dates(read(british, american, date_order=order)) == (["2021-03-04"] * 200 + ["2021-03-25"]) * 2


@pytest.mark.parametrize("others", [[], ["13/01/2021", "01/13/2021"]])
def test_an_order_that_nothing_shows_is_reported_with_the_option_that_settles_it(read, others):
    content = dated(["04/03/2021", "05/05/2021", *others])
    reviews = read(content)
    assert dates(reviews) == [None, "2021-05-05", *["2021-01-13"] * len(others)]
    ((note, count),) = reviews.report.notes.counts.items()
    assert ("--date-order" in note, count) == (True, 1)
    assert dates(read(content, date_order="dmy"))[0] == "2021-03-04"
    assert dates(read(content, date_order="mdy"))[0] == "2021-04-03"


def test_an_unreadable_date_loses_no_review(read):
    unreadable = ["2 months ago", "2021-02-30", "0", "2021", "1970-01-01", "March 4", "10:30", "9" * 400, "٣"]
    reviews = read(dated([*unreadable, "", "N/A"]))
    assert dates(reviews) == [None] * 11
    ((note, count),) = reviews.report.notes.counts.items()
    assert ("--date" in note, count) == (True, len(unreadable))


def test_the_date_of_the_review_is_preferred_to_others(read):
    header = ["text", "reply_date", "updated_at", "submission_date", "bought"]
    content = table([["Fine", "2024-01-01", "2023-01-01", "2022-01-01", "2021-01-01"]], header)
    assert dates(read(content)) == ["2022-01-01"]
    assert dates(read(content, date="bought")) == ["2021-01-01"]
