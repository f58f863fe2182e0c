"""The default model: topics as clusters, of any sizes, on the graph of neighbouring documents."""

from dataclasses import field
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse
from threadpoolctl import threadpool_limits

from advtopics.errors import InputError
from advtopics.evaluation.clusters import membership
from advtopics.models.base import MAX_TOPICS, MIN_TOPICS, NO_TOPIC, Count, TopicCount, TopicModel, Weight, estimator
from advtopics.models.graph.assigner import Assigner, settle
from advtopics.models.graph.kmeans import small_groups
from advtopics.models.graph.neighbour_graph import Graph, principal_points
from advtopics.models.graph.partition import Partitioner
from advtopics.models.graph.themes import theme_counts, theme_members, without_leftovers
from advtopics.models.graph.topic_words import describing_words
from advtopics.models.graph.views import centred, learn_words, stress_topical_words
from advtopics.text.weighting import presence

MAX_DOCUMENTS = 30_000  # the graph costs their square, so a larger corpus is sampled
THREADED_DOCUMENTS = 10_000
DIMENSIONS = 128
ROUGH_STEPS, ROUGH_GROUPS = 3, 60  # of the first clustering, which shows the words that are topical
THEME_DOCUMENTS = 300  # that hold a theme's words are in the sample, however rare the theme is

ThemeColumns = list[list[Annotated[int, Field(ge=0)]]] | None


def sample_rows(counts: sparse.csr_array, embeddings: np.ndarray | None, themes: ThemeColumns, seed: int) -> np.ndarray:
    """Up to 30,000 documents, chosen and ordered by their content, so that the order of the rows changes nothing."""
    random = np.random.default_rng(seed)
    keys = counts @ random.random(counts.shape[1])
    ordered = np.lexsort([keys] if embeddings is None else [embeddings[:, 0], keys])
    rows = ordered[random.permutation(len(ordered))]
    if themes:
        holds = theme_counts(counts, themes)[rows] > 0
        rows = rows[np.argsort(~(holds & (holds.cumsum(axis=0) <= THEME_DOCUMENTS)).any(axis=1), kind="stable")]
    return rows[:MAX_DOCUMENTS]


def _walk(graphs: list[Graph]) -> sparse.csr_array:
    return (graphs[0].walk + graphs[1].walk) / 2


@estimator
class GraphTopics(TopicModel):
    """Topics numbered by size. With ``n_topics=None`` it chooses how many, and ``components_`` has a row for each.

    ``n_restarts`` clusterings vote. Given a number of topics, it also tries clusters whose sizes ``balance`` pulls
    together, and takes them if they fit the graph about as well. With ``pretrained``, ``fit`` and ``transform`` take
    ``embeddings``, a sentence vector for each document. With ``coherent_words``, words that go together rank higher.
    Each of ``themes`` lists the columns of a known theme's words. Those topics come first, and the rest are found.
    """

    n_topics: TopicCount | None = field(default=None, kw_only=False)  # type: ignore[assignment]
    pretrained: bool = False
    n_restarts: Count = 12
    balance: Weight = 9.0
    coherent_words: bool = True
    themes: ThemeColumns = None

    recipe: ClassVar[int] = 2
    chooses_n_topics: ClassVar[bool] = True
    vocabulary_size: ClassVar[int] = 10_000
    needs_even_sizes: ClassVar[bool] = False

    def extra_inputs(self) -> tuple[str, ...]:
        return ("embeddings",) if self.pretrained else ()

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        # Threads gain little on small products, and on a busy machine they wait for each other many times as long.
        with threadpool_limits(1 if counts.shape[0] < THREADED_DOCUMENTS else None, "blas"):
            self._learn(counts, seed, **inputs)

    def _learn(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        if not counts.nnz:
            raise InputError("No document has a word, so there is nothing to describe a topic with.")
        if self.n_topics and self.n_topics <= len(self.themes or []):
            raise InputError(f"{self.n_topics} topics leave none for the documents outside the themes. Ask for more.")
        rows, random = sample_rows(counts, inputs.get("embeddings"), self.themes, seed), np.random.default_rng(seed)
        counts, embeddings = counts[rows], inputs["embeddings"][rows] if self.pretrained else None
        present, words = presence(counts), learn_words(counts, seed, inputs.get("word_vectors"))

        plain = Graph(principal_points(centred(words, counts, embeddings)[1], DIMENSIONS))
        rough = small_groups(plain.smoothed(ROUGH_STEPS), ROUGH_GROUPS, random)
        words = stress_topical_words(words, (membership(rough) @ present).toarray())
        views, vectors = centred(words, counts, embeddings)
        graphs = [plain, Graph(principal_points(vectors, DIMENSIONS))]

        if self.themes:
            clusters = theme_members(counts, self.themes, walk := _walk(graphs))
            if len(rest := np.flatnonzero(clusters == NO_TOPIC)) < MIN_TOPICS:
                raise InputError("The themes take every document, and leave nothing to discover. Use rarer words.")
            graphs = [Graph(graph.smoothed(0)[rest]) for graph in graphs]
            n_free = self.n_topics and self.n_topics - len(self.themes)
            clusters[rest] = len(self.themes) + self._clusters(present[rest], vectors[rest], graphs, n_free, random)
            clusters = clusters if n_free else without_leftovers(clusters, len(self.themes), walk)
        else:
            clusters = self._clusters(present, vectors, graphs, self.n_topics, random)
        n_topics = self.n_topics or max(MIN_TOPICS, clusters.max() + 1)  # too few distinct documents leave some empty
        Assigner.fitted(views, present, vectors, clusters, n_topics).store_in(self)
        company = views["association"] if self.coherent_words else None
        self.components_ = describing_words(counts, clusters, n_topics, company)

    def _clusters(
        self,
        present: sparse.csr_array,
        vectors: np.ndarray,
        graphs: list[Graph],
        n_clusters: int | None,
        random: np.random.Generator,
    ) -> np.ndarray:
        """Each document's cluster. They are numbered by size."""
        partitioner, walk = Partitioner(graphs, self.n_restarts, random), _walk(graphs)

        def settled(clusters: np.ndarray) -> np.ndarray:
            return settle(present, vectors, walk, clusters, random)

        if n_clusters is None:
            most = min(*present.shape, MAX_TOPICS - len(self.themes or []))
            clusters = settled(partitioner.of_any_number(partitioner.trees(None), most))
        elif self.needs_even_sizes:
            clusters = settled(partitioner.of_evener_sizes([], n_clusters, self.balance))
        else:
            trees = partitioner.trees(n_clusters)
            clusters = settled(partitioner.of_any_sizes(trees, n_clusters))
            if self.balance:
                even = settled(partitioner.of_evener_sizes(trees, n_clusters, self.balance))
                clusters = even if partitioner.allows_even_sizes(clusters, even) else clusters
        return np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))[clusters]

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return Assigner.of(self).shares(counts, inputs.get("embeddings"))
