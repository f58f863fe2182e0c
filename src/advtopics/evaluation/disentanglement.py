"""Whether TIGAN's code sets a generated sentence's topic and its noise the rest (section 5.4 only illustrates it)."""

from itertools import combinations
from typing import Any

import numpy as np

from advtopics.text.plain_bags import PlainBags

N_NOISES = 30
N_SHOWN = 5


def word_overlap(groups: list[list[set[int]]]) -> float:
    """The mean Jaccard overlap of two sentences of one group."""
    return float(np.mean([len(a & b) / max(len(a | b), 1) for group in groups for a, b in combinations(group, 2)]))


def disentanglement(model: Any, writer: Any, bags: PlainBags, seed: int) -> dict[str, Any]:
    """Write a sentence for every pair of a topic and one of 30 noises, and measure them."""
    n_topics = model.n_topics
    noises = np.random.default_rng(seed).normal(size=(N_NOISES, model.noise_size))
    codes = np.arange(n_topics).repeat(N_NOISES)
    sentences = writer.write(model.sample_bags(codes, np.tile(noises, (n_topics, 1))))
    counts = bags.transform(sentences)
    words = [set(row.tolist()) for row in np.split(counts.indices, counts.indptr[1:-1])]
    return {
        "sentences": [sentences[start : start + N_SHOWN] for start in range(0, len(codes), N_NOISES)],
        "disentanglement": {
            "code_recovered": float(np.mean(model.topic_of_bags(counts) == codes)),
            "overlap_same_topic": word_overlap([words[t * N_NOISES : (t + 1) * N_NOISES] for t in range(n_topics)]),
            "overlap_same_noise": word_overlap([words[noise::N_NOISES] for noise in range(N_NOISES)]),
            "distinct": len(set(sentences)) / len(sentences),
        },
    }
