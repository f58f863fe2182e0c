"""Progress bars and messages, always on standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from advtopics.errors import printable

T = TypeVar("T")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def is_watched() -> bool:
    """Whether a bar would be seen. In a pipe or a log it is only noise."""
    return sys.stderr.isatty()


def track(items: Iterable[T], activity: str, total: int | None = None, show: bool = True) -> Iterator[T]:
    """Iterate with a bar on a terminal, and with one line at the start anywhere else."""
    if show and is_watched():
        from rich import console, markup, progress

        yield from progress.track(
            items, markup.escape(activity), total, console=console.Console(stderr=True), transient=True
        )
        return
    if show:
        say(f"{activity} ...")
    yield from items
