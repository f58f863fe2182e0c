"""The sentences that TIGAN's text generator learns from."""

import re
import zlib
from collections.abc import Iterable

from advtopics.text.tokeniser import split_forms

MAX_LENGTH = 24  # words, the end mark included
MIN_LENGTH = 3
SENTENCE_END = re.compile(r"(?<=\w\w\w)[.!?]\s")


def opening(text: str) -> str:
    """A text's first sentence of five words or more, as lower-case words, cut to the length that is written."""
    head = text[: 40 * MAX_LENGTH]
    ends = (match.start() for match in SENTENCE_END.finditer(head) if len(head[: match.start()].split()) >= 5)
    return " ".join(split_forms(head[: next(ends, None)])[: MAX_LENGTH - 1])


def sentence_hash(words: list[str]) -> int:
    return zlib.crc32(" ".join(words).encode())


def sentence_hashes(texts: Iterable[str]) -> set[int]:
    """Of each text, and of each of its sentences."""
    parts = (split_forms(part) for text in texts for part in [text, *re.split(r"[.!?\n]+", text)])
    return {sentence_hash(words) for words in parts if len(words) >= MIN_LENGTH}
