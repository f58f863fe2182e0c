"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from advtopics.documents.document import MAX_CHARACTERS, Sheet
from advtopics.documents.header import MAX_TITLE_ROWS, SAMPLE_ROWS, Grid, filled, holds_values, sheet_of, value_columns
from advtopics.documents.lines import lines
from advtopics.errors import InputError

DELIMITERS = ",;\t|"
ONE_COLUMN = "\0"  # a delimiter that no text holds


def _reader(source: Iterable[str], delimiter: str, quoted: bool = True, strict: bool = True) -> Any:
    csv.field_size_limit(MAX_CHARACTERS)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(source, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=strict)


def _sample(top: list[str], delimiter: str) -> Grid:
    return [row for row in islice(_reader(top, delimiter, strict=False), SAMPLE_ROWS) if filled(row)]


def _agreement(top: list[str], delimiter: str) -> tuple[float, bool, int]:
    """The share of rows, below any title, that have the usual number of cells; whether the first has; that number."""
    widths = [len(row) for row in _sample(top, delimiter)] or [1]
    width, count = Counter(widths).most_common(1)[0]
    if width == 1 or widths.index(width) > MAX_TITLE_ROWS:
        return 0, False, 0
    return count / len(widths[widths.index(width) :]), widths[0] == width, width


def _delimiter(top: list[str], known: Sequence[str]) -> str:
    """``csv.Sniffer`` is misled by prose, whose commas and apostrophes outnumber the real delimiters."""
    best = max(DELIMITERS, key=lambda delimiter: _agreement(top, delimiter))
    first, *rest = _sample(top, best) or [[""]]
    if _agreement(top, best)[0] <= 0.5:
        # Rows that are often too long are a table with unquoted text, if the header is plainly one.
        tables = [d for d in DELIMITERS if top and d in top[0] and f"{d} " not in top[0] and len(top[0].split()) == 1]
        return tables[0] if tables else ONE_COLUMN
    if len(first) == 1 and len(top) > 1 and top[1].strip() and not value_columns(rest):
        # One name straight above rows that split evenly: a title over a header, or one column of lists?
        is_list = f"{best} " in top[1] or len(first[0].split()) == 1 or first[0].strip() in known
        return ONE_COLUMN if is_list and not set(known).intersection(rest[0]) else best
    return best


def looks_delimited(top: list[str]) -> bool:
    """Whether the first lines of a text file are a table: tabs on each, or other delimiters and a column of values."""
    top = [line for line in top if line.strip()]
    for delimiter in DELIMITERS:
        if len(top) > 2 and _agreement(top, delimiter)[0] == 1 and len((rows := _sample(top, delimiter))[0]) > 1:
            has_header = f"{delimiter} " not in top[0] and not holds_values(rows[0], value_columns(rows))
            if (delimiter == "\t" and all(line[0] != "\t" for line in top[1:])) or (has_header and value_columns(rows)):
                return True
    return False


class _Records(NamedTuple):
    """What the records at the top of a file look like."""

    width: int
    first_cells: Counter[str]
    value_columns: list[int]

    @classmethod
    def of(cls, sample: Grid) -> "_Records":
        widths = Counter(map(len, sample))
        width = max(widths, key=widths.__getitem__, default=0)
        return cls(width, Counter(row[0] for row in sample), value_columns(sample))

    def resemble(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and (holds_values(cells, self.value_columns) or self.first_cells[cells[0]] > 1)


def _swallowed(row: list[str], delimiter: str, records: _Records) -> bool:
    """Whether a quoted cell runs on over lines that are records of their own."""
    for place, cell in enumerate(row):
        if "\n" in cell and delimiter in cell:
            following = [line.split(delimiter) for line in cell.split("\n")[1:]]
            following[-1] += row[place + 1 :]
            if all(map(records.resemble, following)):
                return True
    return False


def _rows(path: Path, source: Iterable[str], delimiter: str, top: list[str], skipped: int) -> Iterator[list[str]]:
    reader, records, line = _reader(source, delimiter), _Records.of(_sample(top, delimiter)), 0
    try:
        for row in reader:
            if reader.line_num > line + 1 and _swallowed(row, delimiter, records):
                raise csv.Error(f"it is closed only on line {reader.line_num + skipped}, past other records")
            line = reader.line_num
            yield row
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line + 1 + skipped}: a quotation mark is misplaced, or a cell is too long ({error}). "
            "A cell that begins with one must end with one, and double any that it holds."
        ) from error


def read_delimited(path: Path, encoding: str, known: Sequence[str]) -> Sheet:
    top, size = [], 0
    for line in islice(lines(path, encoding), 20 * SAMPLE_ROWS):
        top.append(line)
        if (size := size + len(line)) > MAX_CHARACTERS / 4:
            break
    has_hint = bool(top) and top[0].lower().startswith("sep=") and len(top[0].rstrip("\n")) == 5  # as Excel allows
    delimiter = top[0][4] if has_hint else _delimiter(top, known)

    def body() -> Iterator[str]:
        return islice(lines(path, encoding), int(has_hint), None)

    def quoted_rows() -> Iterator[list[str]]:
        return _rows(path, body(), delimiter, top[has_hint:], int(has_hint))

    rows = quoted_rows()
    if delimiter in ("\t", ONE_COLUMN):  # these are often written with no quoting, which only the whole file shows
        try:
            for _ in quoted_rows():
                pass
        except InputError:
            rows = _reader(body(), delimiter, quoted=False)
    return sheet_of(path, rows, known, f"Quote any text that holds {delimiter!r}.")
