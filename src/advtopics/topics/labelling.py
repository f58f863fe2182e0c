"""Giving a user's own table back with each row's topics, in bounded memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow

from advtopics.documents.table_output import Block, write_table
from advtopics.documents.user_files import Row, UserFiles
from advtopics.topics.topics import Topics

# A block of rows ends at either.
BLOCK_CHARACTERS = 20_000_000
BLOCK_CELLS = 2_000_000
DIGITS = 6


class Tally(NamedTuple):
    n_rows: int
    n_empty: int  # with no known word
    n_unfitting: int  # with shares, but too unlike any topic


def _blocks(rows: Iterable[Row], n_columns: int) -> Iterator[list[Row]]:
    block, size = list[Row](), 0
    for row in rows:
        block.append(row)
        size += sum(len(cell) for cell in row.cells if isinstance(cell, str))
        if size >= BLOCK_CHARACTERS or len(block) * n_columns >= BLOCK_CELLS:
            yield block
            block, size = [], 0
    if block:
        yield block


def input_names(columns: list[str], added: list[str]) -> list[str]:
    """The input's own names, with ``_input`` after any that is taken."""
    names: list[str] = []
    for name in columns:
        own = name
        while name in added or name in names or (name != own and name in columns):
            name += "_input"
        names.append(name)
    return names


def label_files(topics: Topics, files: UserFiles, output: Path) -> Tally:
    """Write the files' own columns, then each row's number, topic, any class, and shares."""
    shares, names = [f"topic_{n}" for n in range(len(topics.components))], topics.names()
    added = ["document", "topic", "topic_name", *(["label"] if topics.estimator.supervised else []), *shares]
    own = input_names(files.columns, added)
    types = {
        name: files.types[column] for name, column in zip(own, files.columns, strict=True) if column in files.types
    }
    n_rows = n_empty = n_without_topic = 0

    def labelled() -> Iterator[Block]:
        nonlocal n_rows, n_empty, n_without_topic
        for rows in _blocks(files.rows(), len(own) + len(added)):
            frame = topics.transform([row.document.text for row in rows])
            columns: dict[str, Any] = {name: _cells(frame[name]) for name in ("topic", "label") if name in frame}
            columns["document"] = np.arange(n_rows, n_rows + len(rows))
            columns["topic_name"] = [None if topic is None else names[topic] for topic in columns["topic"]]
            columns |= dict(zip(shares, frame[shares].to_numpy().T.round(DIGITS), strict=True))
            n_rows, n_without_topic = n_rows + len(rows), n_without_topic + columns["topic"].count(None)
            n_empty += int(frame[shares[0]].isna().sum())
            yield [*map(list, zip(*(row.cells for row in rows), strict=True)), *(columns[name] for name in added)]

    write_table(output, own + added, labelled(), types | {"topic": pyarrow.int64()})
    return Tally(n_rows, n_empty, n_without_topic - n_empty)


def _cells(column: Any) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()
