"""Phrases: two words that are so often side by side that they are a word of their own, such as credit_card."""

from collections.abc import Sequence

import numpy as np

from advtopics.text.segments import is_unspaced
from advtopics.text.tokens import Tokens, among

MIN_DOCUMENTS = 5
MIN_NPMI = 0.4
MIN_SHARE = 0.3  # of the uses of the rarer word
# Function words that make another English verb of the one before them. "in" does so only after a few.
PARTICLES = ("up", "out", "off", "down")
TAKE_IN = ("log", "sign", "check", "opt", "plug")


def _may_join(words: Tokens, says: np.ndarray) -> np.ndarray:
    """The places of the first words of the pairs that could be phrases."""

    def is_one_of(keys: Sequence[str]) -> np.ndarray:
        return among(words.words, set(keys))[words.ids]

    stands = (
        says & np.array(["_" not in key and (key.isascii() or not is_unspaced(key)) for key in words.words])[words.ids]
    )
    follows = (stands | is_one_of(PARTICLES))[1:] | (is_one_of(TAKE_IN)[:-1] & is_one_of(["in"])[1:])
    return np.flatnonzero(stands[:-1] & follows & (words.ids[:-1] != words.ids[1:]))


def _pairs(words: Tokens, places: np.ndarray) -> np.ndarray:
    return words.ids[places].astype(np.int64) * len(words.words) + words.ids[places + 1]


def find_phrases(words: Tokens, says: np.ndarray) -> list[str]:
    """The keys of a corpus's phrases, commonest first."""
    places, uses = _may_join(words, says), np.bincount(words.ids, minlength=len(words.words))
    places = places[np.minimum(uses[words.ids[places]], uses[words.ids[places + 1]]) >= MIN_DOCUMENTS]
    every = _pairs(words, places)
    pairs, counts = np.unique(every, return_counts=True)
    first, second = np.divmod(pairs, len(words.words))
    total = float(len(words.ids))
    npmi = np.log(counts * total / uses[first] / uses[second]) / np.log(total / counts)
    is_phrase = (counts >= MIN_DOCUMENTS) & (npmi >= MIN_NPMI)
    pairs = pairs[is_phrase & (counts >= MIN_SHARE * np.minimum(uses[first], uses[second]))]
    found = np.isin(every, pairs)
    documents = np.searchsorted(words.starts, places[found], side="right")
    holders = np.unique(documents * len(pairs) + np.searchsorted(pairs, every[found])) % max(len(pairs), 1)
    ranked = sorted(
        (-n_documents, "_".join(words.words[number] for number in divmod(pair, len(words.words))))
        for pair, n_documents in zip(pairs.tolist(), np.bincount(holders, minlength=len(pairs)).tolist(), strict=True)
        if n_documents >= MIN_DOCUMENTS
    )
    return [key for _, key in ranked]


def join_phrases(words: Tokens, says: np.ndarray, phrases: Sequence[str]) -> tuple[Tokens, np.ndarray, np.ndarray]:
    """The stream with each phrase's key at its first word, and its second word silenced; and the places of the first.

    Where two overlap, the earlier of ``phrases`` is taken.
    """
    numbers, n_words = {key: number for number, key in enumerate(words.words)}, len(words.words)
    table = []
    for rank, phrase in enumerate(phrases):
        first, _, second = phrase.partition("_")
        if first in numbers and second in numbers:
            table.append((numbers[first] * n_words + numbers[second], rank, numbers.setdefault(phrase, len(numbers))))
    if not table:
        return words, says, np.empty(0, int)
    pairs, ranks, keys = np.array(sorted(table)).T
    opens = np.zeros(n_words, bool)
    opens[pairs // n_words] = True
    places = np.flatnonzero(opens[words.ids[:-1]] & says[:-1])
    rows = np.searchsorted(pairs, _pairs(words, places)).clip(max=len(pairs) - 1)
    is_phrase = pairs[rows] == _pairs(words, places)
    places, rows = places[is_phrase], rows[is_phrase]
    overlaps, yields = np.diff(places) == 1, np.zeros(len(places), bool)
    yields[:-1] |= overlaps & (ranks[rows[1:]] < ranks[rows[:-1]])
    yields[1:] |= overlaps & (ranks[rows[1:]] >= ranks[rows[:-1]])
    places, ids, says = places[~yields], words.ids.copy(), says.copy()
    ids[places], says[places + 1] = keys[rows[~yields]], False
    return Tokens(list(numbers), ids, words.starts), says, places
