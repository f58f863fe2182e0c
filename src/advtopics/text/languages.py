"""The languages that are accepted, their function words, and finding which of them some texts are in."""

import heapq
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from advtopics.errors import InputError, unknown
from advtopics.text.markup import without_markup

AUTOMATIC, NO_LANGUAGE = "auto", "none"
UNSPACED = frozenset({"zh", "ja", "th"})
# Other codes for an accepted language, and what the detector takes some texts of one for.
ALIASES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar"}
SAMPLED_TEXTS, SAMPLED_CHARACTERS = 400, 300
MIN_TEXT_SHARE = 0.03  # of the texts, for a further language
MIN_FUNCTION_SHARE = 0.08  # of a language's words, which a mistaken guess does not reach


class Language(NamedTuple):
    name: str
    function_words: frozenset[str]


@cache
def _english() -> Language:
    listed = files("advtopics.text").joinpath("stop_words_en.txt").read_text("utf-8")
    return Language("English", frozenset(listed.split()))


@cache
def accepted() -> dict[str, Language]:
    listed = unicodedata.normalize("NFKC", files("advtopics.text").joinpath("function_words.txt").read_text("utf-8"))
    entries = re.findall(r"^\[(\w+)\] (.*)\n([^\[]*)", listed, re.MULTILINE)
    return {"en": _english()} | {code: Language(name, frozenset(words.split())) for code, name, words in entries}


def language_codes(given: str | Sequence[str]) -> tuple[str, ...]:
    """The codes in "de", "de,en" or a list of such; none for "none"."""
    entries = re.findall(r"[^\s,+]+", given if isinstance(given, str) else ",".join(given))
    codes = tuple(dict.fromkeys(ALIASES.get(entry.lower(), entry.lower()) for entry in entries))
    if codes == (NO_LANGUAGE,):
        return ()
    if not codes:
        raise InputError(f'No language is named. Give a code such as de, or "{NO_LANGUAGE}".')
    for code in codes:
        if code not in accepted():
            raise unknown("language", code, [*sorted(accepted()), NO_LANGUAGE])
    return codes


def language_names(codes: Sequence[str]) -> str:
    return " and ".join(accepted()[code].name for code in codes)


@cache
def _foreign_function_words() -> dict[str, list[str]]:
    """The languages of each function word that English lacks."""
    codes = defaultdict(list)
    for code, language in accepted().items():
        for word in language.function_words - _english().function_words - {"a", "i"}:
            codes[word].append(code)
    return dict(codes)


def _words(text: str) -> list[str]:
    return [word.strip(".,;:!?()\"'") for word in text.lower().split()]


def _may_be_foreign(text: str) -> bool:
    """Whether another language has more of its function words than English has, or many letters are not ASCII."""
    words = _words(text)
    hits = Counter(code for word in set(words) for code in _foreign_function_words().get(word, []))
    most = max(hits.values(), default=0)
    is_wordy = most > len(_english().function_words.intersection(words)) and most >= MIN_FUNCTION_SHARE * len(words)
    return is_wordy or sum(not letter.isascii() for letter in text if letter.isalpha()) > MIN_TEXT_SHARE * len(text)


def _detected(text: str) -> str:
    import py3langid

    code = py3langid.classify(text)[0]
    return ALIASES.get(code, code)


def _is_borne_out(code: str, text: str, known: Sequence[str]) -> bool:
    """Whether the text has this language's function words, beyond those of the languages already found."""
    if code in UNSPACED:
        return code not in known and not (code == "zh" and "ja" in known)  # a Japanese title may be all kanji
    own = accepted()[code].function_words.difference(*(accepted()[other].function_words for other in known))
    words = _words(text)
    hits = [word for word in words if word in own]
    return len(hits) >= MIN_FUNCTION_SHARE * len(words) and len(set(hits)) > 1


def find_languages(texts: Sequence[str]) -> tuple[str, ...]:
    """The accepted languages of the texts, commonest first.

    A short text is often misjudged, so the texts that get one answer are judged again together, and must hold that
    language's function words. Where none do, as in lists of keywords, plain ASCII is taken for English.
    """
    openings = {text[: 10 * SAMPLED_CHARACTERS] for text in texts if text}
    chosen = heapq.nsmallest(SAMPLED_TEXTS, openings, lambda text: zlib.crc32(text[:200].encode("utf-8", "replace")))
    sample = [without_markup(text)[:SAMPLED_CHARACTERS].encode("utf-8", "replace").decode() for text in sorted(chosen)]
    if sum(map(_may_be_foreign, sample)) < MIN_TEXT_SHARE * len(sample):  # the detector takes half a second to load
        return ("en",)
    groups = defaultdict(list)
    for text in sample:
        groups[_detected(text)].append(text)
    found: list[str] = []
    for group in sorted(groups.values(), key=len, reverse=True):
        code = _detected(text := " ".join(group)) if len(group) >= MIN_TEXT_SHARE * len(sample) else None
        if code in accepted() and _is_borne_out(code, text, found):
            found.append(code)
    if found:
        return tuple(found)
    whole = " ".join(sample)
    if len(whole.encode()) <= 1.02 * len(whole):
        return ("en",)
    return (code,) if (code := _detected(whole)) in accepted() else ()
