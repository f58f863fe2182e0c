"""Known themes, as a user names them: from their words to a model's columns."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sklearn.base import clone

from advtopics.errors import InputError
from advtopics.text.vectorizer import BagOfWords
from advtopics.topics.naming import checked_name

Themes = Mapping[str, str | Iterable[str]]  # each name's words: a list, or a text with commas


def checked_themes(themes: Themes) -> dict[str, list[str]]:
    if not isinstance(themes, Mapping):
        raise InputError('Give themes as a dictionary, such as {"Fees": ["fee", "charge"]}.')
    checked: dict[str, list[str]] = {}
    for name, given in themes.items():
        parts = re.split("[,;，、]", given if isinstance(given, str) else ",".join(given))
        if not (words := [part.strip() for part in parts if part.strip()]):
            raise InputError(f'The theme "{name}" has no words. Write it as "{name}: WORD, WORD".')
        checked[checked_name(name, checked)] = words
    return checked


def keeping_theme_words(vectorizer: Any, themes: dict[str, list[str]]) -> Any:
    """A vectorizer for which a theme's words are no stop words, and its pairs of words are phrases."""
    if not (themes and isinstance(vectorizer, BagOfWords)):
        return vectorizer
    return clone(vectorizer).set_params(keep_words=[*vectorizer.keep_words, *sum(themes.values(), [])])


def theme_columns(themes: dict[str, list[str]], vectorizer: Any) -> tuple[list[list[int]], list[str]]:
    """Each theme's columns, and a note for each theme that has words which the vocabulary lacks."""
    columns, notes = [], []
    for name, words in themes.items():
        found = {word: _columns(word, vectorizer) for word in words}
        missing = ", ".join(f'"{word}"' for word in words if not found[word])
        if not any(found.values()):
            raise InputError(f'The theme "{name}" cannot be found: too few documents hold {missing}. Add other words.')
        if missing:
            notes.append(f'The theme "{name}" was found without {missing}, which too few documents hold.')
        columns.append(sorted(set().union(*found.values())))
    return columns, notes


def theme_names(names: list[str], about: dict[str, Any]) -> dict[str, Any]:
    """What a model's description gains. The themes are its estimator's first topics."""
    given = [names[fitted] if fitted < len(names) else None for (fitted,) in about["members"]]
    for name, size in zip(given, about["sizes"], strict=True):
        if name and not size:
            raise InputError(f'The theme "{name}" got no document: other themes have its words too. Give it its own.')
    return {"names": given, "is_named": [name is not None for name in given]}


def _columns(term: str, vectorizer: Any) -> set[int]:
    if isinstance(vectorizer, BagOfWords):
        return vectorizer.columns_with(term)
    wanted = "_".join(term.lower().split())
    return {n for n, word in enumerate(vectorizer.vocabulary_) if wanted in (word.lower(), *word.lower().split("_"))}
