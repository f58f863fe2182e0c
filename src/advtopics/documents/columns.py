"""Which of a table's columns hold its text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from advtopics.documents.document import cell_text
from advtopics.documents.header import TEXT_NAMES
from advtopics.errors import InputError


def column_number(path: Path, columns: list[str], name: str, advice: str) -> int:
    exact = [n for n, column in enumerate(columns) if column == name.strip()]
    found = exact or [n for n, column in enumerate(columns) if column.casefold() == name.strip().casefold()]
    if len(found) > 1:
        raise InputError(f'{path} has {len(found)} columns named "{name}". Rename all but one.')
    if not found:
        raise InputError(f'{path} has no column "{name}". Its columns are: {", ".join(columns)}. {advice}')
    return found[0]


def document_text(cell: Any) -> str | None:
    """A cell as a document's text; a list of strings is its parts. None if it is some other structure."""
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return ("\n" if any(" " in part for part in cell) else " ").join(cell)
    return None if isinstance(cell, list | dict | bytes) else cell_text(cell).strip()


def _wordiness(text: str) -> float:
    """Roughly a text's words. Identifiers, numbers and addresses have none, and text without spaces has many."""
    words = [word.strip(".,;:!?\"'()").replace("_", "") for word in text[:5000].split()]
    return sum(word.isalpha() if word.isascii() else max(1, len(word) / 6) for word in words)


def column_words(columns: list[str], rows: Sequence[list[Any]]) -> dict[str, float]:
    """The words in each column's distinct cells."""
    distinct = ({document_text(row[number]) or "" for row in rows} for number in range(len(columns)))
    words = [sum(map(_wordiness, texts)) for texts in distinct]
    return {name: max(count for other, count in zip(columns, words, strict=True) if other == name) for name in columns}


def obvious_column(path: Path, words: dict[str, float]) -> str:
    """The column with three times the words of any other, or a wordy one that is named like text."""
    wordy = [name for name, count in words.items() if 3 * count > max(words.values())]
    named = [name for name in wordy if name.rpartition(".")[2].casefold() in TEXT_NAMES]
    if len(candidates := list(words) if len(words) == 1 else named or wordy) != 1:
        raise InputError(
            f"{path} has no obvious text column. Its columns are: {', '.join(words)}. Choose one with --text-column, "
            "or repeat that to join several."
        )
    return candidates[0]
