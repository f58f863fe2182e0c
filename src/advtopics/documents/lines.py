"""A text file, line by line or whole."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from advtopics.documents.document import MAX_CHARACTERS, TOO_LONG
from advtopics.errors import InputError
from advtopics.files import reading

ENCODING_ADVICE = "Name its encoding with --encoding (Excel's are cp1252 and utf-16)."


@contextmanager
def _decoded(path: Path, encoding: str, advice: str) -> Iterator[io.TextIOWrapper]:
    with reading(path) as file:
        try:
            text = io.TextIOWrapper(file, encoding)
        except LookupError as error:
            raise InputError(f'There is no encoding "{encoding}". Try --encoding cp1252 or utf-16.') from error
        try:
            yield text
        except UnicodeError as error:
            raise InputError(f"{path} is not {encoding} text, or holds NUL characters. {advice}") from error


def _checked(text: str) -> str:
    if "\0" in text:
        raise UnicodeError  # as UTF-16 does when it is read as anything else
    return text


def lines(path: Path, encoding: str = "utf-8", advice: str = ENCODING_ADVICE) -> Iterator[str]:
    """Each line, with ``\\n`` for every kind of line end."""
    with _decoded(path, encoding, advice) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 2), ""), 1):
            if len(line) > MAX_CHARACTERS + 1:
                raise InputError(f"{path}, line {number} {TOO_LONG}")
            yield _checked(line.removeprefix("\ufeff") if number == 1 else line)


def read_text(path: Path, encoding: str, limit: int = MAX_CHARACTERS) -> str:
    with _decoded(path, encoding, ENCODING_ADVICE) as file:
        text = _checked(file.read(limit + 1))
    if len(text) > limit:
        raise InputError(f"{path} is too long; the limit is {limit:,} characters. Split it.")
    return text.removeprefix("\ufeff")
