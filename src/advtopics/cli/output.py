"""What several commands print."""

import sys
from typing import TYPE_CHECKING

from advtopics.errors import printable
from advtopics.progress import say

if TYPE_CHECKING:
    from advtopics.topics.saving import SavedModel


def show_topics(saved: "SavedModel", top: int) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    numbers = (Column(name, justify="right") for name in ("Topic", "Documents", "Coherence"))
    table = Table(*numbers, Column("Words", overflow="fold"), box=None, pad_edge=False)
    for topic, words in enumerate(saved.words(top)):
        size = f"{saved.about['sizes'][topic]:,}" if "sizes" in saved.about else ""
        table.add_row(str(topic), size, f"{saved.about['coherence'][topic]:.2f}", printable(" ".join(words)))
    Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 10_000).print(table)


def say_without_topic(n_empty: int, n_unfitting: int, n_documents: int) -> None:
    if n_empty:
        say(f"{n_empty:,} of {n_documents:,} documents have no known word, and so no topic.")
    if n_unfitting:
        say(f"{n_unfitting:,} of {n_documents:,} documents ({n_unfitting / n_documents:.0%}) fit no topic.")
