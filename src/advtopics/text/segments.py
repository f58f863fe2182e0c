"""Finding the words of scripts that are written without spaces: Chinese by jieba, and Japanese and Thai by ICU."""

import re
from collections.abc import Collection, Iterator

UNSPACED_RUN = re.compile("([\u0e00-\u0e7f\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]+)")
# ICU would cut a loan word into the shorter ones that it knows.
KATAKANA_RUN = re.compile("([\u30a1-\u30fa\u30fc]{2,})")
FIRST_HAN = "\u3400"  # from here on, one character can be a word
HIRAGANA = re.compile("[\u3040-\u309f\u30fc]{1,4}")


def segments(text: str, languages: Collection[str]) -> Iterator[str]:
    """The words of each unspaced run, and each stretch between runs as it is."""
    for number, stretch in enumerate(UNSPACED_RUN.split(text)):
        if number % 2 == 0:
            yield from stretch.split()
        elif "ja" not in languages and min(stretch) >= FIRST_HAN:
            yield from _chinese_words(stretch)
        else:
            yield from _other_words(stretch)


def _chinese_words(run: str) -> list[str]:
    """ICU would leave most names and abbreviations as single characters."""
    import rjieba

    return rjieba.cut(run)


def _other_words(run: str) -> Iterator[str]:
    from icu4py.breakers import WordBreaker

    for number, stretch in enumerate(KATAKANA_RUN.split(run)):
        yield from [stretch] if number % 2 else WordBreaker(stretch, "ja")


def is_unspaced(word: str) -> bool:
    return word >= "\u0e00" and UNSPACED_RUN.match(word) is not None


def is_fragment(word: str) -> bool:
    """Whether a segment is too slight to be about anything: a letter, or a Japanese particle or ending."""
    return is_unspaced(word) and word < FIRST_HAN and (len(word) == 1 or HIRAGANA.fullmatch(word) is not None)
