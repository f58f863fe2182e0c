"""``advtopics generate``."""

from typing import Annotated

from typer import Option

from advtopics.cli.options import Model, Seed


def generate(
    model: Model,
    topic: Annotated[int, Option(help="The topic's number, from 0.")],
    number: Annotated[int, Option("--number", "-n", min=1, max=1000, help="Of sentences.")] = 5,
    seed: Seed = 0,
) -> None:
    """Print sentences that a TIGAN writes for one topic."""
    from advtopics.topics.topics import load_topics

    print("\n".join(load_topics(model).sentences(topic, number, seed)))
