"""The default model: topics as clusters, of any sizes, on the graph of neighbouring documents."""

from collections.abc import Callable
from dataclasses import field
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from advtopics.errors import InputError
from advtopics.models.base import MAX_TOPICS, MIN_TOPICS, Count, TopicCount, TopicModel, Weight, estimator
from advtopics.models.graph.assigner import Assigner, settle
from advtopics.models.graph.kmeans import membership, small_groups
from advtopics.models.graph.neighbour_graph import Graph, principal_points
from advtopics.models.graph.partition import Partitioner
from advtopics.models.graph.topic_words import describing_words
from advtopics.models.graph.views import centred, learn_words, stress_topical_words
from advtopics.text.weighting import presence

MAX_DOCUMENTS = 30_000  # the graph costs their square, so a larger corpus is sampled
DIMENSIONS = 128
ROUGH_STEPS, ROUGH_GROUPS = 3, 60  # of the first clustering, which shows the words that are topical

Settler = Callable[[np.ndarray], np.ndarray]


def sample_rows(counts: sparse.csr_array, embeddings: np.ndarray | None, seed: int) -> np.ndarray:
    """Up to 30,000 documents, chosen and ordered by their content, so that the order of the rows changes nothing."""
    random = np.random.default_rng(seed)
    keys = counts @ random.random(counts.shape[1])
    ordered = np.lexsort([keys] if embeddings is None else [embeddings[:, 0], keys])
    return ordered[random.permutation(len(ordered))[:MAX_DOCUMENTS]]


@estimator
class GraphTopics(TopicModel):
    """Topics numbered by size. With ``n_topics=None`` it chooses how many, and ``components_`` has a row for each.

    ``n_restarts`` clusterings vote. Given a number of topics, it also tries clusters whose sizes ``balance`` pulls
    together, and takes them if they fit the graph about as well. With ``pretrained``, ``fit`` and ``transform`` take
    ``embeddings``, a sentence vector for each document. With ``coherent_words``, words that go together rank higher.
    """

    n_topics: TopicCount | None = field(default=None, kw_only=False)  # type: ignore[assignment]
    pretrained: bool = False
    n_restarts: Count = 12
    balance: Weight = 9.0
    coherent_words: bool = True

    recipe: ClassVar[int] = 2
    chooses_n_topics: ClassVar[bool] = True
    vocabulary_size: ClassVar[int] = 10_000
    needs_even_sizes: ClassVar[bool] = False

    def extra_inputs(self) -> tuple[str, ...]:
        return ("embeddings",) if self.pretrained else ()

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        if not counts.nnz:
            raise InputError("No document has a word, so there is nothing to describe a topic with.")
        rows, random = sample_rows(counts, inputs.get("embeddings"), seed), np.random.default_rng(seed)
        counts, embeddings = counts[rows], inputs["embeddings"][rows] if self.pretrained else None
        present, words = presence(counts), learn_words(counts, seed, inputs.get("word_vectors"))

        plain = Graph(principal_points(centred(words, counts, embeddings)[1], DIMENSIONS))
        rough = small_groups(plain.smoothed(ROUGH_STEPS), ROUGH_GROUPS, random)
        words = stress_topical_words(words, (membership(rough) @ present).toarray())
        views, vectors = centred(words, counts, embeddings)
        topical = Graph(principal_points(vectors, DIMENSIONS))

        def settled(clusters: np.ndarray) -> np.ndarray:
            return settle(present, vectors, (plain.walk + topical.walk) / 2, clusters, random)

        partitioner = Partitioner([plain, topical], self.n_restarts, random)
        clusters = self._clusters(partitioner, settled, min(*counts.shape, MAX_TOPICS))
        n_topics = self.n_topics or max(MIN_TOPICS, clusters.max() + 1)  # too few distinct documents leave some empty
        by_size = np.argsort(-np.bincount(clusters), kind="stable")
        clusters = np.argsort(by_size)[clusters]
        Assigner.fitted(views, present, vectors, clusters, n_topics).store_in(self)
        company = views["association"] if self.coherent_words else None
        self.components_ = describing_words(counts, clusters, n_topics, company)

    def _clusters(self, partitioner: Partitioner, settled: Settler, most: int) -> np.ndarray:
        if self.n_topics is None:
            return settled(partitioner.of_any_number(partitioner.trees(None), most))
        if self.needs_even_sizes:
            return settled(partitioner.of_evener_sizes([], self.n_topics, self.balance))
        trees = partitioner.trees(self.n_topics)
        free = settled(partitioner.of_any_sizes(trees, self.n_topics))
        if not self.balance:
            return free
        even = settled(partitioner.of_evener_sizes(trees, self.n_topics, self.balance))
        return even if partitioner.allows_even_sizes(free, even) else free

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return Assigner.of(self).shares(counts, inputs.get("embeddings"))
