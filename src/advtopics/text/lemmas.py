"""Which word a lower-case form is an inflection of. No context is seen, so a form always gets the same answer."""

from functools import cache, lru_cache
from importlib import metadata
from importlib.resources import files
from typing import Any

REGULAR_ENDINGS = ("s", "ed", "ing")
REMEMBERED = 1 << 18


def dictionary_versions() -> list[str]:
    """Another version may give other lemmas."""
    return [metadata.version(name) for name in ("lemminflect", "simplemma")]


@cache
def _own_words() -> frozenset[str]:
    """English forms that mostly mean something other than the word that they seem to inflect. Model-written."""
    return frozenset(files("advtopics.text").joinpath("own_words_en.txt").read_text("utf-8").split())


@cache
def _english_dictionary() -> dict[str, dict[str, tuple[str, ...]]]:
    """Each form's lemmas by part of speech. lemminflect's own look-up makes a deep copy, which costs far more."""
    from lemminflect import Lemmatizer

    forms, corrections = Lemmatizer()._getLemmaDict(), Lemmatizer()._getOverridesDict()
    return forms | {form: forms.get(form, {}) | lemmas for form, lemmas in corrections.items()}


@cache
def english_forms() -> dict[str, list[str]]:
    """Each lemma's forms."""
    forms: dict[str, list[str]] = {}
    for form in _english_dictionary():
        forms.setdefault(english_lemma(form) or form, []).append(form)
    return forms


def english_lemma(form: str) -> str | None:
    """The lemma, or None for a form that the dictionary lacks."""
    if form in _own_words():
        return form
    if (by_part := _english_dictionary().get(form)) is None:
        return None
    if len(by_part) == 1 and (form,) in by_part.values():  # most forms, and it saves time
        return form
    readings = [by_part[part] for part in ("NOUN", "VERB", "ADJ") if part in by_part]
    # An irregular form that is also a word stays that word: saw, left, rose, number.
    is_word = any(form in lemmas for lemmas in by_part.values())
    if is_word and not form.endswith(REGULAR_ENDINGS):
        return form
    lemma = next((lemmas[0] for lemmas in readings if lemmas[0] != form), form)
    # A plural goes wherever its singular goes: findings, finding, find.
    return english_lemma(lemma) or lemma if form.endswith("s") and len(lemma) < len(form) else lemma


@cache
def lemma_languages() -> frozenset[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return frozenset(SUPPORTED_LANGUAGES)


@cache
def _lemmatiser() -> Any:
    from simplemma import Lemmatizer

    return Lemmatizer(cache_max_size=0)


@lru_cache(maxsize=REMEMBERED)
def simplemma_lemma(form: str, language: str) -> str:
    # In lower case a German noun would be taken for a verb: haus, hausen.
    return _lemmatiser().lemmatize(form.capitalize() if language == "de" else form, language)


def lemma(form: str, languages: tuple[str, ...]) -> str:
    """The lemma in the first of the languages that knows the form as an inflection, or the form itself."""
    for language in languages:
        if language == "en":
            if found := english_lemma(form):
                return found
        elif language in lemma_languages():
            # Twice, since a lemma may itself be an inflection: griechischen, Griechische, griechisch.
            found = simplemma_lemma(simplemma_lemma(form, language).lower(), language).lower()
            if found != form and found.isalpha():
                return found
    return form
