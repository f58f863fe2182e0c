"""Writing a table block by block, in the format that the file's name asks for. Users' text stays text in each."""

import json
import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from pathlib import Path
from typing import IO, Any

import numpy as np

from advtopics.documents.csv_output import inert
from advtopics.documents.document import cell_text
from advtopics.errors import InputError
from advtopics.files import COMPRESSED, atomic, format_suffix

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,10})(?:\.\d{0,3}[1-9])?")  # one that Excel shows as it was written

Block = list[list[Any] | np.ndarray]  # a list of cells for each column, or an array of numbers with NaN for none
Writer = Callable[[IO[bytes], list[str], Iterable[Block], dict[str, Any]], None]


def _text(cell: Any) -> str | None:
    """Half of an emoji, which JSON can hold, is in no encoding."""
    text = None if cell is None else cell_text(cell)
    return text if text is None or text.isascii() else text.encode("utf-8", "replace").decode()


def _arrow(names: list[str], block: Block, types: dict[str, Any], convert: Callable[[Any], Any]) -> Any:
    import pyarrow

    def column(name: str, cells: Any) -> Any:
        if isinstance(cells, np.ndarray):
            return pyarrow.array(cells, from_pandas=True)
        if name not in types:
            return pyarrow.array([convert(cell) for cell in cells], pyarrow.string())
        try:
            return pyarrow.array(cells, types[name])
        except pyarrow.ArrowException as error:
            raise InputError(f'The files hold different kinds of value under "{name}". Write CSV instead.') from error

    return pyarrow.table([column(name, cells) for name, cells in zip(names, block, strict=True)], names)


def _delimited(delimiter: str) -> Writer:
    def write(file: IO[bytes], names: list[str], blocks: Iterable[Block], types: dict[str, Any]) -> None:
        from pyarrow import csv
        from pyarrow import types as kinds

        numbers = {name: kind for name, kind in types.items() if kinds.is_integer(kind)}
        file.write("\ufeff".encode())  # it tells Excel that this is UTF-8
        for number, block in enumerate(blocks):
            table = _arrow(list(map(inert, names)), block, numbers, lambda cell: inert(_text(cell)))
            csv.write_csv(table, file, csv.WriteOptions(include_header=number == 0, delimiter=delimiter))

    return write


def _parquet(file: IO[bytes], names: list[str], blocks: Iterable[Block], types: dict[str, Any]) -> None:
    from pyarrow import parquet

    tables = (_arrow(names, block, types, _text) for block in blocks)
    first = next(tables)
    with parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _rows(blocks: Iterable[Block]) -> Iterable[list[Any]]:
    for block in blocks:
        for row in zip(*(cells.tolist() if isinstance(cells, np.ndarray) else cells for cells in block), strict=True):
            yield [None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in row]


def _json_lines(file: IO[bytes], names: list[str], blocks: Iterable[Block], types: dict[str, Any]) -> None:
    for row in _rows(blocks):
        line = json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False, default=str)
        file.write(line.encode("utf-8", "replace") + b"\n")


def _workbook(file: IO[bytes], names: list[str], blocks: Iterable[Block], types: dict[str, Any]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True}) as workbook:
        sheet = workbook.add_worksheet("Topics")
        sheet.freeze_panes(1, 0)
        patterns = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss"}
        formats = {kind: workbook.add_format({"num_format": pattern}) for kind, pattern in patterns.items()}
        for column, name in enumerate(names):
            sheet.write_string(0, column, _text(name))
        for number, row in enumerate(_rows(blocks), 1):
            if number >= EXCEL_ROWS or len(row) > EXCEL_COLUMNS:
                raise InputError(f"Excel holds {EXCEL_ROWS:,} rows of {EXCEL_COLUMNS:,} cells. Write .csv or .parquet.")
            for column, cell in enumerate(row):
                _write_cell(sheet, number, column, cell, formats)


def _write_cell(sheet: Any, row: int, column: int, cell: Any, formats: dict[type, Any]) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
        sheet.write_number(row, column, cell)
    elif isinstance(cell, date | time):
        is_day = isinstance(cell, datetime) and cell.time() == time()
        kind = date if is_day else next(kind for kind in formats if isinstance(cell, kind))
        sheet.write_datetime(row, column, cell, formats[kind])
    elif text := _text(cell):
        if len(text) > EXCEL_CHARACTERS:
            raise InputError(f"Row {row} has a text longer than Excel's {EXCEL_CHARACTERS:,} characters. Write .csv.")
        if PLAIN_NUMBER.fullmatch(text):
            sheet.write_number(row, column, float(text))
        else:
            sheet.write_string(row, column, text)


WRITERS: dict[str, Writer] = dict.fromkeys((".csv", ".txt", ""), _delimited(","))
WRITERS |= {".tsv": _delimited("\t"), ".xlsx": _workbook, ".parquet": _parquet, ".jsonl": _json_lines}


def check_format(path: Path) -> None:
    suffix = format_suffix(path)
    if suffix not in WRITERS or (suffix in (".xlsx", ".parquet") and path.suffix.lower() in COMPRESSED):
        raise InputError(f"{path}: cannot write this kind of file. Name it .csv, .tsv, .xlsx, .parquet or .jsonl.")


def write_table(path: Path, names: list[str], blocks: Iterable[Block], types: dict[str, Any]) -> None:
    """``types`` are Arrow's, for the columns that Parquet is not to hold as text. There must be at least one block."""
    check_format(path)
    with atomic(path) as scratch, COMPRESSED.get(path.suffix.lower(), open)(scratch, "wb") as file:
        WRITERS[format_suffix(path)](file, names, blocks, types)
