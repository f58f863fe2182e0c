"""A column of dates, as people type them. Each is the day as written: times and time zones are passed over."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from dateutil import parser

from advtopics.documents.document import cell_text
from advtopics.errors import InputError, unknown

ORDERS = ("dmy", "mdy", "ymd")
TIME = re.compile(
    r"(?:T|,? +(?:at +)?)\d{1,2}(?::\d\d|h\d\d| ?[ap]m\b)[\d:.]*"  # the clock
    r"(?: ?[ap]\.?m\.?)?(?: ?[a-z]{1,5}\b)?(?: ?[+-]\d\d?:?\d*)?",  # the half of the day, and the zone
    re.I,
)
YEAR_FIRST = re.compile(r"(\d{4})(?:(?:[-/.]|[年년]) ?(\d\d?)(?:(?:[-/.]|[月월]) ?(\d\d?))?)?[.年月日년월일]?")
COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)?")
MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
SHORT_MONTH = re.compile(r"[a-z]{3}-\d\d", re.I)  # as Excel writes a month
QUARTER = re.compile(r"(?:(\d{4})[- ]?q([1-4])|q([1-4])[-/ ]?(\d{4}))", re.I)
THREE_NUMBERS = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d\d|\d{4})\.?")
# Numbers that stand for dates: the range of each kind, its day zero, and how many make a day.
COUNTED = [
    (20_000, 80_000, date(1899, 12, 30), 1),  # Excel
    (1e8, 5e9, date(1970, 1, 1), 86_400),  # Unix
    (1e11, 5e12, date(1970, 1, 1), 86_400_000),
]
FIRST_YEAR = 1000  # an earlier one is a placeholder, as is one far ahead
YEARS_AHEAD = 10
BLANKS = {"", "nan", "nat", "none", "<na>"}


class Dates(NamedTuple):
    days: np.ndarray  # datetime64[D], with NaT where there is none
    unread: list[str]  # the cells that hold something else


def read_dates(cells: Iterable[Any], order: str | None = None) -> Dates:
    """``order`` is needed only if nothing in the column shows whether 03/04/2024 has its day or its month first."""
    if order is not None and order not in ORDERS:
        raise unknown("date order", order, ORDERS)
    texts = [TIME.sub("", unicodedata.normalize("NFKC", cell_text(cell)), 1).strip() for cell in cells]
    distinct = [text for text in dict.fromkeys(texts) if text.lower() not in BLANKS]
    numeric = {text: found for text in distinct if (found := THREE_NUMBERS.fullmatch(text))}
    days = {text: _plain_date(text) for text in distinct if text not in numeric} | _in_one_order(numeric, order)
    latest = date.today().year + YEARS_AHEAD
    known = {text: day.toordinal() for text, day in days.items() if day and FIRST_YEAR <= day.year <= latest}
    unread = [text for text in texts if text in days and text not in known]
    ordinals = np.array([known.get(text, 0) for text in texts], int)
    if np.count_nonzero(ordinals) <= len(unread):
        example = f', such as "{unread[0][:40]}"' if unread else ""
        raise InputError(
            f"The column of dates is empty, or mostly holds other things{example}. Write dates as 2024-12-31."
        )
    found = np.datetime64("0000-12-31") + ordinals.astype("timedelta64[D]")
    return Dates(np.where(ordinals > 0, found, np.datetime64("NaT", "D")), unread)


def _day(year: str | int, month: str | int | None, day: str | int | None) -> date | None:
    with suppress(ValueError):
        return date(int(year), int(month or 1), int(day or 1))
    return None


def _plain_date(text: str) -> date | None:
    """One that can be read in only one way."""
    if found := YEAR_FIRST.fullmatch(text) or COMPACT.fullmatch(text):
        return _day(*found.groups())
    if found := MONTH_AND_YEAR.fullmatch(text):
        return _day(found[2], found[1], 1)
    if found := QUARTER.fullmatch(text):
        return _day(found[1] or found[4], 3 * int(found[2] or found[3]) - 2, 1)
    if found := SHORT_MONTH.fullmatch(text):
        with suppress(ValueError):
            return datetime.strptime(found[0], "%b-%y").date()
    if re.fullmatch(r"\d+(\.\d+)?", text):
        number = float(text)
        return next(
            (zero + timedelta(number // unit) for low, high, zero, unit in COUNTED if low < number < high), None
        )
    if re.search(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text, re.I):
        # A missing year would be taken from the default, which is then seen to be too early.
        with suppress(ValueError, OverflowError):
            return parser.parse(text, default=datetime(4, 1, 1), ignoretz=True).date()
    return None


def _read_as(found: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, found.group(1, 3, 4), strict=True))
    if len(parts["d"]) > 2 or len(parts["y"]) < 2:
        return None
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000 if 2000 + year <= date.today().year + 1 else 1900
    return _day(year, parts["m"], parts["d"])


def _in_one_order(numeric: dict[str, re.Match[str]], order: str | None) -> dict[str, date | None]:
    readings = {name: {text: _read_as(found, name) for text, found in numeric.items()} for name in ORDERS}
    possible = [text for text in numeric if any(reading[text] for reading in readings.values())]
    if order is not None:
        if misfit := next((text for text in possible if not readings[order][text]), None):
            raise InputError(f'The date "{misfit}" is not in the order {order}.')
        return readings[order]
    fitting = [name for name in ORDERS if all(readings[name][text] for text in possible)]
    if len(fitting) > 1 and "ymd" in fitting and any(found[2] != "-" for found in numeric.values()):
        fitting.remove("ymd")  # those who put a short year first write hyphens
    if not fitting:
        day_first, month_first = (next(t for t in possible if not readings[name][t]) for name in ("mdy", "dmy"))
        raise InputError(
            f'The dates are not all in one order: see "{day_first}" and "{month_first}". Write them as 2024-12-31.'
        )
    for text in possible:
        if len(days := {readings[name][text]: name for name in reversed(fitting)}) > 1:
            choices = " or ".join(f"{day:%d %B %Y} ({name})" for day, name in reversed(days.items()))
            raise InputError(f'The date "{text}" could be {choices}. Say which with --date-order, or date_order=.')
    return readings[fitting[0]]
