"""``advtopics transform``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from advtopics.cli.options import Device, Encoding, Files, Model, MovedEncoder, TextColumns, check_output
from advtopics.cli.output import say_without_topic
from advtopics.progress import say


def transform(
    model: Model,
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help=".csv, .tsv, .xlsx, .parquet or .jsonl")],
    text_columns: TextColumns = None,
    encoding: Encoding = "utf-8",
    device: Device = "auto",
    encoder: MovedEncoder = None,
) -> None:
    """Write the files' own rows and columns, with each row's main topic, from 0, and each topic's share."""
    from advtopics.documents.table_output import check_format
    from advtopics.documents.user_files import ReadOptions, open_files

    check_output(output, model, files)
    check_format(output)
    from advtopics.topics.labelling import label_files
    from advtopics.topics.topics import load_topics

    fitted = load_topics(model, device=device, encoder=encoder)
    with open_files(files, ReadOptions(text_columns or [], None, encoding, fitted.text_columns)) as opened:
        tally = label_files(fitted, opened, output)
    say_without_topic(tally.n_empty, tally.n_unfitting, tally.n_rows)
    if not (tally.n_empty or tally.n_unfitting):
        say("Every document fits a topic.")
    elif "sizes" in fitted.about:
        share = 1 - sum(fitted.about["sizes"]) / fitted.about["n_documents"]
        say(f"Of the documents that the model was fitted on, {share:.0%} have no topic.")
    say(f"Wrote {tally.n_rows:,} rows to {output}.")
