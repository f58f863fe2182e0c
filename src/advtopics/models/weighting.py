"""Weightings of a count matrix. All keep it sparse and share its index arrays."""

import numpy as np
from scipy import sparse

MIN_IDF = 1e-3


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def presence(counts: sparse.csr_array) -> sparse.csr_array:
    """1 where a word occurs in a document."""
    return with_values(counts, np.ones_like(counts.data))


def inverse_document_frequency(counts: sparse.csr_array) -> np.ndarray:
    """log N / (1 + document frequency), from ToMCAT's Eq. 1."""
    frequency = presence(counts).T @ np.ones(counts.shape[0])
    # Eq. 1 is zero or negative for a word in (nearly) every document, and Eq. 2 would then divide by zero.
    return np.maximum(np.log(counts.shape[0] / (1 + frequency)), MIN_IDF)


def normalised_tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Rows of TF-IDF that sum to one (ToMCAT's Eq. 1 and 2; the document's length cancels)."""
    values = idf.astype(counts.dtype)[counts.indices]
    values *= counts.data
    weighted = with_values(counts, values)
    weighted.data /= np.repeat(weighted @ np.ones(counts.shape[1], counts.dtype), np.diff(counts.indptr))
    return weighted


def word_shares(matrix: sparse.csr_array) -> np.ndarray:
    """Each word's share of the matrix's total, smoothed by one average entry so that none is zero."""
    totals = matrix.T @ np.ones(matrix.shape[0]) + matrix.data.mean(dtype=np.float64)
    return totals / totals.sum()
