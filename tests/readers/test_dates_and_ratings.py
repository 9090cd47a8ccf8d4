import csv
import io
from datetime import datetime

import pytest

from absa_core import InputError, read_reviews


@pytest.fixture
def column(saved):
    def read(name, values, **options):
        stream = io.StringIO()
        csv.writer(stream).writerows([["text", name], *(["Good", value] for value in values)])
        table = read_reviews(saved(stream.getvalue()), **options)
        assert table[f"{name}_raw"].to_pylist() == [value or None for value in values]
        return table.to_pydict()

    return read


DATES = {
    "30-Jul-18": ("2018-07-30", "day"),
    "Sept 2023 •": ("2023-09-01", "month"),
    "2018-1": ("2018-01-01", "month"),
    "3/2018": ("2018-03-01", "month"),
    "Jul-18": ("2018-07-01", "month"),
    "2018": ("2018-01-01", "year"),
    "45366": ("2024-03-15", "day"),
    "45366.75": ("2024-03-15 18:00", "day"),
    "20240315": ("2024-03-15", "day"),
    "1710460800": ("2024-03-15", "day"),
    "1710460800000": ("2024-03-15", "day"),
    "2024/3/15": ("2024-03-15", "day"),
    "15.03.2024": ("2024-03-15", "day"),
    "２０２４-０３-１５": ("2024-03-15", "day"),
    "2024-03-15T10:20:30.250Z": ("2024-03-15 10:20:30.250", "day"),
    "2024-03-31T23:30:00-05:00": ("2024-04-01 04:30", "day"),
    "2024-03-15 10:00:00 +0530": ("2024-03-15 04:30", "day"),
    "2024/03/15 12:05:00 AM GMT+1": ("2024-03-14 23:05", "day"),
    "March 15th, 2024 at 2:30\u202fpm PST": ("2024-03-15 22:30", "day"),
    "Fri Mar 15 10:00:00 +0000 2024": ("2024-03-15 10:00", "day"),
    "Fri Mar 15 10:00:00 CEST 2024": ("2024-03-15 08:00", "day"),
    "Room 12 in May 2023": ("2023-05-01", "month"),
    "1º de mayo del 2024": ("2024-05-01", "day"),
    "10:30 Mar 15, 2024": ("2024-03-15 10:30", "day"),
    "Friday, 15 March 2024": ("2024-03-15", "day"),
    "Reviewed in Denmark on July 4, 2020": ("2020-07-04", "day"),
    "14 décembre 2024": ("2024-12-14", "day"),
    "le 1er aout 2024 à 10:30": ("2024-08-01 10:30", "day"),
    "mar. 5 févr. 2024": ("2024-02-05", "day"),
    "14-déc.-24": ("2024-12-14", "day"),
    "Revisado en España el 5 de marzo de 2024": ("2024-03-05", "day"),
    "3 de oct. de 2024": ("2024-10-03", "day"),
    "enero de 2024": ("2024-01-01", "month"),
    "Montag, 4. März 2024, 10:30 MEZ": ("2024-03-04 09:30", "day"),
    "Okt. 2023": ("2023-10-01", "month"),
    "7 giugno 2024": ("2024-06-07", "day"),
    "7 de setembro de 2024": ("2024-09-07", "day"),
    "7 mrt 2024": ("2024-03-07", "day"),
    "7 listopada 2024": ("2024-11-07", "day"),
    "5 марта 2024 г.": ("2024-03-05", "day"),
    "5 Şubat 2024": ("2024-02-05", "day"),
    "2024년 3월 5일": ("2024-03-05", "day"),
    "2024-03-15 10:00 IST": ("2024-03-15 10:00", "day"),
}


def test_dates_as_they_are_written(column):
    expected = [(datetime.fromisoformat(day), precision) for day, precision in DATES.values()]
    together = column("date", list(DATES))
    assert list(zip(together["date"], together["date_precision"], strict=True)) == expected
    assert [column("date", [typed])["date"][0] for typed in DATES] == together["date"]


def test_an_unreadable_date_never_costs_the_review(column):
    unreadable = ["missing", "2024-02-30", "Jul 18", "5", "0001-01-01", "4 out of 10"]
    with pytest.warns(match="6 of 8 rows have dates such as 'missing', which could not be read"):
        table = column("date", ["2024-03-15 77:99", "", *unreadable])
    assert table["date"] == [datetime(2024, 3, 15)] + [None] * 7
    assert table["text"] == ["Good"] * 8


@pytest.mark.parametrize(("last", "month"), [("25/12/2024", 2), ("12/25/24 10:00", 1)])
def test_one_date_settles_the_order_for_the_whole_column(column, last, month):
    assert column("date", ["01/02/2024"] * 5000 + [last])["date"][0].month == month


@pytest.mark.parametrize("values", [["01/02/2024", "03/04/2024"], ["25/12/2024", "12/25/2024"]])
def test_an_unsettled_order_leaves_dates_empty_and_names_the_flag(column, values):
    with pytest.warns(match="2 of 3 rows .*--date-order"):
        assert column("date", [*values, "2024-05-06"])["date"] == [None, None, datetime(2024, 5, 6)]


def test_the_flag_settles_the_order(column):
    read = [
        column("date", ["01/02/03"], date_order=order)["date"] for order in ("dmy", "mdy", "ymd")
    ]
    assert read == [[datetime(2003, 2, 1)], [datetime(2003, 1, 2)], [datetime(2001, 2, 3)]]


def test_relative_dates_need_the_day_of_the_export(column):
    values = ["3 months ago", "a year ago", "Edited 2 weeks ago", "yesterday", "5 hours ago"]
    with pytest.warns(match="dates such as '3 months ago'.*--as-of"):
        assert column("date", values)["date"] == [None] * 5
    table = column("date", values, as_of="2024-02-20")
    days = ["2023-11-01", "2023-01-01", "2024-02-06", "2024-02-19", "2024-02-20"]
    assert table["date"] == list(map(datetime.fromisoformat, days))
    assert table["date_precision"] == ["month", "year", "day", "day", "day"]
    with pytest.raises(InputError, match="--as-of like"):
        column("date", values, as_of="last week")


def test_relative_dates_in_short_forms_and_other_languages(column):
    days = {
        "2d ago": "2024-02-18",
        "3mo ago": "2023-11-01",
        "1 yr ago": "2023-01-01",
        "2 yrs ago": "2022-01-01",
        "2 wks ago": "2024-02-06",
        "1 week ago 2024": "2024-02-13",
        "an hour ago": "2024-02-20",
        "30 hrs ago": "2024-02-19",
        "one month ago on Google": "2024-01-01",
        "last week": "2024-02-13",
        "just now": "2024-02-20",
        "Yesterday at 10:30": "2024-02-19 10:30",
        "hace 2 meses": "2023-12-01",
        "il y a 3 jours": "2024-02-17",
        "vor einem Jahr": "2023-01-01",
        "ieri": "2024-02-19",
    }
    read = column("date", list(days), as_of="2024-02-20")["date"]
    assert read == list(map(datetime.fromisoformat, days.values()))


RATINGS = {
    "4.0 out of 5 stars": 4,
    "4,5": 4.5,
    "4,0 von 5 Sternen": 4,
    "3/5": 3,
    "Rated 2 stars": 2,
    "1-star": 1,
    "★★★★☆": 4,
    "⭐️⭐️": 2,
    "3½": 3.5,
    "FIVE": 5,
    "４": 4,
    "4.5E+00": 4.5,
    "5 - Excellent": 5,
    "0": 0,
    "-1": -1,
}


def test_ratings_as_they_are_written(column):
    assert column("rating", list(RATINGS))["rating"] == list(RATINGS.values())


def test_ratings_keep_their_scale_and_odd_ones_are_converted_to_it(column):
    assert column("rating", ["80%", "100 %", "3/5"])["rating"] == [80, 100, 60]
    assert column("rating", ["4/5", "5/5", "60%", "2"])["rating"] == [4, 5, 3, 2]


def test_a_row_of_totals_is_no_rating(saved):
    with pytest.warns(match="taken for totals"):
        table = read_reviews(saved("branch,text,rating\nLeeds,Good,4\nYork,,5\nTotal,,9\n"))
    assert table["rating"].to_pylist() == [4, 5, None]


def test_an_unreadable_rating_never_costs_the_review(column):
    unreadable = ["n/a", "NaN", "inf", "1e999", "4-5", "7/5", "3/0", "#DIV/0!"]
    with pytest.warns(match="8 of 10 rows have ratings such as 'n/a'"):
        assert column("rating", ["4", "", *unreadable])["rating"] == [4] + [None] * 9
