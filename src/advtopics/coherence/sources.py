"""Reading a reference corpus as the documents of one shard after another."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from advtopics.documents import mediawiki
from advtopics.documents.document import MAX_CHARACTERS, TOO_LONG
from advtopics.documents.lines import lines
from advtopics.documents.records import json_records, read_parquet
from advtopics.errors import InputError
from advtopics.files import format_suffix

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
    return lines(path, "UTF-8", advice="Save it as UTF-8.")


def _checked(path: Path, unit: str, values: Iterable[tuple[int, Any]]) -> Iterator[str]:
    for number, text in values:
        if not isinstance(text, str | None):
            raise InputError(f'{path}, {unit} {number}: expected a record with a string "text".')
        if text and len(text) > MAX_CHARACTERS:
            raise InputError(f"{path}, {unit} {number} {TOO_LONG}")
        yield text or ""


def _json_text(record: Any) -> Any:
    return record.get("text", record) if isinstance(record, dict) else [record]


def _texts(path: Path, skip_titles: frozenset[str]) -> Iterator[str]:
    match source_format(path):
        case ".xml":
            return (markup for title, markup in mediawiki.articles(path) if title not in skip_titles)
        case ".parquet":
            return _checked(path, "row", enumerate((row[0] for row in read_parquet(path, "text").rows), 1))
        case ".jsonl" | ".ndjson" | ".json":
            return _checked(path, "line", ((n, _json_text(record)) for n, record in json_records(path, _lines(path))))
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
