"""The papers' kind of tokeniser: single lower-case words. Their corpora and every reference index pass through it."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

from advtopics.errors import InputError
from advtopics.text.languages import UNSPACED, accepted, language_codes
from advtopics.text.lemmas import lemma, lemma_languages, simplemma_lemma
from advtopics.text.segments import is_fragment, segments
from advtopics.text.tokens import JOINERS, SOFT_HYPHEN, Memo, Tokens, encode

# ASCII capitals to lower case and ASCII punctuation to spaces, in one pass over UTF-8 bytes.
ASCII_FOLD = bytes(ord(chr(b).lower()) if chr(b).isalnum() else 32 for b in range(128)) + bytes(range(128, 256))


def _word_character(code: int) -> str:
    character = chr(code)
    if character == SOFT_HYPHEN:
        return ""
    return character if unicodedata.category(character)[0] in "LMN" or character in JOINERS else " "


WORD_CHARACTERS = Memo(_word_character)


def split_forms(text: str) -> list[str]:
    """Lower-case runs of letters, marks and digits, in any script."""
    if text.isascii() and text.isalnum():
        return [text.lower()]
    # Symbols go first, since NFKC would spell some of them out as letters.
    folded = unicodedata.normalize("NFKC", text.translate(WORD_CHARACTERS)).replace("İ", "i").lower()
    return folded.translate(WORD_CHARACTERS).split()


def _is_word(form: str) -> bool:
    return form[0].isalpha() and (len(form) > 1 or not form.isascii())


@dataclass(frozen=True)
class Tokeniser:
    """Turns text into words: lower case, no stop words, numbers or single ASCII letters, and lemmas if asked.

    ``language`` is a code, several with commas between them, or "none". With ``pretokenized``, text is split at white
    space and nothing else is done to it.
    """

    language: str = "en"
    lemmas: bool = True
    extra_stop_words: tuple[str, ...] = ()
    pretokenized: bool = False

    version = 2

    def __post_init__(self) -> None:
        if isinstance(self.extra_stop_words, str):
            raise InputError(f'The extra stop words must be a list, not the string "{self.extra_stop_words}".')
        object.__setattr__(self, "extra_stop_words", tuple(self.extra_stop_words))
        language_codes(self.language)

    def settings(self) -> dict[str, Any]:
        return asdict(self) | {"extra_stop_words": list(self.extra_stop_words), "version": self.version}

    @classmethod
    def stored(cls, settings: dict[str, Any]) -> "Self | FirstTokeniser":
        """The tokeniser that gave these ``settings``, in whichever release."""
        fields = {name: value for name, value in settings.items() if name != "version"}
        return cls(**fields) if settings.get("version", 1) > 1 else FirstTokeniser(**fields)

    @cached_property
    def _languages(self) -> tuple[str, ...]:
        return language_codes(self.language)

    def _function_words(self) -> frozenset[str]:
        return frozenset().union(*(accepted()[code].function_words for code in self._languages))

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        extra = {form for entry in self.extra_stop_words for form in split_forms(entry)}
        return self._function_words() | extra | {self.lemma(form) for form in extra}

    def lemma(self, form: str) -> str:
        return lemma(form, self._languages) if self.lemmas else form

    def _forms(self, text: str) -> list[str]:
        if UNSPACED.isdisjoint(self._languages):
            return split_forms(text)
        return [word for form in split_forms(text) for word in segments(form, self._languages) if not is_fragment(word)]

    def _folded(self, text: str) -> bytes:
        return text.encode("utf-8", "replace").translate(None if self.pretokenized else ASCII_FOLD)

    def _chunk_words(self, chunk: bytes) -> tuple[str, ...]:
        if self.pretokenized:
            return (chunk.decode(),)
        stop_words = self._stop_words
        words = (self.lemma(form) for form in self._forms(chunk.decode()) if form not in stop_words and _is_word(form))
        return tuple(word for word in words if word not in stop_words and _is_word(word))

    def words(self, text: str) -> list[str]:
        return [word for words in map(analyser(self), self._folded(text).split()) for word in words]

    def encode(self, texts: Iterable[str]) -> Tokens:
        return encode(map(self._folded, texts), analyser(self))


class FirstTokeniser(Tokeniser):
    """Version 1, for the models and indexes that were stored with it. It has other stop lists and lemmas."""

    version = 1

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in super().settings().items() if name != "version"}

    def _function_words(self) -> frozenset[str]:
        import stop_words

        if self.language == "en":
            return super()._function_words()
        listed = stop_words.get_stop_words(self.language) if self.language in stop_words.LANGUAGE_MAPPING else []
        return frozenset(form for entry in listed for form in split_forms(entry))

    def _forms(self, text: str) -> list[str]:
        return split_forms(text)

    def lemma(self, form: str) -> str:
        """simplemma's, followed until it is its own lemma."""
        if not self.lemmas or self.language not in lemma_languages() or form == "na":
            return form
        chain = [form]
        while True:
            found = simplemma_lemma(chain[-1], self.language)
            following = [found] if found == chain[-1] else split_forms(found)
            if len(following) != 1:
                return chain[-1]
            if following[0] in chain:
                return min(chain[chain.index(following[0]) :])
            chain += following


@lru_cache(maxsize=2)
def analyser(tokeniser: Tokeniser) -> Callable[[bytes], tuple[str, ...]]:
    """A chunk's words, remembered across calls and across equal tokenisers, within bounded memory."""
    return lru_cache(maxsize=1 << 19)(tokeniser._chunk_words)
