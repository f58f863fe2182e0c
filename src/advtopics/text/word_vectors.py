"""Word vectors as the models use them."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from advtopics.text.vectors import train_word_vectors
from advtopics.text.weighting import document_frequency

MAX_TOKENS = 5_000_000
RANK = 100
MAX_ASSOCIATED_WORDS = 5000  # their co-occurrences are a dense square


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
    return randomized_svd(documents, min(RANK, *documents.shape), n_iter=4, random_state=seed)[2].T


def association_vectors(counts: sparse.csr_array, seed: int) -> np.ndarray:
    """Word vectors in a second: the SVD of positive PMI within documents. All but the commonest 5,000 words get zeros.

    Words are close if they keep the same company, which is steadier evidence than how often the two meet.
    """
    words = np.sort(np.argsort(-document_frequency(counts), kind="stable")[:MAX_ASSOCIATED_WORDS])
    weights = counts[:, words].log1p()
    together = (weights.T @ normalize(weights, "l1")).toarray()  # a long document has more pairs, each worth less
    np.fill_diagonal(together, 0)
    alone = together.sum(axis=1) + 1e-6
    together *= alone.sum() / alone
    together /= alone[:, None]
    ppmi = np.log(np.maximum(together, 1, out=together), out=together)
    left, strengths, _ = randomized_svd(ppmi, min(RANK, len(words)), n_iter=4, random_state=seed)
    vectors = np.zeros((counts.shape[1], len(strengths)), np.float32)
    vectors[words] = standardised(left * np.sqrt(strengths), weights)
    return vectors
