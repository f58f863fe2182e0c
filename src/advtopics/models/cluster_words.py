"""Topic words for the models that find clusters of documents, and no words of their own."""

import numpy as np
from scipy import sparse, special
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from advtopics.text.weighting import presence, word_shares


def distinctive_words(counts: sparse.csr_array, shares: np.ndarray | sparse.csr_array) -> np.ndarray:
    """Topic words from the documents' shares of clusters: each word's part in its cluster's divergence from all."""
    within = normalize(safe_sparse_dot(shares.T, presence(counts), dense_output=True).astype(float), "l1")
    return np.maximum(special.rel_entr(within, word_shares(presence(counts))), 0)
