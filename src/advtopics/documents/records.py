"""JSON Lines and Parquet, as streams of records. Users' tables and an index's sources are both read through these."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from advtopics.documents.document import Sheet
from advtopics.errors import InputError
from advtopics.files import reading

PARQUET_BLOCK = 1024  # records


def parse_json(path: Path, text: str, first_line: int = 1) -> Any:
    """``path`` and ``first_line`` say where the text is from, in errors."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + text.rstrip().count("\n", 0, error.pos)
        raise InputError(f"{path}, line {line} is not JSON: {error.msg}.") from error
    except RecursionError as error:
        raise InputError(f"{path}, line {first_line} is nested too deeply to be read.") from error
    except ValueError as error:
        raise InputError(f"{path}, line {first_line} holds a number with too many digits. Put it in quotes.") from error


def json_records(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """The number and the JSON value of each line that is not blank."""
    return ((number, parse_json(path, line, number)) for number, line in enumerate(lines, 1) if not line.isspace())


@contextmanager
def _parquet(path: Path) -> Iterator[Any]:
    import pyarrow
    from pyarrow import parquet

    with reading(path) as file:
        try:
            yield parquet.ParquetFile(file)
        except pyarrow.ArrowException as error:
            raise InputError(f"{path} is truncated or is not a Parquet file ({error}).") from error


def read_parquet(path: Path, column: str | None = None) -> Sheet:
    """With ``column``, no other column is read. The fields of a nested column are columns with dotted names."""
    with _parquet(path) as file:
        schema = file.schema_arrow
    if column is not None and column not in schema.names:
        raise InputError(f'{path} has no column "{column}". Its columns are: {", ".join(schema.names)}.')
    chosen = [column] if column else schema.names
    flat = schema.empty_table().select(chosen).flatten().schema

    def rows() -> Iterator[list[Any]]:
        import pyarrow

        with _parquet(path) as file:
            for block in file.iter_batches(PARQUET_BLOCK, columns=chosen, use_threads=False):
                columns = pyarrow.table(block).flatten().columns
                yield from map(list, zip(*(cells.to_pylist() for cells in columns), strict=True))

    return Sheet(flat.names, rows(), types=dict(zip(flat.names, flat.types, strict=True)))
