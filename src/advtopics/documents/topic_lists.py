"""Lists of topics, as this command, MALLET, gensim and people write them. Numbers and weights are not words."""

import re
from pathlib import Path

from advtopics.documents.lines import read_text
from advtopics.errors import InputError

WEIGHT = r"-?(?:\d*\.\d+(?:e-?\d+)?|\de-\d+)"
GENSIM_TOPIC = re.compile(r"\(\s*(\d+),\s*(?=['\"\[])")  # print_topics' list may be on one line, or wrapped anywhere
GENSIM_WORD = re.compile(
    rf"""{WEIGHT}\*"+([^"]+)"|\((?:np\.str_\()?['"]([^'"]+)['"]\)?,\s*(?:np\.float\d+\()?{WEIGHT}"""
)
QUOTED_LIST = re.compile(r"\[\s*(['\"][^\[\]]*)\]")  # as JSON and Python write a list of words
MALLET_START = re.compile(r"^\d+\t\d[\d.,E-]*\t", re.MULTILINE)  # the topic's number and weight
NAMED = re.compile(r"[\s\"*#-]*topic[\s_#-]*\d+\b\s*(?:\([^()]*\))?[*\"]*\s*[:.,;)|=–—-]?", re.IGNORECASE)
NUMBERED = re.compile(r"[\s\"#\[(]*(\d+)(?:[\"\])]*[.:,;)]?\s|\"?[,;:])")
WEIGHED = re.compile(rf"(?<![^\s,;(:=*])[(:=]?{WEIGHT}%?[)*]?(?![^\s,;])|[:=(]{WEIGHT}\)?|\(\d+%?\)|{WEIGHT}\*")
WRAPPING = "\"'[](){}* "  # around an entry; + and - may belong to it, as in c++
PUNCTUATION = WRAPPING + "+•-,"


def _without_numbers(lines: list[str]) -> list[str]:
    """Leading numbers go if they are the topics' own, which they are not if they are just the years of some topics."""
    if any(NAMED.match(line) for line in lines):
        return [NAMED.sub("", line, 1) if NAMED.match(line) else line for line in lines]
    has_header = len(lines) > 1 and not NUMBERED.match(lines[0]) and re.search(r"(?i)\b(topic|words?|id)\b", lines[0])
    matches = [NUMBERED.match(line) for line in lines[bool(has_header) :]]
    numbers = {int(match[1]) for match in matches if match}
    if len(numbers) == len(matches) and min(numbers) <= 1 or len(numbers) == len(matches) > 1 and max(numbers) < 1000:
        return [match.string[match.end() :] for match in matches if match]
    return lines


def _words(line: str) -> list[str]:
    line = WEIGHED.sub(" ", line)
    entries = [entry.strip(WRAPPING + "\t") for entry in re.split(r"[,;|]", line)]
    # Between commas, several words are a phrase.
    words = ["_".join(entry.split()) for entry in entries if entry] if sum(map(bool, entries)) > 1 else line.split()
    return [word.strip("\"'[],") for word in words if word.strip(PUNCTUATION)]


def read_topics(path: Path, encoding: str) -> list[list[str]]:
    text = read_text(path, encoding)
    if GENSIM_WORD.search(text):
        parts = GENSIM_TOPIC.split(text)[2::2] or text.split("\n")
        topics = [[first or second for first, second in GENSIM_WORD.findall(part)] for part in parts]
    elif lists := QUOTED_LIST.findall(text):
        topics = [_words(" ".join(words.split())) for words in lists]
    else:
        lines = [line for line in MALLET_START.sub("", text).split("\n") if line.strip(PUNCTUATION)]
        topics = list(map(_words, _without_numbers(lines))) if lines else []
    if not any(topics):
        raise InputError(f"{path} holds no topics.")
    return [topic for topic in topics if topic]
