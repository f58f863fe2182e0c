"""Dates as people type them."""

from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advtopics import InputError
from advtopics.documents.dates import read_dates

CELLS = [
    "2024-03-04",
    "2024/3/4",
    "2024.03.04",
    "20240304",
    " 2024-03-04 ",
    "2024年3月4日",
    "2024. 3. 4.",
    "２０２４-03-04",
]
CELLS += ["2024-03-04T23:30:00-08:00", "2024-03-04T00:10:00.123Z", "2024-03-04 09:15", "2024-03-04 1:05:59 PM EST"]
CELLS += ["4 March 2024", "March 4, 2024", "Mar 4th 2024", "04-Mar-24", "Monday, 4 March 2024 at 5pm", "4 MAR 2024"]
CELLS += ["Mon, 04 Mar 2024 10:00:00 +0100", "Mon Mar 04 10:00:00 +0000 2024", 45355, "45355.75", 1709550000]
CELLS += [1709550000000, date(2024, 3, 4), datetime(2024, 3, 4, 23, tzinfo=UTC), pd.Timestamp("2024-03-04 05:00")]
CELLS += [np.datetime64("2024-03-04T05:00")]
FORMATS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y %H:%M", "%d-%m-%Y", "%Y-%m-%d", "%b %d, %Y", "%d %B %Y"]


def days(cells, order=None):
    return read_dates(cells, order).days.astype(str).tolist()


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_one_day_in_many_hands(cell):
    assert days([cell]) == ["2024-03-04"]


def test_a_month_a_quarter_or_a_year_is_its_first_day():
    cells = ["2024-04", "04/2024", "April 2024", "Apr-24", "2024 Q2", "Q2 2024", "202404"]
    assert days([*cells, 2024, 2024.0]) == ["2024-04-01"] * 7 + ["2024-01-01"] * 2


@given(st.lists(st.dates(date(1975, 1, 1), date(2025, 12, 31)), min_size=1, max_size=6), st.sampled_from(FORMATS))
def test_a_column_is_read_rightly_or_called_ambiguous(dates, style):
    try:
        assert days([day.strftime(style) for day in dates]) == list(map(str, dates))
    except InputError as error:
        assert "could be" in str(error) and max(day.day for day in dates) <= 12


def test_an_ambiguous_date_is_named_and_can_be_settled():
    with pytest.raises(InputError, match=r'"03/04/2024" could be 03 April 2024 \(dmy\) or 04 March 2024 \(mdy\)'):
        days(["01/01/2024", "03/04/2024"])
    assert days(["03/04/2024"], "mdy") == ["2024-03-04"] == days(["03/04/2024", "03/13/2024"])[:1]
    with pytest.raises(InputError, match="could be"):
        days(["24-03-14"])
    with pytest.raises(InputError, match='not all in one order: see "13/03/2024" and "03/14/2024"'):
        days(["13/03/2024", "03/14/2024"])
    with pytest.raises(InputError, match='"03/14/2024" is not in the order dmy'):
        days(["03/04/2024", "03/05/2024", "03/14/2024"], "dmy")


def test_what_is_no_date_is_counted_and_never_guessed():
    odd = ["soon", "4 March", "Mar 24", "31/02/2024", "9999-12-31", "0001-01-01", "17", "market"]
    found = read_dates([*odd, "", None, float("nan"), *["2024-03-04"] * 9])
    assert found.unread == odd and np.isnat(found.days).sum() == len(odd) + 3
    with pytest.raises(InputError, match='such as "north"'):
        read_dates(["north", "south", "2024-03-04"])
