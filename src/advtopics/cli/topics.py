"""``advtopics topics``."""

import sys
from typing import Annotated

from typer import Option

from advtopics.cli.options import Model
from advtopics.cli.output import say_near_duplicates, show_topics


def topics(model: Model, top: Annotated[int, Option(min=1, help="Words for each topic.")] = 10) -> None:
    """Print a model's topics. When piped: a topic a line, its words separated by spaces."""
    from advtopics.topics.saving import SavedModel

    saved = SavedModel.read(model)
    if sys.stdout.isatty():
        show_topics(saved, top)
        say_near_duplicates(saved, model)
    else:
        print("\n".join(" ".join(words) for words in saved.words(top)))
