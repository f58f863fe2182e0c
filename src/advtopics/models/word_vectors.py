"""Word vectors as the models use them."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from advtopics.text.vectors import train_word_vectors
from advtopics.text.weighting import document_frequency

MAX_TOKENS = 5_000_000
LSA_RANK = 100


def vectors_for(counts: sparse.csr_array, word_vectors: np.ndarray | None) -> np.ndarray:
    """The given vectors. With counts alone there is no word order or spelling, so train skip-gram on shuffled bags."""
    if word_vectors is not None:
        return word_vectors
    random = np.random.default_rng(0)
    names = np.arange(counts.shape[1]).astype(str).astype(object)
    rows = random.permutation(counts.shape[0])[: max(1, counts.shape[0] * MAX_TOKENS // counts.nnz)]
    bags = [names[random.permutation(counts.indices[counts.indptr[r] : counts.indptr[r + 1]])].tolist() for r in rows]
    return train_word_vectors(bags, names.tolist(), subwords=False)


def standardised(vectors: np.ndarray, counts: sparse.csr_array) -> np.ndarray:
    """Unit vectors about the corpus's mean word. Raw ones share one large direction that hides their differences."""
    frequency = document_frequency(counts)
    return normalize(vectors - np.average(vectors, axis=0, weights=frequency)).astype(np.float32)


def lsa_basis(documents: sparse.csr_array, seed: int) -> np.ndarray:
    """The leading right singular vectors, of shape (words, up to 100)."""
    return randomized_svd(documents, min(LSA_RANK, *documents.shape), n_iter=4, random_state=seed)[2].T
