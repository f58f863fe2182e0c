"""A document, a table of them, and how much of either is read."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from advtopics.errors import InputError

MAX_CHARACTERS = 10_000_000  # of a document, or a line of a file
TOO_LONG = f"is too long; the limit is {MAX_CHARACTERS:,} characters. Split it."
# Of what is held in memory at once.
MAX_DOCUMENTS = 5_000_000
MAX_TOTAL_CHARACTERS = 500_000_000


class Document(NamedTuple):
    text: str
    label: str | None = None
    held_out: bool = False  # in the corpus's own test split


class Sheet(NamedTuple):
    """A table whose rows can be gone through once. A cell is what the file holds: text, or a number, date or list."""

    columns: list[str]
    rows: Iterator[list[Any]]  # each as long as ``columns``
    is_table: bool = True  # false if the columns are ours, as for a document a line
    types: dict[str, Any] | None = None  # Arrow's, if the file has them


def cell_text(value: Any) -> str:
    """A cell as a person would read it. ``NA`` and ``007`` stay as they are."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None or value != value else str(value)


def is_blank(row: list[Any]) -> bool:
    return not any(cell_text(cell).strip() for cell in row)


def check_amount(n_documents: int, n_characters: int) -> None:
    if n_documents > MAX_DOCUMENTS or n_characters > MAX_TOTAL_CHARACTERS:
        raise InputError(
            f"There is too much text: the limit is {MAX_DOCUMENTS:,} documents and {MAX_TOTAL_CHARACTERS:,} characters "
            "at once. Fit on a sample; `advtopics transform` can then go through all of it."
        )
