"""What a reader yields."""

from typing import NamedTuple


class Document(NamedTuple):
    text: str
    label: str | None = None
    held_out: bool = False  # in the corpus's own test split
