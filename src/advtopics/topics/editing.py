"""Renaming, merging and dropping topics. Only the description changes: the estimator stays as it was fitted."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from advtopics.errors import InputError
from advtopics.evaluation.topics import collapse_warning, diversity
from advtopics.topics.naming import checked_name
from advtopics.topics.saving import SavedModel


def edited(
    model: SavedModel, merge: Iterable[Iterable[int]], names: Mapping[int, str], drop: Iterable[int]
) -> tuple[dict[str, Any], list[list[int]]]:
    """The new description, and for each new topic its numbers in ``model``."""
    old, sizes = model.about, model.about.get("sizes")
    groups = _groups(len(model.members), merge, names, drop)
    if sizes and len(groups) < len(sizes):
        groups.sort(key=lambda group: -sum(sizes[topic] for topic in group))

    def summed(rows: Any) -> list[Any]:
        return [np.sum([rows[topic] for topic in group], axis=0).tolist() for group in groups]

    about = dict(old, members=[[member for topic in group for member in model.members[topic]] for group in groups])
    about["member_sizes"] = model.member_sizes
    about["coherence"] = [old["coherence"][group[0]] if len(group) == 1 else None for group in groups]
    about["names"], about["is_named"] = _names(model, groups, names)
    about |= {key: summed(old[key]) for key in ("sizes", "table") if key in old}
    if "typical" in old:  # format 1
        about["typical"] = [[entry for topic in group for entry in old["typical"][topic]] for group in groups]
    if len(groups) < len(model.members):
        about.pop("scores", None)
        words = SavedModel(about, model.files).words()
        about |= {"diversity": diversity(words), "warning": collapse_warning(words)}
    return about, groups


def _groups(
    n_topics: int, merge: Iterable[Iterable[int]], names: Mapping[int, str], drop: Iterable[int]
) -> list[list[int]]:
    try:
        merges, dropped = [list(group) for group in merge], list(drop)
    except TypeError:
        raise InputError("Give lists of topics: merge=[[2, 16]], drop=[7].") from None
    for topic in [*sum(merges, []), *names, *dropped]:
        if not (isinstance(topic, Integral) and 0 <= int(topic) < n_topics):
            raise InputError(f"There is no topic {topic!r}: this model's are 0 to {n_topics - 1}.")
    if both := set(dropped) & {*sum(merges, []), *names}:
        raise InputError(f"Topic {min(both)} is dropped, so it cannot also be merged or named.")
    groups = {topic: [topic] for topic in range(n_topics) if topic not in dropped}
    for topics in merges:
        if len(set(topics)) < 2:
            raise InputError("A merge needs two different topics or more, such as 2,16.")
        joined = sorted({member for topic in topics for member in groups[topic]})
        groups |= dict.fromkeys(joined, joined)
    if not groups:
        raise InputError("That would drop every topic.")
    return [group for topic, group in groups.items() if topic == group[0]]


def _names(model: SavedModel, groups: list[list[int]], given: Mapping[int, str]) -> tuple[list[str | None], list[bool]]:
    """A topic keeps its name. A merged one keeps a name that a user gave, and otherwise gets one from its words."""
    old, was_named = model.names(), model.about.get("is_named") or [False] * len(model.members)
    names, is_named = list[str | None](), []
    for group in groups:
        new = list(dict.fromkeys(given[topic] for topic in group if topic in given))
        if len(new) > 1:
            raise InputError(f'Topics that are merged have one name, and not both "{new[0]}" and "{new[1]}".')
        kept = [old[topic] for topic in group if was_named[topic] or len(group) == 1]
        choices = [*new, *kept]
        names.append(checked_name(choices[0], filter(None, names)) if choices else None)
        is_named.append(bool(new) or any(was_named[topic] for topic in group))
    return names, is_named
