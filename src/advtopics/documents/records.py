"""JSON Lines and Parquet, as streams of records. Users' tables and an index's sources are both read through these."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from advtopics.errors import InputError
from advtopics.files import reading

PARQUET_BLOCK = 1024  # records


def json_records(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """The number and the JSON value of each line that is not blank. ``path`` names the file in errors."""
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            try:
                yield number, json.loads(line)
            except json.JSONDecodeError as error:
                line_number = number + line.rstrip().count("\n", 0, error.pos)  # a whole array may come as one line
                raise InputError(f"{path}, line {line_number} is not JSON: {error.msg}.") from error


def parquet_records(path: Path, column: str | None = None) -> Iterator[dict[str, Any]]:
    """Each row by column name. With ``column``, no other column is read."""
    import pyarrow
    from pyarrow import parquet

    with reading(path) as file:
        try:
            table = parquet.ParquetFile(file)
            names = table.schema_arrow.names
            if column is not None and column not in names:
                raise InputError(f'{path} has no column "{column}". Its columns are: {", ".join(names)}.')
            for block in table.iter_batches(PARQUET_BLOCK, columns=[column] if column else None, use_threads=False):
                yield from block.to_pylist()
        except pyarrow.ArrowException as error:
            raise InputError(f"{path} is truncated or is not a Parquet file ({error}).") from error
