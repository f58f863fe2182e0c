"""From the forms of people's text to words: which forms are one word, and which are no word at all.

A form's *spelling* is its lower case, without the dots and hyphens of a term. Its *key* is what it shares with the
other forms of its word, and is never shown.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from advtopics.errors import InputError
from advtopics.text.forms import MARKS, follows_an_end, read_forms
from advtopics.text.languages import accepted
from advtopics.text.lemmas import english_lemma, lemma
from advtopics.text.segments import is_fragment, is_unspaced
from advtopics.text.tokens import Tokens, among

# In capitals these are names, though in lower case they are function words of some language.
ACRONYMS = frozenset({"US", "WHO", "IT", "UN", "EU", "AI", "MIT", "LA", "ER", "OS"})
IN_ENGLISH_TITLES = {"the", "of", "and"}  # which texts in every language quote
LONGEST_ACRONYM = 4
NUMBER = re.compile(r"[\d_]+(?:st|nd|rd|th|s|am|pm|h|\+)?|\d+(?:bn|m|mn|x)")
LONGEST_STOP_PHRASE = 5  # a longer entry is a list of words
MOSTLY = 0.8
OWN_LANGUAGE_HITS = 3  # function words that show a text to be partly in a language that is not its main one


@dataclass
class Lexicon:
    languages: tuple[str, ...]
    lemmas: bool
    stop_entries: Sequence[str]
    keep_entries: Sequence[str]
    # Learned from a corpus.
    names: Collection[str] = field(default_factory=set)  # spellings that only look inflected, like Windows or Gates
    acronyms: Collection[str] = ACRONYMS

    def spelling(self, form: str) -> str:
        if "_" in form:
            return "_".join(self.spelling(part) for part in form.split("_") if part)
        if not form.isalpha():
            form = form.replace("-", "") if form[0] == "." else form.replace(".", "").replace("-", "")
        if form in self.acronyms:
            return form
        if "tr" in self.languages:
            return form.replace("I", "ı").replace("İ", "i").lower()
        return form.lower() if form.isascii() else form.replace("İ", "i").lower().replace("ı", "i")

    def stem(self, spelling: str) -> str:
        if not self.lemmas or spelling in self.acronyms:
            return spelling
        found = lemma(spelling, self.languages)
        may_be_plural = found[-1] == "s" and len(found) > 3 and found[-2] not in "isu" and "en" in self.languages
        return found[:-1] if may_be_plural and english_lemma(found) is None else found  # as in apps and iPhones

    def key(self, form: str) -> str:
        return self._key_of_spelling(self.spelling(form))

    def _key_of_spelling(self, spelling: str) -> str:
        if "_" in spelling:
            return "_".join(map(self._key_of_spelling, filter(None, spelling.split("_"))))
        return spelling if spelling in self.names else self.stem(spelling)

    def _entries(self, given: Sequence[str], kind: str) -> list[list[str]]:
        """The keys of each word or phrase. Commas and line ends separate entries."""
        if isinstance(given, str):
            raise InputError(f'The {kind} must be a list, not the string "{given}".')
        entries = []
        parts = (part for entry in given for part in re.split(r"[,;，、\t\r\n]", entry))
        for forms in read_forms(parts, self.languages).documents():
            keys = [key for form in forms if form not in MARKS for key in self.key(form).split("_")]
            entries += [[key] for key in keys] if len(keys) > LONGEST_STOP_PHRASE else [keys]
        return [entry for entry in entries if entry]

    @cached_property
    def stop_phrases(self) -> list[list[str]]:
        return self._entries(self.stop_entries, "stop words")

    @cached_property
    def kept(self) -> set[str]:
        return {"_".join(keys) for keys in self._entries(self.keep_entries, "words to keep")}

    @cached_property
    def _listed(self) -> frozenset[str]:
        """The function words of all its languages."""
        return frozenset().union(*(accepted()[code].function_words for code in self.languages))

    def _function_words(self, spellings: list[str], keys: list[str]) -> np.ndarray:
        """Of shape (languages, forms)."""
        found = np.zeros((len(self.languages), len(keys)), bool)
        for row, code in zip(found, self.languages, strict=True):
            listed = accepted()[code].function_words
            row[:] = among(spellings, listed) | among(keys, listed)
        return found

    def _is_function_word(self, forms: Tokens, by_language: np.ndarray) -> np.ndarray:
        """For each token. In a mixed corpus each text has its own language, so that "war" stays in the English ones."""
        if len(by_language) < 2:
            return (by_language.sum(axis=0) > 0)[forms.ids]
        hits = np.array([np.add.reduceat(row[forms.ids], forms.starts[:-1], dtype=int) for row in by_language])
        applies = (hits == hits.max(axis=0)) | (hits >= OWN_LANGUAGE_HITS)
        return np.any([row[forms.ids] & forms.spread(a) for row, a in zip(by_language, applies, strict=True)], axis=0)

    def words(self, forms: Tokens) -> tuple[Tokens, np.ndarray]:
        """The key of each token, and whether the token says something."""
        spelled = forms.renamed(map(self.spelling, forms.words))
        keys = list(map(self._key_of_spelling, spelled.words))
        is_kept = among(keys, self.kept)
        is_quoted = among(spelled.words, IN_ENGLISH_TITLES if self.languages else set())
        is_word = (np.fromiter(map(_is_word, spelled.words), bool) & ~is_quoted) | is_kept
        is_word &= ~among(keys, {"_".join(phrase) for phrase in self.stop_phrases})
        function_words = self._function_words(spelled.words, keys) & ~is_kept
        words, says = spelled.renamed(keys), is_word[spelled.ids] & ~self._is_function_word(spelled, function_words)
        for phrase in self.stop_phrases:
            if len(phrase) > 1 and all(key in words.words for key in phrase):
                says[_places(words.ids, list(map(words.words.index, phrase)))] = False
        return words, says

    def without_shouting(self, forms: Tokens) -> Tokens:
        """In a run of capitals, IT and US are only the function words."""
        is_capital = np.fromiter(map(str.isupper, forms.words), bool)
        doubtful = [n for n in np.flatnonzero(is_capital) if forms.words[n].lower() in self._listed]
        quiet = np.zeros(len(forms.words), np.int32)
        quiet[doubtful] = len(forms.words) + np.arange(len(doubtful))
        places = np.flatnonzero(quiet[forms.ids])
        around = forms.ids.take(places[:, None] + np.array([-2, -1, 1, 2]), mode="wrap")
        is_loud = is_capital[around]
        in_a_run = (is_loud[:, :-1] & is_loud[:, 1:]).any(axis=1)
        is_long = np.fromiter(map(len, forms.words), int) > 1
        beside_another = ((quiet[around[:, 1:3]] > 0) & is_long[around[:, 1:3]]).any(axis=1)
        shouted, ids = places[in_a_run | beside_another], forms.ids.copy()
        ids[shouted] = quiet[ids[shouted]]
        return Tokens([*forms.words, *(forms.words[n].lower() for n in doubtful)], ids, forms.starts)

    def learn_names(self, forms: Tokens) -> None:
        """Find a corpus's acronyms, and English names that look inflected, by its capitals within sentences."""
        uses = np.bincount(forms.ids[~follows_an_end(forms)], minlength=len(forms.words))
        each_once = Tokens(forms.words, np.arange(len(uses)), forms.starts).renamed(map(str.lower, forms.words))
        has_capital = np.fromiter((form[0].isupper() for form in forms.words), bool)
        is_all_capitals = np.fromiter(map(str.isupper, forms.words), bool)
        total, capital, capitals = (np.bincount(each_once.ids, uses * of) for of in (1, has_capital, is_all_capitals))
        # 0 for a common word, 1 for a name and 2 for an acronym.
        ranks = np.where(capitals >= MOSTLY * total, 2, capital >= MOSTLY * total)
        used = np.flatnonzero(total).tolist()
        rank = dict(zip(map(each_once.words.__getitem__, used), ranks[used].tolist(), strict=True))
        listed = self._listed - {"ok"}
        self.acronyms = ACRONYMS | {w.upper() for w in listed if rank.get(w) == 2 and 1 < len(w) <= LONGEST_ACRONYM}
        if "en" in self.languages:  # elsewhere names are inflected like any other word
            names = (each_once.words[number] for number in np.flatnonzero((ranks > 0) & (total > 1)).tolist())
            self.names = {word for word in names if rank[word] > rank.get(self.stem(word), 2)}


def _is_word(spelling: str) -> bool:
    if spelling[0].isalpha():
        if spelling.isascii():
            return len(spelling) > 1 and not spelling.endswith("n't")
        return not is_fragment(spelling) if is_unspaced(spelling) else len(spelling) > 1
    return any(map(str.isalpha, spelling)) and not NUMBER.fullmatch(spelling)


def _places(ids: np.ndarray, phrase: list[int]) -> np.ndarray:
    """The places of all the words of each occurrence."""
    places = np.flatnonzero(ids == phrase[0])[:, None] + np.arange(len(phrase))
    return places[(ids.take(places, mode="clip") == phrase).all(axis=1)].ravel()
