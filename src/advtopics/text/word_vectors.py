"""Word vectors as the models use them."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd

from advtopics.text.vectors import train_word_vectors
from advtopics.text.weighting import document_frequency

MAX_TOKENS = 5_000_000
RANK = 100
MAX_ASSOCIATED_WORDS = 10_000  # their co-occurrences are a square
BLOCK_WORDS = 1000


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
    """Word vectors in a second: the SVD of positive PMI within documents. All but the commonest 10,000 get zeros.

    Words are close if they keep the same company, which is steadier evidence than how often the two meet. A word
    with stronger associations has a longer vector.
    """
    frequency = document_frequency(counts)
    words = np.sort(np.argsort(-frequency, kind="stable")[:MAX_ASSOCIATED_WORDS])
    ppmi = _positive_pmi(counts[:, words].log1p())
    left, strengths, _ = randomized_svd(ppmi, min(RANK, len(words)), n_iter=3, random_state=seed)
    found = left * np.sqrt(strengths)
    found -= np.average(found, axis=0, weights=frequency[words] + 1e-6)
    vectors = np.zeros((counts.shape[1], len(strengths)), np.float32)
    vectors[words] = found / np.sqrt(np.linalg.norm(found, axis=1, keepdims=True) + 1e-9)
    return vectors


def _positive_pmi(weights: sparse.csr_array) -> sparse.csr_array:
    company, by_word = normalize(weights, "l1"), weights.T.tocsr()  # a long document has more pairs, each worth less
    alone = np.maximum(weights.sum(axis=0) - weights.multiply(company).sum(axis=0), 0) + 1e-6
    blocks = []
    for words in gen_batches(len(alone), BLOCK_WORDS):
        pairs = by_word[words] @ company
        first = np.repeat(np.arange(words.start, words.stop), np.diff(pairs.indptr))
        ratios = pairs.data * alone.sum() / (alone[first] * alone[pairs.indices])
        pairs.data = np.log(np.where(first == pairs.indices, 1, np.maximum(ratios, 1)))
        pairs.eliminate_zeros()
        blocks.append(pairs.copy())  # without the room of the pairs that were dropped
    return sparse.vstack(blocks, format="csr")
