"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from advtopics.errors import InputError

Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="CSV, TSV, xlsx, JSON Lines, Parquet, text, or a folder.")
]
Model = Annotated[Path, Argument(metavar="MODEL", help="A folder written by `fit`.")]
TextColumns = Annotated[
    list[str] | None,
    Option("--text-column", help="The column of text, if it is not obvious. Repeat it to join several."),
]
Encoding = Annotated[str, Option(help="Of text files; Excel's are cp1252 and utf-16.")]
Device = Annotated[str, Option(help="For networks and sentence encoders: auto, cpu, cuda or cuda:N.")]
MovedEncoder = Annotated[
    str | None, Option("--encoder", metavar="NAME_OR_FOLDER", help="The model's sentence encoder, if it has moved.")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1)]


def check_output(output: Path, model: Path, sources: list[Path]) -> None:
    from advtopics.topics.saving import OWN_FILES

    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if output.resolve() in (path.resolve() for path in [*sources, *(model / name for name in OWN_FILES)]):
        raise InputError(f"{output} is one of this command's inputs. Write to another file.")
    if any(path.is_dir() and output.resolve().is_relative_to(path.resolve()) for path in sources):
        raise InputError(f"{output} is inside a folder of this command's inputs. Write to another place.")


def source_name(files: list[Path], columns: list[str]) -> str:
    """What the documents are, for a reader of the page. It names no folder."""
    names = " and ".join(path.resolve().name for path in files) if len(files) <= 3 else f"{len(files)} files"
    return f"{names} ({' and '.join(columns)})" if columns else names
