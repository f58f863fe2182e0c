"""JSON as a table: a record a line, or one value in any of the shapes that programs and pandas write."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from advtopics.documents.document import Sheet
from advtopics.documents.lines import lines, read_text
from advtopics.documents.records import json_records, parse_json
from advtopics.errors import InputError
from advtopics.files import format_suffix

MAX_WHOLE = 200_000_000  # characters of JSON that is not a record a line
MAX_DEPTH = 10


def _flat(record: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Nested objects as columns with dotted names."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        is_nested = isinstance(value, dict) and depth < MAX_DEPTH
        flat |= _flat(value, f"{prefix}{name}.", depth + 1) if is_nested else {prefix + name: value}
    return flat


def _record(path: Path, number: int, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return _flat(value)
    is_tokens = isinstance(value, list) and all(isinstance(token, str) and " " not in token for token in value)
    if value is None or isinstance(value, str) or is_tokens:
        return {"text": value}
    raise InputError(f"{path}, record {number} is not a JSON object, a string or a list of words.")


def _all_are(values: Iterable[Any], kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _records(path: Path, value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return [value]
    if {"columns", "data"} <= value.keys() and _all_are(value["data"], list) and _all_are(value["columns"], str | int):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]  # pandas' "split"
    if _all_are(value.values(), dict) and len({tuple(inner) for inner in value.values()}) == 1:
        inner = next(iter(value.values()))
        if inner and all(map(str.isdigit, inner)):  # by column, as pandas writes by default
            return [{name: column[row] for name, column in value.items()} for row in inner]
    lists = {name: inner for name, inner in _flat(value).items() if isinstance(inner, list) and inner}
    if len(lists) == len(value) and len(set(map(len, lists.values()))) == 1 and not _has_objects(lists.values()):
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]  # a list a column
    tables = [name for name, inner in lists.items() if _all_are(inner, dict) and name != "schema.fields"]
    if len(wrapped := tables or list(lists)) == 1:
        return lists[wrapped[0]]
    if not lists and len(value) > 1 and (_all_are(value.values(), dict) or all(map(str.isdigit, value))):
        return [{"key": key} | _record(path, n, inner) for n, (key, inner) in enumerate(value.items(), 1)]
    raise InputError(
        f"{path} is one JSON object, and it is not clear where its documents are. Its keys are: "
        f"{', '.join(islice(value, 20))}. Save them as a list of records, or a record a line in a .jsonl file."
    )


def _has_objects(lists: Iterable[list[Any]]) -> bool:
    return any(isinstance(inner[0], dict) for inner in lists)


def _is_a_record_a_line(path: Path, encoding: str) -> bool:
    try:
        top = list(islice(json_records(path, lines(path, encoding)), 2))
    except InputError:
        return format_suffix(path) != ".json" and not _opens_a_list(path, encoding)
    return len(top) != 1 or (format_suffix(path) != ".json" and not isinstance(top[0][1], list))


def _opens_a_list(path: Path, encoding: str) -> bool:
    return next((line.strip() for line in lines(path, encoding) if line.strip()), "") in ("[", "[{")


def _values(path: Path, encoding: str) -> Callable[[], Iterable[tuple[int, Any]]]:
    """A function that goes through the numbered records."""
    if _is_a_record_a_line(path, encoding):
        return lambda: json_records(path, lines(path, encoding))
    records = _records(path, parse_json(path, read_text(path, encoding, MAX_WHOLE)))
    return lambda: enumerate(records, 1)


def read_json_table(path: Path, encoding: str) -> Sheet:
    """It is read twice, since any record may bring a new column."""
    values = _values(path, encoding)
    columns = list(dict.fromkeys(name for numbered in values() for name in _record(path, *numbered)))
    return Sheet(columns, (list(map(_record(path, *numbered).get, columns)) for numbered in values()))
