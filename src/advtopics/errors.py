"""The errors that a person can put right. The command and the stages print these without a traceback."""

import difflib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, option or parameter cannot be used; the message names the cause and the way out."""


class TrainingError(RuntimeError):
    """A fit failed, and its result was not stored."""


def printable(text: str) -> str:
    """A user's text with its control characters spelled out, so that none reaches a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def hint(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not one of ``known``."""
    choices = list(known)
    return InputError(f'There is no {kind} "{name}".{hint(name, choices)} Choose from: {", ".join(choices)}.')


@contextmanager
def exit_on_error() -> Iterator[None]:
    """End the process with a one-line message on a user's mistake."""
    try:
        yield
    except (InputError, TrainingError) as error:
        sys.exit(printable(f"Error: {error}"))
    except OSError as error:
        sys.exit(printable(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}"))
    except MemoryError:
        sys.exit("Error: There is not enough memory. Use fewer documents, words or topics.")
