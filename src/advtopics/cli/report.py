"""``advtopics report``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from advtopics.cli.options import Device, Encoding, Model, MovedEncoder, TextColumns, check_output, source_name
from advtopics.errors import InputError
from advtopics.progress import say


def report(
    model: Model,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT.html")],
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE...]", help="Documents to show on the page. Without them it has none."),
    ] = None,
    by: Annotated[list[str] | None, Option(metavar="COLUMN", help="Compare its groups. It can be repeated.")] = None,
    time: Annotated[str | None, Option(metavar="COLUMN", help="A column of dates, to show trends.")] = None,
    period: Annotated[
        str | None, Option(help="day, week, month, quarter or year. [default: to suit the dates]")
    ] = None,
    date_order: Annotated[str | None, Option(help="dmy, mdy or ymd, if 03/04/2024 could be either.")] = None,
    text_columns: TextColumns = None,
    encoding: Encoding = "utf-8",
    device: Device = "auto",
    encoder: MovedEncoder = None,
) -> None:
    """Write a page for exploring a model's topics. It is one file, and works offline."""
    check_output(output, model, files or [])
    if (by or time) and not files:
        raise InputError("--by and --time name columns of a file. Name that file after the model.")
    if (period or date_order) and not time:
        raise InputError("--period and --date-order are about the column that --time names.")
    import pandas as pd

    from advtopics.documents.columns import column_number
    from advtopics.documents.user_files import ReadOptions, open_files
    from advtopics.topics.topics import load_topics

    fitted = load_topics(model, device=device, encoder=encoder)
    if not files:
        fitted.report(output)
        say(f"Wrote {output}. To show documents too, name their file after the model.")
        return
    texts, cells = {}, dict[str, list[Any]]({name: [] for name in [*(by or []), *filter(None, [time])]})
    with open_files(files, ReadOptions(text_columns or [], None, encoding, fitted.text_columns)) as opened:
        places = {name: column_number(files[0], opened.columns, name, "Choose one of those.") for name in cells}
        for number, row in opened.filled_rows():
            texts[number] = row.document.text
            for name, place in places.items():
                cells[name].append(row.cells[place])
    compared = {"by": {opened.columns[places[name]]: cells[name] for name in by or []}, "time": cells.get(time or "")}
    source = source_name(files, opened.text_columns)
    numbered = pd.Series(texts, dtype=object)  # as `transform` numbers them
    for note in fitted.report(output, numbered, **compared, period=period, date_order=date_order, source=source):
        say(note)
    say(f"Wrote {output}. It quotes the documents: share it as you would them.")
