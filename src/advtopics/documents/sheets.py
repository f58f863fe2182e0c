"""Any of a user's files as a table: a real one, a text file with a document a line, a folder, or a zip of these."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from advtopics.documents.delimited import looks_delimited, read_delimited
from advtopics.documents.document import Sheet
from advtopics.documents.header import SAMPLE_ROWS
from advtopics.documents.json_tables import read_json_table
from advtopics.documents.lines import lines, read_text
from advtopics.documents.records import read_parquet
from advtopics.documents.workbook import read_workbook
from advtopics.errors import InputError
from advtopics.files import format_suffix, reading, visible_files

TEXT_SUFFIXES = (".txt", ".text", ".md", "")
TEXT, FILE, FOLDER = "text", "file", "folder"  # our columns
MAX_UNPACKED = 5_000_000_000  # bytes


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """What a zip holds: its one file, or a folder. Any other path is itself. Errors name the zip."""
    path.stat()  # a missing file is reported as missing, whatever its ending
    if path.suffix.lower() != ".zip" or path.is_dir():
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        with reading(path) as file, zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise InputError(f"{path} holds more than {MAX_UNPACKED / 1e9:.0f} GB. Unpack it first.")
            try:
                archive.extractall(scratch)
            except RuntimeError as error:
                raise InputError(f"{path} cannot be unpacked ({error}). Unpack it first.") from error
        files = visible_files(Path(scratch))
        try:
            yield files[0] if len(files) == 1 else Path(scratch)
        except InputError as error:
            raise InputError(str(error).replace(scratch, str(path))) from error


def open_sheet(path: Path, encoding: str, known: Sequence[str]) -> Sheet:
    """``known`` are names that a table's header may have."""
    if path.is_dir():
        return Sheet([FILE, FOLDER, TEXT], _folder_rows(path, encoding), is_table=False)
    match suffix := format_suffix(path):
        case ".csv" | ".tsv" | ".tab":
            return read_delimited(path, encoding, known)
        case ".xlsx" | ".xlsm":
            return read_workbook(path, known)
        case ".jsonl" | ".ndjson" | ".json":
            return read_json_table(path, encoding)
        case ".parquet":
            return read_parquet(path)
    if suffix not in TEXT_SUFFIXES:
        raise InputError(
            f"{path}: cannot read this kind of file. Save it as .csv, .tsv, .xlsx, .jsonl, .parquet or .txt."
        )
    source = lines(path, encoding)
    top = list(islice(source, SAMPLE_ROWS))
    if path.is_file() and looks_delimited(top):  # as Excel saves "Text" and "Unicode Text"
        return read_delimited(path, encoding, known)
    if len(top) > 1 and all(line.startswith('{"') for line in top if line.strip()) and any(map(str.strip, top)):
        raise InputError(f"{path} looks like JSON Lines. Name it .jsonl.")
    return Sheet([TEXT], _line_rows(chain(top, source)), is_table=False)


def _line_rows(source: Iterator[str]) -> Iterator[list[Any]]:
    n_blank = 0
    for line in map(str.strip, source):
        if line:
            yield from ([""] for _ in range(n_blank))
            yield [line]
        n_blank = 0 if line else n_blank + 1


def _folder_rows(folder: Path, encoding: str) -> Iterator[list[Any]]:
    for path in visible_files(folder):
        if format_suffix(path) not in TEXT_SUFFIXES:
            raise InputError(f"{path} is not a text file. A folder is read as one document for each .txt or .md file.")
        name = path.relative_to(folder)
        yield [name.as_posix(), "/".join(name.parent.parts), read_text(path, encoding).strip()]
