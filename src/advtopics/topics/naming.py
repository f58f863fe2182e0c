"""Short, distinct names for topics, and which topics say nearly the same."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from advtopics.errors import InputError
from advtopics.evaluation.topics import word_distributions

NAME_WORDS, NAME_CHARACTERS = 3, 36  # a name stops at either, once it has two words
MAX_NAME_CHARACTERS = 80  # of one that a user gives
CANDIDATES = 8
COMPARED_WORDS = 15
NEAR_DUPLICATE = 0.5
NO_WEIGHT = 1e-100


def best_words(weights: np.ndarray, n_words: int) -> np.ndarray:
    """Their numbers. A word of no weight is in none of the topic's documents, and is listed only to make two."""
    best = np.argsort(-weights, kind="stable")[:n_words]
    return best[: max(2, np.count_nonzero(weights[best] > NO_WEIGHT))] if weights.min() >= 0 else best


def checked_name(name: str, taken: Iterable[str]) -> str:
    name = " ".join(str(name).encode("utf-8", "replace").decode().split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise InputError(f'A name needs from 1 to {MAX_NAME_CHARACTERS} characters; "{name[:100]}" has {len(name)}.')
    if name.casefold() in map(str.casefold, taken):
        raise InputError(f'Two topics would be named "{name}". Give each its own name, or merge them.')
    return name


def topic_names(components: np.ndarray, vocabulary: Sequence[str], given: Sequence[str | None]) -> list[str]:
    """The ``given`` names, and for the rest their leading words: first those that no other topic weighs more."""
    names, taken = [], {frozenset(name.casefold().split(", ")) for name in given if name}
    distributions = word_distributions(components)
    strongest = distributions.max(axis=0)
    for topic, (weights, name) in enumerate(zip(distributions, given, strict=True)):
        if name is None:
            best = best_words(components[topic], CANDIDATES)
            ranks = np.arange(1, len(best) + 1) * np.where(weights[best] < strongest[best], NAME_WORDS + 0.5, 1)
            words = _without_repeats(vocabulary[number] for number in best[np.argsort(ranks, kind="stable")])
            words = words if components[topic].any() else ["empty"]
            choices = [words[:length] for length in range(_name_length(words), len(words) + 1)]
            chosen = next(
                (c for c in choices if frozenset(map(str.casefold, c)) not in taken), [*choices[0], str(topic)]
            )
            taken.add(frozenset(map(str.casefold, chosen)))
            name = ", ".join(chosen)
        names.append(name)
    return names


def _without_repeats(words: Iterable[str]) -> list[str]:
    """Of "card" and "credit card", only the first."""
    kept, seen = [], set[str]()
    for word in words:
        if seen.isdisjoint(parts := word.casefold().split("_")):
            kept.append(word.replace("_", " "))
            seen.update(parts)
    return kept


def _name_length(words: list[str]) -> int:
    return min(len(words), NAME_WORDS if len(", ".join(words[:NAME_WORDS])) <= NAME_CHARACTERS else NAME_WORDS - 1)


def similarities(components: np.ndarray) -> np.ndarray:
    """Between each two topics: how far their leading words overlap, from 0 to 1. Higher ranks count for more."""
    of_rank = 1 / np.sqrt(3 + np.arange(min(COMPARED_WORDS, components.shape[1])))
    weights = np.zeros(components.shape, np.float32)
    for row, topic in zip(weights, components, strict=True):
        best = best_words(topic, COMPARED_WORDS)
        row[best] = of_rank[: len(best)]
    return weights @ weights.T / (of_rank @ of_rank)


def near_duplicates(components: np.ndarray) -> list[list[int]]:
    """Groups of topics in which every two are nearly the same, the closest first."""
    alike, groups = similarities(components), {topic: [topic] for topic in range(len(components))}
    pairs = sorted(np.argwhere(np.triu(alike, 1) >= NEAR_DUPLICATE).tolist(), key=lambda pair: -alike[*pair])
    for first, second in pairs:
        joined = sorted({*groups[first], *groups[second]})
        if all(alike[pair] >= NEAR_DUPLICATE for pair in combinations(joined, 2)):
            groups |= dict.fromkeys(joined, joined)
    return [list(group) for group in dict.fromkeys(tuple(groups[first]) for first, _ in pairs) if len(group) > 1]
