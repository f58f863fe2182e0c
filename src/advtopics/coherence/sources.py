"""Reading a reference corpus as batches of documents."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from advtopics.corpora import wikipedia
from advtopics.errors import InputError
from advtopics.files import format_suffix, reading

SUFFIXES = (".xml", ".parquet", ".jsonl", ".ndjson", ".json", ".txt", ".text", ".tok", "")


class Batch(NamedTuple):
    texts: list[str]
    is_markup: bool  # wiki markup is slow to strip, so the workers do it


def source_format(path: Path) -> str:
    # Parts of a dump are named like enwiki-pages-articles1.xml-p1p41242.bz2.
    suffix = format_suffix(path).partition("-")[0]
    if suffix not in SUFFIXES:
        raise InputError(
            f"{path}: an index is built from .xml (MediaWiki), .parquet, .jsonl or .txt files, compressed or not."
        )
    return suffix


def _parquet_texts(path: Path) -> Iterator[str]:
    import pyarrow
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            if "text" not in file.schema_arrow.names:
                raise InputError(f'{path} has no column "text". Its columns are: {", ".join(file.schema_arrow.names)}.')
            for block in file.iter_batches(1024, columns=["text"], use_threads=False):
                yield from block.column(0).cast(pyarrow.large_string()).drop_null().to_pylist()
    except pyarrow.ArrowException as error:
        raise InputError(f"{path} is truncated or is not a Parquet file of texts ({error}).") from error


def _lines(path: Path) -> Iterator[str]:
    with reading(path) as file:
        try:
            yield from io.TextIOWrapper(file, "utf-8-sig")
        except UnicodeError as error:
            raise InputError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from error


def _json_texts(path: Path) -> Iterator[str]:
    for number, line in enumerate(_lines(path), 1):
        if line.isspace():
            continue
        try:
            yield "" + (json.loads(line)["text"] or "")
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f'{path}, line {number}: expected a JSON object with a string "text".') from error


def _texts(path: Path, skip_titles: frozenset[str]) -> Iterator[str]:
    match source_format(path):
        case ".xml":
            return (markup for title, markup in wikipedia.articles(path) if title not in skip_titles)
        case ".parquet":
            return _parquet_texts(path)
        case ".jsonl" | ".ndjson" | ".json":
            return _json_texts(path)
        case _:
            return _lines(path)


def batches(paths: Sequence[Path], characters: int, skip_titles: frozenset[str]) -> Iterator[Batch]:
    """Batches of about ``characters`` each. The same files always give the same batches, so a build can resume."""
    for path in paths:
        is_markup = source_format(path) == ".xml"
        texts: list[str] = []
        size = 0
        for text in _texts(path, skip_titles):
            texts.append(text)
            size += len(text) + 50  # what a document costs in memory even when it is empty
            if size >= characters:
                yield Batch(texts, is_markup)
                texts, size = [], 0
        if texts:
            yield Batch(texts, is_markup)
