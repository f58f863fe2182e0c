"""sent2vec (Pagliardini, Gupta and Jaggi 2018) with k-means. Unigrams only, its authors' default."""

from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from advtopics.models.base import Count, Positive, estimator
from advtopics.models.kmeans.vector_clusters import VectorClusters
from advtopics.progress import track
from advtopics.text.weighting import weighted_mean, word_shares

NEGATIVES = 10
SUBSAMPLING = 1e-4
TABLE_SIZE = 1_000_000


@njit(cache=True, nogil=True, fastmath=True)
def _epoch(
    starts: np.ndarray,
    words: np.ndarray,
    order: np.ndarray,
    is_target: np.ndarray,
    negatives: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
    rates: np.ndarray,
) -> None:
    """Predict each target word from the mean of the rest of its text, against sampled negatives."""
    size = inputs.shape[1]
    total, shared, context, gradient = np.empty((4, size), np.float32)
    drawn = 0
    for turn, document in enumerate(order):
        first, last = starts[document], starts[document + 1]
        if last - first < 2:
            continue
        # Every word but the target gets the same update, so it is summed in `shared` and applied once a text.
        total[:], shared[:] = 0, 0
        for token in range(first, last):
            total += inputs[words[token]]
        for token in range(first, last):
            if not is_target[token]:
                continue
            word = words[token]
            for i in range(size):
                context[i], gradient[i] = (total[i] - inputs[word, i] - shared[i]) / (last - first), 0
            for sample in range(NEGATIVES + 1):
                drawn = (drawn + 1) % len(negatives)
                output, score = outputs[negatives[drawn] if sample else word], np.float32(0)
                if sample and negatives[drawn] == word:
                    continue
                for i in range(size):
                    score += context[i] * output[i]
                step = np.float32(rates[turn] * ((sample == 0) - 1 / (1 + np.exp(-min(max(float(score), -8.0), 8.0)))))
                for i in range(size):
                    gradient[i] += step * output[i]
                    output[i] += step * context[i]
            for i in range(size):
                share = gradient[i] / (last - first)
                shared[i] += share
                inputs[word, i] -= share
                total[i] += gradient[i] - share
        for token in range(first, last):
            inputs[words[token]] += shared


@estimator
class Sent2VecKMeans(VectorClusters):
    """k-means on the mean of word vectors that were trained to be averaged."""

    dimensions: Count = 300
    n_epochs: Count = 10
    learning_rate: Positive = 0.2

    def _learn(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        random, (n_documents, n_words) = np.random.default_rng(seed), counts.shape
        repeats = np.ceil(counts.data).astype(np.int64)
        words, starts = counts.indices.repeat(repeats).astype(np.int32), np.append(0, repeats.cumsum())[counts.indptr]
        shares = word_shares(counts)
        target_chance = (np.sqrt(SUBSAMPLING / shares) + SUBSAMPLING / shares)[words]
        table = np.arange(n_words).repeat(np.ceil(np.sqrt(shares) / np.sqrt(shares).sum() * TABLE_SIZE).astype(int))
        vectors = (random.uniform(-1, 1, (n_words, self.dimensions)) / self.dimensions).astype(np.float32)
        outputs = np.zeros_like(vectors)
        for epoch in track(range(self.n_epochs), type(self).__name__, show=self.verbose):
            rates = self.learning_rate * (1 - (epoch + np.arange(n_documents) / n_documents) / self.n_epochs)
            draws = (
                random.permutation(n_documents),
                random.random(len(words)) < target_chance,
                random.permutation(table),
            )
            _epoch(starts, words, *draws, vectors, outputs, rates)
        self.word_vectors_ = vectors

    def _vectors(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return weighted_mean(counts, self.word_vectors_)
