"""Reading anyone's documents: tables, a text file with a document a line, a folder of text files, or a zip of these."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from advtopics.documents.document import Document
from advtopics.documents.tables import Sheet, read_table, read_text
from advtopics.errors import InputError
from advtopics.files import format_suffix, reading, visible_files

TEXT_SUFFIXES = (".txt", ".text", ".md", "")
TEXT_NAMES = ("text", "body", "content", "document")
FOLDER_LABEL = "folder"
SAMPLE_ROWS = 5000


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    label_column: str | None = None
    encoding: str = "utf-8"
    usual_column: str | None = None  # used if the file has it, as the column that a model was fitted on is


def read_documents(paths: Iterable[str | Path], options: ReadOptions) -> tuple[list[Document], str | None]:
    """Every document of the files, in order, and the text column that was read. An empty label is no label."""
    documents: list[Document] = []
    column = None
    for path in map(Path, paths):
        found, column = _read(path, options)
        if not found:
            raise InputError(f"{path} holds no documents.")
        documents += found
    return documents, column


def _read(path: Path, options: ReadOptions) -> tuple[list[Document], str | None]:
    path.stat()  # a missing file is reported as missing, whatever its ending
    if path.is_dir():
        return list(_read_folder(path, options)), None
    if path.suffix.lower() == ".zip":
        return _read_zip(path, options)
    table = read_table(path, options.encoding, options.text_column)
    if table is not None:
        return _from_table(path, table, options)
    if format_suffix(path) not in TEXT_SUFFIXES:
        raise InputError(
            f"{path}: cannot read this kind of file. Save it as .csv, .tsv, .xlsx, .jsonl, .parquet or .txt."
        )
    if options.text_column or options.label_column:
        raise InputError(f"{path} is read as a document a line, so it has no columns. If it is a table, name it .tsv.")
    text = read_text(path, options.encoding).rstrip()
    return [Document(line.strip()) for line in text.split("\n")] if text else [], None


def _read_folder(folder: Path, options: ReadOptions) -> Iterator[Document]:
    if options.text_column or options.label_column not in (None, FOLDER_LABEL):
        raise InputError(
            f"{folder} is a folder and has no columns. Label by subfolder with --label-column {FOLDER_LABEL}."
        )
    for path in visible_files(folder):
        if format_suffix(path) not in TEXT_SUFFIXES:
            raise InputError(f"{path} is not a text file. A folder is read as one document for each .txt or .md file.")
        label = path.parent.relative_to(folder).as_posix() if options.label_column and path.parent != folder else None
        yield Document(read_text(path, options.encoding).strip(), label)


def _read_zip(path: Path, options: ReadOptions) -> tuple[list[Document], str | None]:
    with tempfile.TemporaryDirectory() as scratch:
        with reading(path) as file, zipfile.ZipFile(file) as archive:
            try:
                archive.extractall(scratch)
            except RuntimeError as error:
                raise InputError(f"{path} cannot be unpacked ({error}). Unpack it first.") from error
        files = visible_files(Path(scratch))
        try:
            return _read(files[0] if len(files) == 1 else Path(scratch), options)
        except InputError as error:
            raise InputError(str(error).replace(scratch, str(path))) from error


def _from_table(path: Path, table: Sheet, options: ReadOptions) -> tuple[list[Document], str | None]:
    if not table.rows:
        return [], None
    label = None if options.label_column is None else _column(path, table, options.label_column, "--label-column")
    name = options.text_column or (options.usual_column if options.usual_column in table.columns else None)
    text = _text_column(path, table, label) if name is None else _column(path, table, name, "--text-column")
    if name is None and len(table.columns[text].split()) > 3 and not table.columns[text].endswith(("?", ":")):
        raise InputError(
            f'{path} may have no header row: its first row reads "{table.columns[text][:80]}". Add one, or if that '
            "is the header, give it with --text-column."
        )
    documents = [
        Document(row[text].strip(), None if label is None else row[label].strip() or None) for row in table.rows
    ]
    return documents, table.columns[text]


def _column(path: Path, table: Sheet, name: str, option: str) -> int:
    exact = [n for n, column in enumerate(table.columns) if column == name.strip()]
    found = exact or [n for n, column in enumerate(table.columns) if column.casefold() == name.strip().casefold()]
    if len(found) > 1:
        raise InputError(f'{path} has {len(found)} columns named "{name}". Rename all but one.')
    if not found:
        raise InputError(
            f'{path} has no column "{name}". Its columns are: {", ".join(table.columns)}. Choose one with {option}.'
        )
    return found[0]


def _text_column(path: Path, table: Sheet, label: int | None) -> int:
    """The column whose distinct cells hold three times the words of any other's, or a wordy one named like text."""
    rows = table.rows[:: max(1, len(table.rows) // SAMPLE_ROWS)]
    words = {
        n: sum(_wordiness(cell) for cell in {row[n] for row in rows}) for n in range(len(table.columns)) if n != label
    }
    wordy = [n for n in words if 3 * words[n] > max(words.values())]
    named = [n for n in wordy if table.columns[n].casefold() in TEXT_NAMES]
    if len(candidates := named or wordy) != 1:
        raise InputError(
            f"{path} has no obvious text column. Its columns are: {', '.join(table.columns)}. "
            "Choose one with --text-column."
        )
    return candidates[0]


def _wordiness(cell: str) -> float:
    """Roughly a cell's words. Identifiers, numbers and addresses have none, and text without spaces has many."""
    words = [word.strip(".,;:!?\"'()") for word in cell.split()]
    return sum(
        1 if word.isalpha() and word.isascii() else 0 if word.isascii() else max(1, len(word) / 6) for word in words
    )
