"""What several commands print."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from advtopics.errors import printable
from advtopics.progress import say

if TYPE_CHECKING:
    from advtopics.topics.saving import SavedModel

SHOWN_DUPLICATES = 5


def show_topics(saved: "SavedModel", top: int, old_numbers: list[list[int]] | None = None) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    columns = {"Topic": [str(topic) for topic in range(len(saved.members))]}
    if old_numbers:
        columns["Was"] = [",".join(map(str, numbers)) for numbers in old_numbers]
    if "sizes" in saved.about:
        columns["Documents"] = [f"{size:,}" for size in saved.about["sizes"]]
    headings = [Column(name, justify="right") for name in columns]
    columns |= {"Name": saved.names(), "Words": [" ".join(words) for words in saved.words(top)]}
    headings += [Column(name, overflow="fold") for name in ("Name", "Words")]
    table = Table(*headings, box=None, pad_edge=False)
    for cells in zip(*columns.values(), strict=True):
        table.add_row(*map(printable, cells))
    Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 10_000).print(table)


def say_near_duplicates(saved: "SavedModel", folder: Path) -> None:
    if not (groups := saved.near_duplicates()):
        return
    names = saved.names()
    for group in groups[:SHOWN_DUPLICATES]:
        say("Nearly the same: " + " and ".join(f"{topic} ({names[topic]})" for topic in group) + ".")
    merges = [part for group in groups[:SHOWN_DUPLICATES] for part in ("--merge", ",".join(map(str, group)))]
    say(f"To merge them: {shlex.join(['advtopics', 'edit', str(folder), '-o', f'{folder}-merged', *merges])}")


def say_without_topic(n_empty: int, n_unfitting: int, n_documents: int) -> None:
    if n_empty:
        say(f"{n_empty:,} of {n_documents:,} documents have no known word, and so no topic.")
    if n_unfitting:
        say(f"{n_unfitting:,} of {n_documents:,} documents ({n_unfitting / n_documents:.0%}) fit no topic.")
