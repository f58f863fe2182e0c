"""Choosing, among a topic's likely words, ten that occur together in the training corpus."""

import numpy as np
from scipy import sparse

from advtopics.evaluation.topics import document_npmi
from advtopics.text.weighting import document_frequency, presence

N_CHOSEN = 10
N_CANDIDATES = 50
ROUNDS = 4
VECTOR_SHARE = 0.35  # of two words' affinity that is their vectors' cosine; the rest is their NPMI
# Weights beside a word's mean affinity with the topic's other chosen words.
FREQUENCY_WEIGHT = 0.06  # of its log document frequency: NPMI alone favours names and jargon
PROBABILITY_WEIGHT = 0.015  # of its log probability in the topic
REPEAT_COST = 0.1  # for each other topic that has chosen it


def _affinities(present: sparse.csc_array, vectors: np.ndarray, words: np.ndarray) -> np.ndarray:
    together = (present[:, words].T @ present[:, words]).toarray().astype(float)
    alone = together.diagonal() + 0.5
    npmi = document_npmi(together + 0.5, alone[:, None], alone, present.shape[0] + 1)
    return (1 - VECTOR_SHARE) * npmi + VECTOR_SHARE * vectors[words] @ vectors[words].T


def promote_coherent_words(topics: np.ndarray, counts: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Reorder the probabilities of each topic's 50 likeliest words, so that the ten most coherent come first.

    The ten are found by coordinate ascent. A topic keeps the same probabilities, on the same 50 words.
    """
    candidates = np.argsort(-topics, axis=1, kind="stable")[:, :N_CANDIDATES]
    if candidates.shape[1] <= N_CHOSEN:
        return topics
    probabilities = np.take_along_axis(topics, candidates, axis=1)
    merit = FREQUENCY_WEIGHT * np.log1p(document_frequency(counts))[candidates]
    merit = merit + PROBABILITY_WEIGHT * np.log(probabilities + 1e-30)
    present = presence(counts).tocsc()
    affinities = [_affinities(present, vectors, words) for words in candidates]
    chosen = np.tile(np.arange(candidates.shape[1]) < N_CHOSEN, (len(topics), 1))
    uses = np.bincount(candidates[chosen], minlength=topics.shape[1])
    for _ in range(ROUNDS):
        for words, is_chosen, affinity, own_merit in zip(candidates, chosen, affinities, merit, strict=True):
            for slot in np.flatnonzero(is_chosen)[::-1]:
                is_chosen[slot] = False
                uses[words[slot]] -= 1
                scores = affinity[:, is_chosen].mean(axis=1) + own_merit - REPEAT_COST * uses[words]
                best = np.where(is_chosen, -np.inf, scores).argmax()
                is_chosen[best] = True
                uses[words[best]] += 1
    promoted = topics.copy()
    order = np.take_along_axis(candidates, np.argsort(~chosen, axis=1, kind="stable"), axis=1)
    np.put_along_axis(promoted, order, probabilities, axis=1)
    return promoted
