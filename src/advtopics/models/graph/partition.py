"""Dividing the graph's documents into clusters: how many, and which."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import membership
from advtopics.models.base import MIN_TOPICS
from advtopics.models.graph.kmeans import even_clusters, small_groups
from advtopics.models.graph.neighbour_graph import Graph
from advtopics.models.graph.tree import Tree

# Restarts take turns among these. No one choice suits every corpus, but what most of them agree on does.
WALK_STEPS = (4, 8, 12)
SIZE_POWERS = (0.7, 0.5, 0.3, 0.1)
AGREED_SIZE_POWER, EVENER_SIZE_POWER = 0.4, 0.7
GROUPS = 3  # that a tree starts from: for each topic, or times the root of the number of documents if that is more
SKETCH_DIMENSIONS = 128
RESOLUTION = 0.7  # of the modularity that chooses the number of topics
OPEN_BORDER = 0.3  # a cluster that has more of its links with one other is then part of that one
EXTRA_CUT = 0.15  # even sizes may cut so many more links than free ones
# A small, distinct topic has less than this part of an even share, and at least that part of its links inside it.
SMALL, DISTINCT = 0.2, 0.85
# When the number is free, they are looked for among so many times more clusters, and need so many documents.
FINER = 4
MIN_SIZE, MIN_SHARE = 25, 0.0015


class Partitioner:
    """Restarts over ``graphs`` of the same documents, and the clusters that they agree on."""

    def __init__(self, graphs: Sequence[Graph], n_restarts: int, random: np.random.Generator) -> None:
        self.graphs, self.n_restarts, self.random = graphs, n_restarts, random
        self.links = sum((graph.links for graph in graphs[1:]), graphs[0].links)

    def trees(self, n_clusters: int | None) -> list[Tree]:
        trees = []
        for graph, n_steps, power in zip(self._turns(self.n_restarts), cycle(WALK_STEPS), cycle(SIZE_POWERS)):
            points = graph.smoothed(n_steps)
            trees.append(Tree(points, small_groups(points, self._n_groups(n_clusters or 0), self.random), power))
        return trees

    def of_any_number(self, trees: list[Tree], most: int) -> np.ndarray:
        """The clusters of highest modularity, which is mended where it splits a large theme or misses a small one."""
        curves = [tree.modularities(self.links, RESOLUTION) for tree in trees]
        length = min(most, *map(len, curves))
        n_clusters = max(MIN_TOPICS, 1 + int(np.mean([curve[:length] for curve in curves], axis=0).argmax()))
        clusters = self._without_open_borders(self.of_any_sizes(trees, n_clusters))
        finer = self.of_any_sizes(trees, FINER * n_clusters)
        is_sizeable = np.bincount(finer) >= max(MIN_SIZE, MIN_SHARE * len(finer))
        kept = np.flatnonzero(is_sizeable & self._is_small_and_distinct(finer, n_clusters))[: most - n_clusters]
        leaves = np.isin(finer, kept)
        leaves &= np.bincount(clusters, ~leaves)[clusters] >= MIN_SIZE  # or a few strays would be left as a topic
        return np.unique(np.where(leaves, n_clusters + finer, clusters), return_inverse=True)[1]

    def of_any_sizes(self, trees: list[Tree], n_clusters: int) -> np.ndarray:
        return self._agreed([tree.cut(n_clusters) for tree in trees], n_clusters, AGREED_SIZE_POWER)

    def of_evener_sizes(self, trees: list[Tree], n_clusters: int, balance: float) -> np.ndarray:
        """Half as many restarts have even sizes. The better half of those vote beside the trees, four times each."""
        graphs = self._turns((self.n_restarts + 1) // 2)
        even = [even_clusters(graph.smoothed(WALK_STEPS[0]), n_clusters, balance, self.random) for graph in graphs]
        better = sorted(even, key=self._modularity)[len(even) // 2 :]
        return self._agreed([tree.cut(n_clusters) for tree in trees] + 4 * better, n_clusters, EVENER_SIZE_POWER)

    def allows_even_sizes(self, free: np.ndarray, even: np.ndarray) -> bool:
        """Whether the even clusters cut hardly more links than the free ones, none of which is small and distinct."""
        (inside, total), (inside_even, _) = self._links_of(free), self._links_of(even)
        if even.max() < free.max() or self._is_small_and_distinct(free, free.max() + 1).any():
            return False
        return bool(total.sum() - inside_even.sum() <= (1 + EXTRA_CUT) * (total.sum() - inside.sum()))

    def _without_open_borders(self, clusters: np.ndarray) -> np.ndarray:
        between = self._between(clusters).toarray()
        leaving = (between - np.diag(between.diagonal())) / between.sum(axis=1, keepdims=True)
        n_left, merged = connected_components(leaving >= np.maximum(OPEN_BORDER, leaving.max(axis=1, keepdims=True)))
        return merged[clusters] if n_left >= MIN_TOPICS else clusters

    def _is_small_and_distinct(self, clusters: np.ndarray, n_topics: int) -> np.ndarray:
        inside, total = self._links_of(clusters)
        return (np.bincount(clusters) < SMALL * len(clusters) / n_topics) & (inside >= DISTINCT * total)

    def _modularity(self, clusters: np.ndarray) -> float:
        inside, total = self._links_of(clusters)
        return float((inside - total**2 / total.sum()).sum() / total.sum())

    def _links_of(self, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each cluster: the links inside it, and all of its links."""
        between = self._between(clusters)
        return between.diagonal(), between.sum(axis=1)

    def _between(self, clusters: np.ndarray) -> sparse.csr_array:
        return membership(clusters) @ self.links @ membership(clusters).T

    def _turns(self, n_turns: int) -> Iterator[Graph]:
        return (self.graphs[-1 - turn * len(self.graphs) // n_turns] for turn in range(n_turns))

    def _n_groups(self, n_clusters: int) -> int:
        return GROUPS * max(n_clusters, int(np.sqrt(self.links.shape[0])))

    def _agreed(self, votes: list[np.ndarray], n_clusters: int, size_power: float) -> np.ndarray:
        """Clusters of the documents that the votes mostly put together."""
        ballots = normalize(sparse.vstack([membership(vote) for vote in votes]).T.tocsr())
        sketch = ballots @ self.random.standard_normal((ballots.shape[1], SKETCH_DIMENSIONS), np.float32)
        groups = small_groups(normalize(sketch), self._n_groups(n_clusters), self.random)
        return Tree(ballots, groups, size_power).cut(n_clusters)
