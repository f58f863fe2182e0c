"""Multi-class supervised LDA: Wang, Blei and Fei-Fei (2009), by variational EM with a softmax label model."""

import warnings
from typing import Any

import numpy as np
from numba import njit
from scipy import sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from advtopics.models.base import Count, Positive, Supervised, estimator
from advtopics.models.classical.lda_inference import PASSES, exp_digamma, expected_topic_counts
from advtopics.progress import track

LABEL_PENALTY = 0.01  # times half the squared norm of eta
LABEL_PASS_EVERY = 5
SEED_DOCUMENTS = 50


@njit(cache=True, nogil=True, fastmath=True)
def _label_pass(
    phi: np.ndarray, pull: np.ndarray, evidence: np.ndarray, counts: np.ndarray, eta: np.ndarray, label: int
) -> None:
    """Update each word's topics ``phi`` in turn, and the factor ``pull`` by which the label moves them."""
    n_classes, n_topics = eta.shape
    length = counts.sum()
    distinct = np.unique(counts)
    which = np.searchsorted(distinct, counts)
    s = np.empty((len(distinct), n_classes, n_topics))  # exp(eta_lk c_n / N)
    for i in range(len(distinct)):
        s[i] = np.exp(eta * (distinct[i] / length))
    factors = np.zeros((len(counts), n_classes))
    products = np.ones(n_classes)  # E[exp(eta_l . zbar)]
    for n in range(len(counts)):
        for c in range(n_classes):
            factors[n, c] = _dot(s[which[n], c], phi[n])
            products[c] *= factors[n, c]
    h = np.empty(n_topics)
    for n in range(len(counts)):
        h[:] = 0
        scale = 1 / (products.sum() * counts[n])
        for c in range(n_classes):
            products[c] /= factors[n, c]
            share, row = products[c] * scale, s[which[n], c]
            for k in range(n_topics):
                h[k] += share * row[k]
        lowest = h.min()
        for k in range(n_topics):
            pull[n, k] = np.exp(eta[label, k] / length - h[k] + lowest)
            phi[n, k] = evidence[n, k] * pull[n, k]
        phi[n] /= phi[n].sum()
        for c in range(n_classes):
            products[c] *= _dot(s[which[n], c], phi[n])


@njit(cache=True, nogil=True, fastmath=True)
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total


@njit(cache=True, nogil=True, fastmath=True)
def _expectation(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    labels: np.ndarray,
    word_topics: np.ndarray,
    eta: np.ndarray,
    alpha: float,
    uniforms: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Expected counts (words, topics), and one draw of each document's mean topic assignment zbar."""
    n_topics = eta.shape[1]
    expected, zbar = np.zeros_like(word_topics), np.zeros((len(labels), n_topics))
    weights, totals = np.empty(n_topics), np.empty(n_topics)
    for d in range(len(labels)):
        words, counts = columns[starts[d] : starts[d + 1]], values[starts[d] : starts[d + 1]]
        beta = word_topics[words]
        phi, pull = np.empty_like(beta), np.ones_like(beta)
        weights[:] = 1
        for done in range(PASSES):
            for n in range(len(words)):
                norm = 0.0
                for k in range(n_topics):
                    phi[n, k] = weights[k] * beta[n, k] * pull[n, k]
                    norm += phi[n, k]
                for k in range(n_topics):
                    phi[n, k] *= 1 / norm
            if done % LABEL_PASS_EVERY == LABEL_PASS_EVERY - 1:
                _label_pass(phi, pull, beta * weights, counts, eta, labels[d])
            totals[:] = alpha
            for n in range(len(words)):
                for k in range(n_topics):
                    totals[k] += counts[n] * phi[n, k]
            for k in range(n_topics):
                weights[k] = exp_digamma(totals[k]) + 1e-100
        for n in range(len(words)):
            expected[words[n]] += counts[n] * phi[n]
            zbar[d, min(np.searchsorted(phi[n].cumsum(), uniforms[starts[d] + n]), n_topics - 1)] += counts[n]
        zbar[d] /= counts.sum()
    return expected, zbar


@estimator
class SLDA(Supervised):
    """Class scores are eta · zbar, where zbar is a document's mean topic assignment."""

    alpha: Positive = 0.1
    n_iterations: Count = 15

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        labels, random = inputs["labels"].astype(np.int64), np.random.default_rng(seed)
        matrix = counts.indptr.astype(np.int64), counts.indices.astype(np.int64), counts.data.astype(float)
        # Like the authors' "seeded" start, each topic begins as the words of a few random documents.
        seeds = random.integers(counts.shape[0], size=(self.n_topics, max(1, min(SEED_DOCUMENTS, len(labels) // 200))))
        expected = np.column_stack([counts[rows].sum(axis=0, dtype=float) for rows in seeds]) + 1
        self.eta_ = np.zeros((len(self.classes_), self.n_topics))
        label_model = LogisticRegression(C=1 / LABEL_PENALTY, fit_intercept=False, max_iter=50, warm_start=True)
        for _ in track(range(self.n_iterations), type(self).__name__, show=self.verbose):
            uniforms = random.random(counts.nnz)
            expected, zbar = _expectation(*matrix, labels, _distributions(expected), self.eta_, self.alpha, uniforms)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # each M-step continues from the last
                label_model.fit(zbar, labels)
            self.eta_[-len(label_model.coef_) :] = label_model.coef_  # two classes have one row, against zeros
        self.components_ = _distributions(expected).T

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return expected_topic_counts(counts, self.components_, np.full(self.n_topics, self.alpha))

    def _classify(self, proportions: np.ndarray) -> np.ndarray:
        return special.softmax(proportions @ self.eta_.T, axis=1)


def _distributions(expected: np.ndarray) -> np.ndarray:
    smoothed = expected + 1e-6  # so that no word is impossible
    return smoothed / smoothed.sum(axis=0)
