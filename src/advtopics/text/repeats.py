"""Copies of a document, and boilerplate: sentences that many documents repeat. Both are known by hashes alone.

Case, punctuation and the value of a number make no difference to either.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from advtopics.text.forms import END, MARKS
from advtopics.text.tokens import Tokens

ANY_NUMBER = "0"
MIN_DOCUMENTS = 5
# Boilerplate has this many words, and is in this share of the documents. A short one must open or close them.
LONG_WORDS, LONG_SHARE = 8, 0.005
SHORT_WORDS, SHORT_SHARE = 3, 0.05
SPREADING = np.uint64(0x9E3779B97F4A7C15)  # an odd multiplier that spreads 32 bits over 64
RARER_BY = 3  # how much rarer another sentence of a document must be, for that to be what the document says


class Sentences(NamedTuple):
    starts: np.ndarray  # in the stream of forms, and then its length
    first: np.ndarray  # each document's first sentence, and then their number
    hashes: np.ndarray
    lengths: np.ndarray  # in words, without numbers: a line of figures is no boilerplate
    document_hashes: np.ndarray


def _sums(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(values) + 1, values.dtype)
    np.cumsum(values, out=totals[1:])  # it wraps around, and the differences come out right all the same
    return np.diff(totals[starts])


def _run_hashes(hashes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A hash of each run of words, from its words and each one's predecessor."""
    mixed = np.roll(hashes, 1)
    mixed[starts[starts < len(hashes)]] = 1
    mixed >>= np.uint64(1)
    mixed |= np.uint64(1)
    mixed *= hashes
    return _sums(mixed, starts)


def _hashes(spellings: Iterable[str]) -> np.ndarray:
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, spellings)), np.uint64) * SPREADING
    return (hashes ^ hashes >> np.uint64(29)) * SPREADING


def form_hashes(forms: Tokens) -> np.ndarray:
    return _hashes(ANY_NUMBER if form[0].isdigit() and form[-1].isdigit() else form.lower() for form in forms.words)


def sentences_of(forms: Tokens, hashes: np.ndarray) -> Sentences:
    starts = np.append(0, np.flatnonzero(forms.ids == MARKS.index(END)) + 1)
    places = np.flatnonzero(forms.ids >= len(MARKS))
    words, word_starts = hashes[forms.ids[places]], np.searchsorted(places, starts)
    first = np.searchsorted(starts, forms.starts)
    numbers = np.flatnonzero(words == _hashes([ANY_NUMBER]))
    lengths = np.diff(word_starts - np.searchsorted(numbers, word_starts))
    return Sentences(starts, first, _run_hashes(words, word_starts), lengths, _run_hashes(words, word_starts[first]))


def first_copies(document_hashes: np.ndarray) -> np.ndarray:
    """For each document, the first one that it is a copy of, which may be itself."""
    _, first, inverse = np.unique(document_hashes, return_index=True, return_inverse=True)
    return first[inverse]


def find_boilerplate(sentences: Sentences) -> dict[int, int]:
    """The hash of each such sentence, with the number of distinct documents that hold it."""
    is_first = first_copies(sentences.document_hashes) == np.arange(len(sentences.document_hashes))
    documents = np.repeat(np.arange(len(is_first)), np.diff(sentences.first))
    counted = np.flatnonzero(is_first[documents] & (sentences.lengths >= SHORT_WORDS))
    is_at_an_end = (np.diff(documents[counted], prepend=-1) > 0) | (
        np.diff(documents[counted], append=len(is_first)) > 0
    )
    counted = counted[is_at_an_end | (sentences.lengths[counted] >= LONG_WORDS)]
    _, once_each = np.unique(sentences.hashes[counted] + documents[counted].astype(np.uint64), return_index=True)
    hashes, where, counts = np.unique(sentences.hashes[counted[once_each]], return_index=True, return_counts=True)
    shares = np.where(sentences.lengths[counted[once_each[where]]] >= LONG_WORDS, LONG_SHARE, SHORT_SHARE)
    found = counts >= np.maximum(MIN_DOCUMENTS, shares * is_first.sum())
    return dict(zip(hashes[found].tolist(), counts[found].tolist(), strict=True))


def set_aside(sentences: Sentences, boilerplate: dict[int, int], says: np.ndarray) -> np.ndarray:
    """Whether each sentence is left out. A document that says nothing else keeps its boilerplate.

    ``says`` tells, for each token, whether it is a word that a model can use.
    """
    if not boilerplate:
        return np.zeros(len(sentences.hashes), bool)
    counts = np.ones(len(sentences.hashes))
    repeated = np.flatnonzero(np.isin(sentences.hashes, np.array(list(boilerplate), np.uint64)))
    counts[repeated] = [boilerplate[found] for found in sentences.hashes[repeated].tolist()]
    has_words = np.logical_or.reduceat(says, sentences.starts[:-1])
    rarest = np.minimum.reduceat(np.where(has_words, counts, np.inf), sentences.first[:-1])
    return counts > RARER_BY * np.repeat(rarest, np.diff(sentences.first))
