"""``advtopics index``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from advtopics.progress import say


def index(
    sources: Annotated[
        list[Path], Argument(metavar="SOURCE...", help="MediaWiki XML, Parquet, JSON Lines, text, or a folder of them.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="INDEX", help="The folder to build it in.")],
    pretokenized: Annotated[
        bool, Option("--pretokenized", help="A document a line, split at spaces, unchanged.")
    ] = False,
    language: Annotated[
        str, Option(help="For stop words and lemmas: a code such as de, several such as de,en, or none.")
    ] = "en",
) -> None:
    """Index a reference corpus. Run it again to resume."""
    from advtopics.coherence.build import build_index
    from advtopics.text.tokeniser import Tokeniser

    built = build_index(sources, output, Tokeniser(language, pretokenized=pretokenized), progress=True)
    say(f"{output}: index {built.id} of {built.n_documents:,} documents and {built.n_tokens:,} tokens.")
