"""How much of a document belongs to each topic."""

import numpy as np
from scipy import sparse

N_CANDIDATES = 6  # topics that one document can have a share of
ROUNDS = 10
PRIOR_WORDS = 2.0  # imagined for each document, and spread as the classifier's confidence is
SHARE_COST = 0.5  # words taken from each topic's count, so that one chance word makes no share
LEAD = 1e-4  # of the main topic, where its share had to be raised to equal another's


def mixture_shares(counts: sparse.csr_array, likelihoods: np.ndarray, confidence: np.ndarray) -> np.ndarray:
    """The proportions of each document's words that its likeliest topics account for, by expectation-maximisation.

    ``likelihoods`` has shape (topics, words), and ``confidence`` (documents, topics). The topic with most confidence
    always has the largest share.
    """
    candidates = np.argsort(-confidence, axis=1, kind="stable")[:, :N_CANDIDATES]
    prior = PRIOR_WORDS * np.take_along_axis(confidence, candidates, axis=1)
    rows = np.repeat(np.arange(len(candidates)), np.diff(counts.indptr))
    of_entries = likelihoods[candidates[rows], counts.indices[:, None]]  # (entries, candidates)
    entries = sparse.csr_array((counts.data, np.arange(counts.nnz), counts.indptr), shape=(len(prior), counts.nnz))
    shares = np.full(prior.shape, 1 / prior.shape[1])
    for _ in range(ROUNDS):
        explained = of_entries * shares[rows]
        words = entries @ (explained / np.einsum("ij->i", explained)[:, None])
        shares = np.maximum(words - SHARE_COST, 0) + prior
        shares /= shares.sum(axis=1, keepdims=True)
    result = np.zeros(confidence.shape)
    np.put_along_axis(result, candidates, _with_first_largest(shares), axis=1)
    return result


def _with_first_largest(shares: np.ndarray) -> np.ndarray:
    """The nearest proportions in which no share passes the first: those that do are levelled with it."""
    ordered = np.hstack([shares[:, :1], -np.sort(-shares[:, 1:], axis=1)])
    level = (ordered.cumsum(axis=1) / np.arange(1, shares.shape[1] + 1)).max(axis=1, keepdims=True)
    rest = np.minimum(shares[:, 1:], level - LEAD)
    return np.hstack([1 - rest.sum(axis=1, keepdims=True), rest])
