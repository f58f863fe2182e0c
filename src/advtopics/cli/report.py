"""``advtopics report``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from advtopics.cli.options import Model, check_output
from advtopics.progress import say


def report(model: Model, output: Annotated[Path, Option("--output", "-o", metavar="OUT.html")]) -> None:
    """Write a page for exploring a model's topics. It works offline."""
    from advtopics.topics.page.render import write_page
    from advtopics.topics.saving import SavedModel

    check_output(output, model, [])
    write_page(SavedModel.read(model), output)
    say(f"Wrote {output}.")
