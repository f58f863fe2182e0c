"""``advtopics transform``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from advtopics.cli.options import Encoding, Files, Model, TextColumn, check_output
from advtopics.cli.output import say_empty
from advtopics.progress import say


def transform(
    model: Model,
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT.csv")],
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a CSV with a row for each document: its main topic, from 0, and each topic's share."""
    from advtopics.documents.csv_output import write_csv
    from advtopics.documents.user_files import ReadOptions, read_documents
    from advtopics.files import atomic
    from advtopics.topics.topics import load_topics

    check_output(output, model, files)
    fitted = load_topics(model)
    documents, _ = read_documents(files, ReadOptions(text_column, None, encoding, fitted.about.get("text_column")))
    texts = [document.text for document in documents]
    frame = fitted.transform(texts).round(6).assign(text=texts).rename_axis("document")
    with atomic(output) as scratch:
        write_csv(frame, scratch)
    say_empty(int(frame["topic"].isna().sum()), len(frame))
    say(f"Wrote {len(frame):,} rows to {output}.")
