"""The sentences that TIGAN's text generator learns from."""

import re

from advtopics.text.tokeniser import split_forms

MAX_LENGTH = 24  # words, the end mark included
SENTENCE_END = re.compile(r"(?<=\w\w\w)[.!?]\s")


def opening(text: str) -> str:
    """A text's first sentence of five words or more, as lower-case words, cut to the length that is written."""
    head = text[: 40 * MAX_LENGTH]
    ends = (match.start() for match in SENTENCE_END.finditer(head) if len(head[: match.start()].split()) >= 5)
    return " ".join(split_forms(head[: next(ends, None)])[: MAX_LENGTH - 1])
