"""Writing CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def _inert(value: Any) -> Any:
    """A spreadsheet would run a text cell that starts like a formula; a leading apostrophe stops it."""
    if isinstance(value, str) and re.match(r"\s*[=+@-]|[\t\r]", value) and not re.fullmatch(r"[+-]?[\d.]+", value):
        return "'" + value
    return value


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return buffer.getvalue()


def write_csv(frame: Any, path: Path) -> None:
    """A data frame as CSV for people. The byte-order mark tells Excel that it is UTF-8."""
    texts = {name: frame[name].map(_inert) for name in frame.select_dtypes(exclude=["number", "bool"])}
    frame.assign(**texts).to_csv(path, encoding="utf-8-sig", errors="replace", compression=None)
