"""Excel's workbooks."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from advtopics.documents.document import Sheet, cell_text, is_blank
from advtopics.documents.header import SAMPLE_ROWS, sheet_of
from advtopics.errors import InputError
from advtopics.files import reading


def _rows(sheet: Any) -> Iterator[list[Any]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record a wrong size
    for row in sheet.iter_rows(values_only=True):
        yield [unescape(cell) if isinstance(cell, str) and "_x" in cell else cell for cell in row] or [None]


def _chosen(path: Path, workbook: Any, known: Sequence[str]) -> Any:
    """The one visible sheet with data, or the one of several that has a known column."""
    tops = {s: list(islice(_rows(s), SAMPLE_ROWS)) for s in workbook.worksheets if s.sheet_state == "visible"}
    used = [sheet for sheet, top in tops.items() if not all(map(is_blank, top))]
    named = [sheet for sheet in used if any(cell_text(cell).strip() in known for row in tops[sheet] for cell in row)]
    sheets = named or used
    if not sheets:
        raise InputError(f"{path} is empty.")
    if len(sheets) > 1:
        raise InputError(
            f"{path} has several sheets ({', '.join(sheet.title for sheet in sheets)}). Name a column that only one of "
            "them has with --text-column, or save the sheet alone."
        )
    return sheets[0]


def read_workbook(path: Path, known: Sequence[str]) -> Sheet:
    import openpyxl

    def rows() -> Iterator[list[Any]]:
        with reading(path) as file:
            try:
                yield from _rows(_chosen(path, openpyxl.load_workbook(file, read_only=True, data_only=True), known))
            except (KeyError, SyntaxError) as error:
                raise InputError(f"{path} is not an Excel workbook ({error}).") from error

    return sheet_of(path, rows(), known)
