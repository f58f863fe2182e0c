"""``advtopics edit``."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from advtopics.cli.options import Model
from advtopics.cli.output import say_near_duplicates, show_topics
from advtopics.errors import InputError
from advtopics.progress import say


def _numbers(given: str, option: str) -> list[int]:
    if not re.fullmatch(r"\s*\d{1,9}(\s*,\s*\d{1,9})*\s*", given):
        raise InputError(f'{option} takes topic numbers with commas between them, such as 2,16, and not "{given}".')
    return [int(number) for number in given.split(",")]


def _names(assignments: list[str]) -> dict[int, str]:
    names: dict[int, str] = {}
    for assignment in assignments:
        if not (found := re.fullmatch(r"\s*(\d{1,9})\s*=(.*)", assignment, re.DOTALL)):
            raise InputError(f'--name takes NUMBER=NAME, such as "3=Fees", and not "{assignment}".')
        if names.setdefault(int(found[1]), found[2]) != found[2]:
            raise InputError(f"Topic {found[1]} is given two names.")
    return names


def edit(
    model: Model,
    output: Annotated[Path, Option("--output", "-o", metavar="NEW", help="The folder to save the new model in.")],
    merge: Annotated[list[str] | None, Option(metavar="2,16", help="Topics to make one.")] = None,
    names: Annotated[list[str] | None, Option("--name", metavar='"3=Fees"', help="A topic's new name.")] = None,
    drop: Annotated[list[str] | None, Option(metavar="7", help="A topic whose documents get none.")] = None,
) -> None:
    """Rename, merge and drop topics. Each option can be repeated, and all numbers are MODEL's."""
    from advtopics.topics.editing import edited
    from advtopics.topics.saving import SavedModel

    if not (merge or names or drop):
        raise InputError("There is nothing to change. Use --name, --merge or --drop.")
    merges = [_numbers(group, "--merge") for group in merge or []]
    dropped = [topic for entry in drop or [] for topic in _numbers(entry, "--drop")]
    saved = SavedModel.read(model)
    about, old_numbers = edited(saved, merges, _names(names or []), dropped)
    new = SavedModel(about, saved.files)
    new.write(output)
    show_topics(new, 10, old_numbers if len(new.members) < len(saved.members) else None)
    say_near_duplicates(new, output)
    say(f"Saved {output}.")
