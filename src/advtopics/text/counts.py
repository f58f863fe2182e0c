"""Count matrices: building them, choosing their vocabulary and moving them to another."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from advtopics.text.tokens import Tokens
from advtopics.text.weighting import document_frequency

MAX_VOCABULARY = 200_000


def count_words(tokens: Tokens) -> sparse.csr_array:
    """Counts of shape (documents, len(tokens.words))."""
    counts = sparse.csr_array(
        (np.ones(len(tokens.ids), np.int32), tokens.ids, tokens.starts.astype(_index_type(len(tokens.ids)))),
        shape=(len(tokens.starts) - 1, len(tokens.words)),
    )
    counts = counts.tocsc().tocsr()  # two linear passes sort every row
    counts.sum_duplicates()
    return counts


def _index_type(size: int) -> type:
    return np.int32 if size < 2**31 else np.int64


def choose_vocabulary(counts: sparse.csr_array, words: Sequence[str], size: int, min_documents: int = 2) -> list[str]:
    """The ``size`` words found in most documents, commonest first; ties go alphabetically."""
    frequency = document_frequency(counts)
    ranked = sorted((-int(frequency[j]), words[j]) for j in np.flatnonzero(frequency >= min_documents).tolist())
    return [word for _, word in ranked[:size]]


def project(counts: sparse.csr_array, words: Sequence[str], vocabulary: Sequence[str]) -> sparse.csr_array:
    """Move counts from the columns ``words`` to the columns ``vocabulary``, adding repeats and dropping the rest."""
    column = {word: j for j, word in enumerate(vocabulary)}
    target = np.array([column.get(word, -1) for word in words], np.int32)
    kept = np.flatnonzero(target >= 0).astype(np.int32)
    selection = sparse.csr_array(
        (np.ones(len(kept), np.int32), (kept, target[kept])), shape=(len(words), len(vocabulary))
    )
    projected = counts @ selection
    projected.sort_indices()
    return projected
