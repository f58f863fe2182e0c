"""Reading a reference corpus as the documents of one shard after another."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from advtopics.documents import mediawiki
from advtopics.documents.records import json_records, parquet_records
from advtopics.errors import InputError
from advtopics.files import format_suffix, reading

SUFFIXES = (".xml", ".parquet", ".jsonl", ".ndjson", ".json", ".txt", ".text", ".tok", "")


class ShardTexts(NamedTuple):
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


def _lines(path: Path) -> Iterator[str]:
    with reading(path) as file:
        try:
            yield from io.TextIOWrapper(file, "utf-8-sig")
        except UnicodeError as error:
            raise InputError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from error


def _record_texts(path: Path, records: Iterable[tuple[int, Any]], unit: str) -> Iterator[str]:
    for number, record in records:
        if not (isinstance(record, dict) and "text" in record and isinstance(record["text"], str | None)):
            raise InputError(f'{path}, {unit} {number}: expected a record with a string "text".')
        yield record["text"] or ""


def _texts(path: Path, skip_titles: frozenset[str]) -> Iterator[str]:
    match source_format(path):
        case ".xml":
            return (markup for title, markup in mediawiki.articles(path) if title not in skip_titles)
        case ".parquet":
            return _record_texts(path, enumerate(parquet_records(path, "text"), 1), "row")
        case ".jsonl" | ".ndjson" | ".json":
            return _record_texts(path, json_records(path, _lines(path)), "line")
        case _:
            return _lines(path)


def shard_texts(paths: Sequence[Path], characters: int, skip_titles: frozenset[str]) -> Iterator[ShardTexts]:
    """About ``characters`` for each shard. The same files always give the same shards, so a build can resume."""
    for path in paths:
        is_markup = source_format(path) == ".xml"
        texts: list[str] = []
        size = 0
        for text in _texts(path, skip_titles):
            texts.append(text)
            size += len(text) + 50  # what a document costs in memory even when it is empty
            if size >= characters:
                yield ShardTexts(texts, is_markup)
                texts, size = [], 0
        if texts:
            yield ShardTexts(texts, is_markup)
