"""``advtopics coherence``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from advtopics.errors import InputError
from advtopics.progress import say

MISSING_SHOWN = 50


def coherence(
    index: Annotated[Path, Argument(metavar="INDEX")],
    topics: Annotated[
        Path, Argument(metavar="TOPICS.txt", help="A topic a line, as people, MALLET or gensim write them.")
    ],
    measure: Annotated[
        list[str] | None, Option(help="c_a, c_p, npmi, c_v, uci, umass or gensim_c_v. [default: the first six]")
    ] = None,
    gamma: Annotated[
        float | None, Option(help="The power in C_A and C_V. Palmetto had 2 until 2022. [default: 1]")
    ] = None,
    floor: Annotated[
        str, Option(help="Palmetto's count floor: scaled to the index's size, palmetto, or none.")
    ] = "scaled",
    as_tables: Annotated[
        bool, Option("--as-tables", help="Score as the pipeline's tables do: ten words, and gamma 2 in C_A alone.")
    ] = False,
    encoding: Annotated[str, Option(help="Of the topics file.")] = "utf-8",
) -> None:
    """Score topics on an index, as CSV on standard output."""
    from advtopics.coherence.index import Index
    from advtopics.coherence.measures import PALMETTO
    from advtopics.coherence.scoring import score_topics
    from advtopics.documents.topic_lists import read_topics

    opened, given, measures = Index(index), read_topics(topics, encoding), measure or list(PALMETTO)
    gammas = dict.fromkeys(("c_a", "c_v"), 1 if gamma is None else gamma)
    if as_tables:
        from advtopics.experiments.scoring import GAMMA, SCORED_WORDS

        if gamma is not None or floor != "scaled":
            raise InputError("--as-tables sets the gamma and the floor. Leave out --gamma and --floor.")
        given, gammas = [words[:SCORED_WORDS] for words in given], gammas | GAMMA
        measures = measure or [*PALMETTO, "gensim_c_v"]
    result = score_topics(opened, given, measures, gamma=gammas, floor=floor)
    print(",".join(["topic", *result.scores]))
    for topic, scores in enumerate(zip(*result.scores.values(), strict=True)):
        print(",".join([str(topic), *(repr(float(score)) for score in scores)]))
    say(f"Gamma is {gammas['c_a']:g} in c_a and {gammas['c_v']:g} in c_v, and the floor is {floor}.")
    say("Means: " + ", ".join(f"{name} {scores.mean():.6f}" for name, scores in result.scores.items()))
    say(
        f"Index {opened.id} ({opened.n_tokens:,} tokens) has {result.coverage.mean():.1%} of the words; "
        f"{result.unseen_pairs.mean():.1%} of the pairs are unseen. Diversity is {result.diversity:.2f}."
    )
    if missing := result.missing_words:
        more = f" and {len(missing) - MISSING_SHOWN} more" if len(missing) > MISSING_SHOWN else ""
        say(f"Not in the index: {' '.join(missing[:MISSING_SHOWN])}{more}")
    if result.warning:
        say(f"Warning: {result.warning}")
