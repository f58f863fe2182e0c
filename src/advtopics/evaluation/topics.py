"""Scores of topic words that need only the corpus itself."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy import sparse

COLLAPSED_BELOW = 0.3
PRIOR_WORDS = (3, 10, 30, 100, 300, 1000)  # from all documents, added to each topic's; whichever number foretells best


def diversity(topics: Sequence[Sequence[Hashable]]) -> float:
    """The share of distinct words among all the topics' words."""
    return len({word for topic in topics for word in topic}) / sum(map(len, topics))


def collapse_warning(topics: Sequence[Sequence[Hashable]]) -> str | None:
    """A warning if the topics mostly repeat each other, which coherence alone would reward."""
    share = diversity(topics)
    if len(topics) < 2 or share > max(COLLAPSED_BELOW, 1.1 / len(topics)):
        return None
    return f"The topics have collapsed: only {share:.0%} of their top words are distinct."


def document_npmi(together: np.ndarray, first: np.ndarray, second: np.ndarray, n_documents: int) -> np.ndarray:
    """NPMI from the numbers of documents that hold both words and each: -1 if they never meet."""
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(together * n_documents / (first * second)) / -np.log(together / n_documents)
    return np.where(together == 0, -1, np.where(together == n_documents, 0, npmi))


def corpus_npmi(counts: "sparse.csr_array", top_words: np.ndarray) -> np.ndarray:
    """Each topic's mean document-level NPMI, for word numbers of shape (topics, words)."""
    columns, slots = np.unique(top_words, return_inverse=True)
    present = (counts[:, columns] > 0).tocsc().astype(float)
    scores = []
    for topic in slots.reshape(top_words.shape):
        together = (present[:, topic].T @ present[:, topic]).toarray()
        npmi = document_npmi(together, together.diagonal()[:, None], together.diagonal(), counts.shape[0])
        scores.append(npmi[np.triu_indices(len(topic), 1)].mean())
    return np.array(scores)


def selection_score(counts: "sparse.csr_array", topics: np.ndarray) -> float:
    """How much better each document's words are foretold by the others of its topic than by all: nats for each word.

    Naming the topic is charged for, and each document is left out of its own evidence. So too few topics score low
    because they say little, and too many because they say it of too few documents.
    """
    present = (counts > 0).astype(float)
    rows, words = present.nonzero()
    topics = np.unique(topics, return_inverse=True)[1]
    in_topics, in_all = (_log_likelihood(rows, words, found, counts.shape[1]) for found in (topics, 0 * topics))
    return float((in_topics - in_all) / max(present.nnz, 1))


def _log_likelihood(rows: np.ndarray, words: np.ndarray, topics: np.ndarray, n_words: int) -> float:
    _, pair, holders = np.unique(topics[rows] * n_words + words, return_inverse=True, return_counts=True)
    lengths, sizes = np.bincount(rows, minlength=len(topics)), np.bincount(topics)
    background = (np.bincount(words)[words] - 1 + 0.5) / (len(words) - lengths[rows] + 0.5 * n_words)
    others = np.bincount(topics, lengths)[topics] - lengths
    of_words = max(np.log((holders[pair] - 1 + n * background) / (others[rows] + n)).sum() for n in PRIOR_WORDS)
    return float(of_words + np.log(sizes[topics] / len(topics)).sum())


def word_distributions(components: np.ndarray) -> np.ndarray:
    """Topics as distributions over words, ranked like ``components``, whose rows may be signed scores."""
    if (components >= 0).all():
        weights = components.astype(float) + np.finfo(float).tiny
    else:
        scores = components / np.maximum(components.std(axis=1, keepdims=True), 1e-12)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=float)
    return weights / weights.sum(axis=1, keepdims=True)
