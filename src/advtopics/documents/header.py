"""Finding a table's header among its first rows, under any title and above any further rows of headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from advtopics.documents.document import Sheet, cell_text
from advtopics.errors import InputError

SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 12
TEXT_NAMES = ("text", "body", "content", "document")
COMMON_NAMES = (
    *TEXT_NAMES,
    "review",
    "comment",
    "comments",
    "answer",
    "message",
    "description",
    "feedback",
    "response",
)
# A number, a date, a time or an identifier such as R_12. No column is named like one.
VALUE = re.compile(r"[-+−(]?[$€£#]?\s?\d[\d\s.,:/+TZ%€)-]*(?:[AP]M|UTC)?|[A-Za-z]{1,6}[-_]\w*\d\w*|[A-Za-z]{0,3}\d{3,}")
MISSING = ("", "na", "n/a", "nan", "null", "none", "-", "?", "#n/a")
# How Qualtrics' and SurveyMonkey's last header rows begin a cell.
SURVEY_HEADINGS = ('{"ImportId"', "Open-Ended Response")

Grid = list[list[str]]


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _cell(row: Sequence[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _is_name(cell: str) -> bool:
    return cell.lower() not in MISSING and not VALUE.fullmatch(cell)


def value_columns(grid: Grid) -> list[int]:
    """The columns that hold values, judged by the last half of the rows, which no header reaches."""
    rows = [row for row in grid if filled(row)]
    rows = rows[len(rows) // 2 :]
    found = []
    for column in range(max(map(len, rows), default=0)):
        cells = [cell for row in rows if (cell := _cell(row, column)).lower() not in MISSING]
        if 2 * len(cells) > len(rows) and sum(bool(VALUE.fullmatch(cell)) for cell in cells) >= 0.8 * len(cells):
            found.append(column)
    return found


def holds_values(row: Sequence[str], columns: list[int]) -> bool:
    """Whether a row is a record, by its cells in those columns. One that only lacks them is not known to be."""
    cells = [_cell(row, column) for column in columns]
    return any(cells) and not any(map(_is_name, cells))


def _holds_names(row: Sequence[str], columns: list[int]) -> bool:
    """Whether most of its cells in those columns are names. A record with one odd value does not."""
    cells = [cell for column in columns if (cell := _cell(row, column))]
    return 2 * sum(map(_is_name, cells)) > len(cells)


def _no_header(path: Path, row: list[str]) -> InputError:
    return InputError(
        f'{path} may have no header row: its first row reads "{max(row, key=len).strip()[:80]}". Add one, or if '
        "that is the header, give it with --text-column."
    )


def _above_records(path: Path, grid: Grid, first_record: int, columns: list[int]) -> int:
    """The header, where the records can be told by their values."""
    above = [number for number in range(first_record) if filled(grid[number])]
    if not above:
        raise _no_header(path, grid[first_record])
    width = max(filled(row) for row in grid[first_record:])
    wide = [number for number in above if filled(grid[number]) > max(1, width / 2)] or above[-1:]
    # A blank row ends a title.
    block = [number for number in wide if all(map(filled, grid[number : wide[-1]]))]
    headings = [number for number in block[1:] if _holds_names(grid[number], columns)]
    if headings and not _survey_headings(grid, block[0]):
        raise InputError(
            f'{path} has several rows that look like its header, beginning "{grid[block[0]][0][:40]}" and '
            f'"{grid[headings[0]][0][:40]}". Delete all but one, or name a column of the right one with --text-column.'
        )
    return block[0]


def _among_texts(path: Path, grid: Grid) -> int:
    """The header of a table that holds only text."""
    sizes = [filled(row) for row in grid]
    usual = Counter(size for size in sizes if size > 1).most_common(1)
    needed = max(2, usual[0][0] - 1) if usual else 1  # a header may lack one name, such as an index's
    candidates = [n for n, size in enumerate(sizes) if size >= needed or _is_named_like_text(grid[n], needed - 1)]
    under_title = [n for n in candidates[1:MAX_TITLE_ROWS] if not sizes[n - 1] and _is_named_like_text(grid[n], 2)]
    header = (under_title or candidates)[0]
    if not _is_named_like_text(grid[header], 1) and _is_like_the_rest(grid[header], grid[header + 1 :]):
        raise _no_header(path, grid[header])
    return header


def _is_named_like_text(row: list[str], size: int) -> bool:
    return filled(row) >= size and any(cell.strip().casefold() in COMMON_NAMES for cell in row)


def _is_like_the_rest(header: list[str], rows: Grid) -> bool:
    """Whether a row has a sentence, or a label that its column has too. A survey's question is neither."""
    for column, cell in enumerate(map(str.strip, header)):
        below = [_cell(row, column) for row in rows]
        if cell.endswith(("?", ":")):
            if 2 * sum(other.endswith(cell[-1]) for other in below) > len(below):
                return True
        elif cell and (below.count(cell) > 1 or cell.endswith(("!", "。")) or _is_sentence(cell, below)):
            return True
    return False


def _is_sentence(cell: str, below: list[str]) -> bool:
    is_wordy = sum(len(other.split()) > 3 for other in below) > len(below) / 4
    return is_wordy and (len(cell.split()) > 3 or (len(cell.split()) > 1 and cell.endswith(".")))


def _survey_headings(grid: Grid, header: int) -> int:
    """The number of further rows of headings that a survey tool has put under the header."""
    rows = enumerate(grid[header + 1 : header + 3], 1)
    return max((number for number, row in rows if any(cell.startswith(SURVEY_HEADINGS) for cell in row)), default=0)


def _header(path: Path, grid: Grid, known: Sequence[str]) -> int:
    names = {name.strip().casefold() for name in known}
    named = [n for n, row in enumerate(grid) if names.intersection(cell.strip().casefold() for cell in row)]
    if named:  # a title may be the same word
        return next((n for n in named[:2] if n <= MAX_TITLE_ROWS and filled(grid[n]) > 1), named[0])
    columns = value_columns(grid)
    is_series = grid[0] in (["", "0"], ["0"])  # as pandas writes a column with no name
    records = [n for n, row in enumerate(grid) if holds_values(row, columns) and filled(row) > 1]
    if is_series or not records:
        return 0 if is_series else _among_texts(path, grid)
    # A title such as "Exported, 2024-01-02" can pass for a record, but a blank row and a header follow it.
    gaps = [n for n in range(2, min(len(grid) - 1, MAX_TITLE_ROWS)) if not filled(grid[n - 1])]
    after_title = [n + 1 for n in gaps if n + 1 in records and all(_is_name(_cell(grid[n], c)) for c in columns)]
    return _above_records(path, grid, (after_title or records)[0], columns)


def sheet_of(path: Path, rows: Iterator[list[Any]], known: Sequence[str], advice: str = "") -> Sheet:
    """The table in a grid of cells. ``known`` are names that its header may have.

    Blank rows keep their places, but for those at the end. With ``advice``, a row that is too long is an error.
    """
    top = list(islice(rows, SAMPLE_ROWS))
    grid = [[cell_text(cell) for cell in row] for row in top]
    if not any(map(filled, grid)):
        raise InputError(f"{path} is empty.")
    header = _header(path, grid, known)
    start = header + 1 + _survey_headings(grid, header)
    width = len(grid[header]) if advice else max(map(len, grid[header:]))
    while width > 1 and not any(_cell(row, width - 1) for row in grid[header:]):
        width -= 1
    columns = [_cell(grid[header], column) or f"column {column + 1}" for column in range(width)]

    def records() -> Iterator[list[Any]]:
        n_blank = 0
        for number, row in enumerate(chain(top[start:], rows), 1):
            if len(row) > width and filled([cell_text(cell) for cell in row[width:]]):
                raise InputError(f"{path}, record {number} has more cells than the header. {advice}".strip())
            if any(cell not in (None, "") for cell in row):
                yield from ([None] * width for _ in range(n_blank))
                yield row if len(row) == width else row[:width] + [None] * (width - len(row))
                n_blank = 0
            elif row or width == 1:  # an empty line of a file is not even a blank row, unless one cell is all
                n_blank += 1

    return Sheet(columns, records())
