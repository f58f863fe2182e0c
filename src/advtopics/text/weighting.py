"""Weightings of a count matrix. All keep it sparse and share its index arrays."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

MIN_IDF = 1e-3


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def presence(counts: sparse.csr_array) -> sparse.csr_array:
    """1 where a word occurs in a document."""
    return with_values(counts, np.ones_like(counts.data))


def document_frequency(counts: sparse.csr_array) -> np.ndarray:
    """The number of documents that hold each word."""
    return presence(counts).T @ np.ones(counts.shape[0], counts.dtype)


def inverse_document_frequency(counts: sparse.csr_array) -> np.ndarray:
    """log N / (1 + document frequency), from ToMCAT's Eq. 1."""
    # Eq. 1 is zero or negative for a word in (nearly) every document, and Eq. 2 would then divide by zero.
    return np.maximum(np.log(counts.shape[0] / (1 + document_frequency(counts).astype(float))), MIN_IDF)


def smooth_idf(counts: sparse.csr_array) -> np.ndarray:
    """scikit-learn's inverse document frequency."""
    return 1 + np.log((1 + counts.shape[0]) / (1 + document_frequency(counts).astype(float)))


def _tfidf(counts: sparse.csr_array, idf: np.ndarray, norm: str) -> sparse.csr_array:
    values = idf.astype(counts.dtype)[counts.indices]
    values *= counts.data
    return normalize(with_values(counts, values), norm, copy=False)


def normalised_tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Rows of TF-IDF that sum to one (ToMCAT's Eq. 1 and 2; the document's length cancels)."""
    return _tfidf(counts, idf, "l1")


def unit_tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Rows of TF-IDF of unit length."""
    return _tfidf(counts, idf, "l2")


def word_shares(matrix: sparse.csr_array) -> np.ndarray:
    """Each word's share of the matrix's total, smoothed by one average entry so that none is zero."""
    totals = (matrix.T @ np.ones(matrix.shape[0], matrix.dtype)).astype(float) + matrix.data.mean(dtype=np.float64)
    return totals / totals.sum()


def weighted_mean(weights: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Each row's mean of the words' vectors; zeros for an empty row."""
    return normalize(weights, "l1") @ vectors
