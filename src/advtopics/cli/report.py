"""``advtopics report``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from advtopics.cli.options import Device, Encoding, Model, MovedEncoder, TextColumns, check_output
from advtopics.progress import say


def report(
    model: Model,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT.html")],
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE...]", help="Documents to show on the page. Without them it has none."),
    ] = None,
    text_columns: TextColumns = None,
    encoding: Encoding = "utf-8",
    device: Device = "auto",
    encoder: MovedEncoder = None,
) -> None:
    """Write a page for exploring a model's topics. It works offline."""
    check_output(output, model, files or [])
    if files:
        from advtopics.documents.user_files import ReadOptions, read_documents
        from advtopics.topics.topics import load_topics

        fitted = load_topics(model, device=device, encoder=encoder)
        documents, _ = read_documents(files, ReadOptions(text_columns or [], None, encoding, fitted.text_columns))
        fitted.report(output, [document.text for document in documents])
        say(f"Wrote {output}. It quotes some of the documents: share it as you would them.")
    else:
        from advtopics.topics.page.render import write_page
        from advtopics.topics.saving import SavedModel

        write_page(SavedModel.read(model), output)
        say(f"Wrote {output}. To show typical documents too, name their file after the model.")
