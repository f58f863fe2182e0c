"""Anyone's files as one table of documents, read row by row."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from advtopics.documents.columns import column_number, column_words, document_text, obvious_column
from advtopics.documents.document import MAX_CHARACTERS, TOO_LONG, Document, Sheet, cell_text, check_amount, is_blank
from advtopics.documents.sheets import FOLDER, TEXT, open_sheet, unpacked
from advtopics.errors import InputError

SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class ReadOptions:
    text_columns: Sequence[str] = ()  # joined in this order
    label_column: str | None = None
    encoding: str = "utf-8"
    # Those that a model was fitted on. A table must have them, unless others are named.
    usual_columns: Sequence[str] = ()


class Row(NamedTuple):
    cells: list[Any]  # under ``UserFiles.columns``
    document: Document


class UserFiles:
    """``columns`` are those of all the files, and the same ``text_columns`` are read from each table."""

    def __init__(self, paths: list[Path], options: ReadOptions) -> None:
        self.paths, self.options = paths, options
        self.types: dict[str, Any] = {}
        self._open_sheets: dict[int, Sheet] = {}
        columns, words = dict[tuple[str, int], None](), {}
        for number, path in enumerate(paths):
            sheet = self._open(path)
            columns |= dict.fromkeys(_distinct(sheet.columns))
            self.types |= sheet.types or {}
            top = list(islice(sheet.rows, SAMPLE_ROWS if sheet.is_table else 1))
            if not top:
                raise InputError(f"{path} holds no documents.")
            if sheet.is_table:
                words[path] = column_words(sheet.columns, top) if not self._named_columns else {}
            if len(paths) == 1 or not sheet.is_table and not path.is_file():  # a pipe cannot be read again
                self._open_sheets[number] = sheet._replace(rows=chain(top, sheet.rows))
        self._columns, self.columns = list(columns), [name for name, _ in columns]
        self.text_columns = list(self._named_columns or self._shared_column(words)) if words else []

    @property
    def _named_columns(self) -> Sequence[str]:
        return self.options.text_columns or self.options.usual_columns

    def _open(self, path: Path) -> Sheet:
        return open_sheet(path, self.options.encoding, self._named_columns)

    def _shared_column(self, words: dict[Path, dict[str, float]]) -> list[str]:
        """Of the columns that are obvious in some file, the one that has text in every file."""
        label = (self.options.label_column or "").strip().casefold()
        words = {path: {c: n for c, n in counts.items() if c.casefold() != label} for path, counts in words.items()}
        obvious = dict.fromkeys(obvious_column(path, counts) for path, counts in words.items())
        shared = [name for name in obvious if len(obvious) == 1 or all(counts.get(name) for counts in words.values())]
        if len(shared) != 1:
            raise InputError(
                f"The files do not agree on a text column: it could be {' or '.join(obvious)}. Give it one name in all "
                "of them, and choose it with --text-column."
            )
        return shared

    def _places(self, path: Path, sheet: Sheet) -> tuple[list[int], int | None]:
        """Where a file has its text, and its label."""
        options = self.options
        asks_for_columns = options.label_column not in (None, FOLDER) or (
            options.text_columns and not self.text_columns
        )
        if asks_for_columns and not sheet.is_table:
            raise InputError(
                f"{path} is a folder and has no columns. Label by subfolder with --label-column {FOLDER}."
                if path.is_dir()
                else f"{path} is read as a document a line, so it has no columns. If it is a table, name it .tsv."
            )
        advice = "Choose one with --text-column."
        if not options.text_columns and options.usual_columns:
            advice = f"The model was fitted on that column. {advice}"
        text = [
            column_number(path, sheet.columns, n, advice) for n in (self.text_columns if sheet.is_table else [TEXT])
        ]
        if options.label_column is None:
            return text, None
        return text, column_number(path, sheet.columns, options.label_column, "Choose one with --label-column.")

    def rows(self) -> Iterator[Row]:
        """Every row in order, blank ones too. An empty label is no label."""
        for number, path in enumerate(self.paths):
            sheet = self._open_sheets.pop(number, None) or self._open(path)
            text_places, label_place = self._places(path, sheet)
            own = {column: place for place, column in enumerate(_distinct(sheet.columns))}
            order = None if list(own) == self._columns else [own.get(column) for column in self._columns]
            for record, cells in enumerate(sheet.rows, 1):
                parts = [document_text(cells[place]) for place in text_places]
                if None in parts:
                    name = sheet.columns[text_places[parts.index(None)]]
                    raise InputError(f'{path}, record {record}: "{name}" is a list, an object or bytes, and not text.')
                text = "\n".join(filter(None, parts))
                if len(text) > MAX_CHARACTERS:
                    raise InputError(f"{path}, record {record} {TOO_LONG}")
                label = None if label_place is None else cell_text(cells[label_place]).strip() or None
                placed = cells if order is None else [None if place is None else cells[place] for place in order]
                yield Row(placed, Document(text, label))

    def filled_rows(self) -> Iterator[tuple[int, Row]]:
        """The rows that are not blank, with their numbers among all, as long as their text fits in memory."""
        n_rows = n_characters = 0
        for number, row in enumerate(self.rows()):
            if row.document.text or len(row.cells) == 1 or not is_blank(row.cells):
                n_rows, n_characters = n_rows + 1, n_characters + len(row.document.text)
                check_amount(n_rows, n_characters)
                yield number, row


def _distinct(names: list[str]) -> list[tuple[str, int]]:
    """Each name with the number of earlier columns that have it too."""
    return [(name, names[:place].count(name)) for place, name in enumerate(names)]


@contextmanager
def open_files(paths: Iterable[str | Path], options: ReadOptions) -> Iterator[UserFiles]:
    with ExitStack() as stack:
        yield UserFiles([stack.enter_context(unpacked(Path(path))) for path in paths], options)


def read_documents(paths: Iterable[str | Path], options: ReadOptions) -> tuple[list[Document], list[str]]:
    """Every document of the files, in order, and the text columns that were read. A table's blank row is none."""
    with open_files(paths, options) as files:
        return [row.document for _, row in files.filled_rows()], files.text_columns
