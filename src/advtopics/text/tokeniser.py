"""The one tokeniser: corpora, users' files, the reference index and topic words all pass through it."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from advtopics.errors import InputError, unknown

NO_LANGUAGE = "none"
# ASCII capitals to lower case and ASCII punctuation to spaces, in one pass over UTF-8 bytes.
ASCII_FOLD = bytes(ord(chr(b).lower()) if chr(b).isalnum() else 32 for b in range(128)) + bytes(range(128, 256))
JOINERS = "\u200c\u200d"  # part of a word's spelling in Persian and in Indic scripts
NOT_INFLECTED = frozenset({"na"})  # simplemma reads it as the end of "gonna"
SOFT_HYPHEN = "\u00ad"


class Tokens(NamedTuple):
    """Documents as word numbers: document ``d`` is ``ids[starts[d]:starts[d + 1]]``, indexing ``words``."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray

    def documents(self) -> list[list[str]]:
        flat = np.array(self.words, dtype=object)[self.ids].tolist()
        return [flat[start:end] for start, end in zip(self.starts[:-1], self.starts[1:], strict=True)]


class Memo(dict[Any, Any]):
    """A dictionary that computes what it lacks, so that a look-up of a known key never leaves C."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self.compute = compute

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self.compute(key)
        return value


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


@cache
def builtin_stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(files("advtopics.text").joinpath("stop_words_en.txt").read_text("utf-8").split())
    import stop_words

    listed = stop_words.get_stop_words(language) if language in stop_words.LANGUAGE_MAPPING else []
    return frozenset(form for entry in listed for form in split_forms(entry))


@cache
def lemma_languages() -> frozenset[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return frozenset(SUPPORTED_LANGUAGES)


@cache
def _lemmatiser() -> Any:
    from simplemma import Lemmatizer

    return Lemmatizer(cache_max_size=0)


def lemma(word: str, language: str) -> str:
    """The lemma, followed until it is its own lemma, so that normalising twice changes nothing."""
    chain = [word]
    while True:
        # In lower case a German noun would be taken for a verb: haus, hausen.
        found = _lemmatiser().lemmatize(chain[-1].capitalize() if language == "de" else chain[-1], language)
        following = [found] if found == chain[-1] else split_forms(found)
        if len(following) != 1:
            return chain[-1]
        if following[0] in chain:
            return min(chain[chain.index(following[0]) :])
        chain += following


def _is_word(form: str) -> bool:
    return form[0].isalpha() and (len(form) > 1 or not form.isascii())


@dataclass(frozen=True)
class Tokeniser:
    """Turns text into words: lower case, no stop words, numbers or single ASCII letters, and lemmas if asked.

    With ``pretokenized``, text is split at white space and nothing else is done to it.
    """

    language: str = "en"
    lemmas: bool = True
    extra_stop_words: tuple[str, ...] = ()
    pretokenized: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.extra_stop_words, str):
            raise InputError(f'The extra stop words must be a list, not the string "{self.extra_stop_words}".')
        object.__setattr__(self, "extra_stop_words", tuple(self.extra_stop_words))
        if self.language not in ("en", NO_LANGUAGE):
            import stop_words

            known = lemma_languages() | set(stop_words.LANGUAGE_MAPPING)
            if self.language not in known:
                raise unknown("language", self.language, [*sorted(known), NO_LANGUAGE])

    def settings(self) -> dict[str, Any]:
        return asdict(self) | {"extra_stop_words": list(self.extra_stop_words)}

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        extra = {form for entry in self.extra_stop_words for form in split_forms(entry)}
        return builtin_stop_words(self.language) | extra | {self._lemma(form) for form in extra}

    def _lemma(self, form: str) -> str:
        is_inflected = self.lemmas and self.language in lemma_languages() and form not in NOT_INFLECTED
        return lemma(form, self.language) if is_inflected else form

    def _chunks(self, text: str) -> list[bytes]:
        return text.encode("utf-8", "replace").translate(None if self.pretokenized else ASCII_FOLD).split()

    def _chunk_words(self, chunk: bytes) -> tuple[str, ...]:
        if self.pretokenized:
            return (chunk.decode(),)
        stop_words = self._stop_words
        words = (self._lemma(form) for form in split_forms(chunk.decode()) if form not in stop_words and _is_word(form))
        return tuple(word for word in words if word not in stop_words and _is_word(word))

    def words(self, text: str) -> list[str]:
        return [word for words in map(analyser(self), self._chunks(text)) for word in words]

    def encode(self, texts: Iterable[str]) -> Tokens:
        """Tokenise many texts. Each distinct chunk is analysed once, and after that costs one look-up."""
        numbers: Memo = Memo(lambda word: len(numbers).to_bytes(4, "little"))
        analyse, number = analyser(self), numbers.__getitem__
        packed = Memo(lambda chunk: b"".join(map(number, analyse(chunk)))).__getitem__
        ids, starts = bytearray(), [0]
        for text in texts:
            ids += b"".join(map(packed, self._chunks(text)))
            starts.append(len(ids) // 4)
        return Tokens(list(numbers), np.frombuffer(ids, dtype="<i4"), np.array(starts, dtype=np.int64))


@lru_cache(maxsize=2)
def analyser(tokeniser: Tokeniser) -> Callable[[bytes], tuple[str, ...]]:
    """A chunk's words, remembered across calls and across equal tokenisers, within bounded memory."""
    return lru_cache(maxsize=1 << 19)(tokeniser._chunk_words)
