"""Reading users' tables as rows of strings: CSV, TSV, xlsx, JSON Lines and Parquet.

Every cell stays the string that the file holds, so ``NA`` and ``007`` survive.
"""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from advtopics.documents.records import json_records, parquet_records
from advtopics.errors import InputError
from advtopics.files import format_suffix, reading

DELIMITERS = ",;\t|"
SAMPLE_ROWS = 200


class Sheet(NamedTuple):
    columns: list[str]
    rows: list[list[str]]


def read_text(path: Path, encoding: str) -> str:
    """A file's text, with every kind of line end as ``\\n``."""
    with reading(path) as file:
        try:
            text = io.TextIOWrapper(file, encoding).read().removeprefix("\ufeff")
        except LookupError as error:
            raise InputError(f'There is no encoding "{encoding}". Try --encoding cp1252 or utf-16.') from error
        except UnicodeError:
            text = "\0"
    if "\0" in text:
        raise InputError(
            f"{path} is not {encoding} text, or holds NUL characters. "
            "Name its encoding with --encoding (Excel's are cp1252 and utf-16)."
        )
    return text


def _string(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _from_grid(path: Path, grid: list[list[str]], text_column: str | None) -> Sheet:
    """Find the header under any title rows. A blank row is no record, unless the table has only one column."""
    sizes = [_filled(row) for row in grid[:SAMPLE_ROWS]]
    if not any(sizes):
        raise InputError(f"{path} is empty.")
    named = [n for n, row in enumerate(grid[:SAMPLE_ROWS]) if text_column in [cell.strip() for cell in row]]
    usual = Counter(size for size in sizes if size > 1).most_common(1)
    needed = usual[0][0] if usual else 1
    # An index column has no name, so a header may be one cell short.
    headers = [n for n, size in enumerate(sizes) if size >= needed or (size == needed - 1 and _is_indexed(grid[n]))]
    start = (named or headers)[0]
    width = max(len(row) for row in grid[start:])
    header, *rows = (row + [""] * (width - len(row)) for row in grid[start:])
    while rows and not _filled(rows[-1]):
        rows.pop()
    columns = [name.strip() or f"column {number}" for number, name in enumerate(header, 1)]
    return Sheet(columns, [row for row in rows if _filled(row) or _filled(header) == 1 == needed])


def _is_indexed(row: list[str]) -> bool:
    return len(row) > 1 and not row[0] and all(row[1:])


def _split(text: str, delimiter: str, quoted: bool = True) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(io.StringIO(text), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)


def _delimiter(text: str) -> str | None:
    """The delimiter that splits most rows into as many cells as a row near the top has; None for one column.

    ``csv.Sniffer`` is misled by prose, whose commas and apostrophes outnumber the real delimiters.
    """

    def agreement(delimiter: str) -> tuple[float, int]:
        rows = csv.reader(io.StringIO(text[: 1 << 21]), delimiter=delimiter, skipinitialspace=True)
        widths = [len(row) for _, row in zip(range(SAMPLE_ROWS), rows, strict=False) if _filled(row)] or [1]
        width, count = Counter(widths).most_common(1)[0]
        below_title = widths[widths.index(width) :]
        is_table = width > 1 and widths.index(width) <= 10
        return (count / len(below_title), width) if is_table else (0, 0)

    best = max(DELIMITERS, key=agreement)
    return best if agreement(best)[0] > 0.5 else None


def _read_delimited(path: Path, encoding: str, text_column: str | None) -> Sheet:
    csv.field_size_limit(2**31 - 1)
    text = read_text(path, encoding)
    first, _, rest = text.partition("\n")
    if first.lower().startswith("sep=") and len(first) == 5:  # Excel's hint
        text = rest
    delimiter = _delimiter(text)
    reader = _split(text, delimiter or "\0")
    try:
        grid = list(reader)
    except csv.Error as error:
        if delimiter not in ("\t", None):
            raise InputError(f"{path}, line {reader.line_num}: a quotation mark is misplaced ({error}).") from error
        grid = list(_split(text, delimiter or "\0", quoted=False))  # plain TSV has no quoting
    table = _from_grid(path, grid, text_column)
    widths = Counter(len(row) for row in grid if _filled(row))
    width = widths.most_common(1)[0][0]
    for number, row in enumerate(table.rows, 1):
        if _filled(row[width:]):
            raise InputError(
                f"{path}, record {number} has more cells than the header. Quote any text that holds {delimiter!r}."
            )
    return table


def _read_workbook(path: Path, text_column: str | None) -> Sheet:
    import openpyxl

    with reading(path) as file:
        try:
            workbook = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            grids = {}
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size
                grid = [[_string(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
                if sheet.sheet_state == "visible" and any(map(_filled, grid)):
                    grids[sheet.title] = grid
        except (KeyError, SyntaxError) as error:
            raise InputError(f"{path} is not an Excel workbook ({error}).") from error
    named = {title: grid for title, grid in grids.items() if any(text_column in row for row in grid[:SAMPLE_ROWS])}
    grids = named or grids
    if len(grids) > 1:
        raise InputError(
            f"{path} has several sheets ({', '.join(grids)}). Name a column that only one of them has with "
            "--text-column, or save the sheet alone."
        )
    return _from_grid(path, next(iter(grids.values()), []), text_column)


def _from_records(path: Path, records: Iterable[Any]) -> Sheet:
    records = [{"text": record} if isinstance(record, str) else record for record in records]
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{path}, record {number} is not a JSON object or string.")
    columns = list(dict.fromkeys(key for record in records for key in record))
    return Sheet(columns, [[_string(record.get(column)) for column in columns] for record in records])


def _read_json(path: Path, encoding: str) -> Sheet:
    """JSON Lines, or one JSON array."""
    text = read_text(path, encoding)
    if text.lstrip().startswith("["):
        _, array = next(json_records(path, [text]))
        return _from_records(path, array)
    return _from_records(path, (record for _, record in json_records(path, text.split("\n"))))


def read_table(path: Path, encoding: str, text_column: str | None) -> Sheet | None:
    """The file as a table, or None if its ending is not that of one."""
    match format_suffix(path):
        case ".csv" | ".tsv" | ".tab":
            return _read_delimited(path, encoding, text_column)
        case ".xlsx" | ".xlsm":
            return _read_workbook(path, text_column)
        case ".jsonl" | ".ndjson" | ".json":
            return _read_json(path, encoding)
        case ".parquet":
            return _from_records(path, parquet_records(path))
        case _:
            return None
