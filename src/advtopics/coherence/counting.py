"""Window counts from positions, for one shard.

Number all of a shard's windows consecutively. An occurrence of a word then covers a range of windows, a word's count
is the size of the union of its ranges, and a pair's count is the size of the intersection of two such unions.
"""

import numpy as np
from numba import njit

from advtopics.coherence.shard import Postings

WHOLE_DOCUMENT = 2**31  # a window longer than any document


def count_shard(postings: Postings, pairs: np.ndarray, kind: str, size: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Word counts, pair counts and their denominator."""
    lengths = np.diff(postings.document_starts).astype(np.int64)
    if kind == "context":
        spaced, offsets = _spaced_positions(*postings, size)
        # Palmetto's denominator, which a very short document lowers.
        return np.diff(offsets), _close_pairs(spaced, offsets, pairs, size), int((lengths - size + 1).sum())
    size = WHOLE_DOCUMENT if kind == "document" else size
    first_window = np.concatenate([[0], np.cumsum(np.maximum(1, lengths - size + 1))])
    starts, ends, offsets, n_words = _covered_ranges(*postings, first_window, size, kind == "gensim")
    return n_words, _overlaps(starts, ends, offsets, pairs), int(first_window[-1])


@njit(cache=True, nogil=True)
def _document_of(position: int, document: int, document_starts: np.ndarray) -> int:
    """The document that holds ``position``, searching onwards from ``document`` in doubling steps."""
    step = 1
    while document + step < len(document_starts) and document_starts[document + step] <= position:
        document += step
        step *= 2
    while step > 1:
        step //= 2
        if document + step < len(document_starts) and document_starts[document + step] <= position:
            document += step
    return document


@njit(cache=True, nogil=True)
def _covered_ranges(
    positions: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    document_starts: np.ndarray,
    first_window: np.ndarray,
    size: int,
    like_gensim: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each word's windows as sorted, disjoint, half-open ranges, and how many they are."""
    starts, ends = np.empty((2, (last - first).sum()), np.int32)
    offsets, n_windows = np.zeros(len(first) + 1, np.int64), np.zeros(len(first), np.int64)
    n = 0
    for word in range(len(first)):
        document, oldest = 0, first[word]
        for occurrence in range(first[word], last[word]):
            position = positions[occurrence]
            document = _document_of(position, document, document_starts)
            origin = document_starts[document]
            earliest = max(origin, position - size + 1)
            if like_gensim:  # it forgets a word as soon as the oldest copy in the window slides out
                while positions[oldest] < earliest:
                    oldest += 1
                position = positions[oldest]
            start = first_window[document] + earliest - origin
            end = min(first_window[document] + position - origin + 1, first_window[document + 1])
            if n > offsets[word] and start <= ends[n - 1]:
                n_windows[word] += end - ends[n - 1]
                ends[n - 1] = end
            else:
                n_windows[word] += end - start
                starts[n], ends[n] = start, end
                n += 1
        offsets[word + 1] = n
    return starts, ends, offsets, n_windows


@njit(cache=True, nogil=True)
def _overlaps(starts: np.ndarray, ends: np.ndarray, offsets: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    counts = np.zeros(len(pairs), np.int64)
    for pair in range(len(pairs)):
        a, b = pairs[pair]
        # Unsigned, or numba would test every index for being negative, in a loop where each step waits for the last.
        i, j, total = np.uint64(offsets[a]), np.uint64(offsets[b]), 0
        last_i, last_j = np.uint64(offsets[a + 1]), np.uint64(offsets[b + 1])
        while i < last_i and j < last_j:
            end_i, end_j = ends[i], ends[j]
            total += max(0, min(end_i, end_j) - max(starts[i], starts[j]))
            i += np.uint64(end_i <= end_j)
            j += np.uint64(end_j <= end_i)
        counts[pair] = total
    return counts


@njit(cache=True, nogil=True)
def _spaced_positions(
    positions: np.ndarray, first: np.ndarray, last: np.ndarray, document_starts: np.ndarray, gap: int
) -> tuple[np.ndarray, np.ndarray]:
    """Positions with a gap after every document, so that no two documents have words within reach of each other."""
    spaced, offsets = np.empty((last - first).sum(), np.int64), np.zeros(len(first) + 1, np.int64)
    n = 0
    for word in range(len(first)):
        document = 0
        for occurrence in range(first[word], last[word]):
            document = _document_of(positions[occurrence], document, document_starts)
            spaced[n] = positions[occurrence] + document * gap
            n += 1
        offsets[word + 1] = n
    return spaced, offsets


@njit(cache=True, nogil=True)
def _close_pairs(positions: np.ndarray, offsets: np.ndarray, pairs: np.ndarray, reach: int) -> np.ndarray:
    counts = np.zeros(len(pairs), np.int64)
    for pair in range(len(pairs)):
        a, b = pairs[pair]
        if offsets[a + 1] - offsets[a] > offsets[b + 1] - offsets[b]:
            a, b = b, a
        low, total = offsets[b], 0
        for i in range(offsets[a], offsets[a + 1]):
            while low < offsets[b + 1] and positions[low] < positions[i] - reach:
                low += 1
            high = low
            while high < offsets[b + 1] and positions[high] <= positions[i] + reach:
                high += 1
            total += high - low
        counts[pair] = total
    return counts
