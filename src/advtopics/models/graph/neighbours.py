"""Clustering by agreement between neighbouring documents. It also teaches ``TIGANPlus``."""

from typing import Any, ClassVar

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from torch import nn

from advtopics.models.base import Count, Weight, estimator
from advtopics.models.graph.graph_topics import Clusters, GraphTopics
from advtopics.models.graph.neighbour_graph import Graph, anneal, principal_points
from advtopics.models.graph.views import Arrays, joined
from advtopics.nn.engine import training_on
from advtopics.nn.optimiser import Adam
from advtopics.text.word_vectors import vectors_for

ANNEALING_BALANCE = 3.0  # times ``balance``
AGREEMENT_STEPS = 40
# Weights in the graph beside the pretrained view's 1. The keyword views, which common words dominate, may get less.
SIF_WEIGHT = 0.35
KEYWORD_WEIGHTS = {"word_vectors": 0.35, "association": 0.3, "lsa": 0.5}
FULLY_EXPLAINED = 0.23


def _explained(units: np.ndarray, shares: np.ndarray) -> float:
    """The part of the variance of centred unit vectors that lies between the clusters."""
    return float((np.square(shares.T @ units).sum(axis=1) / shares.sum(axis=0)).sum()) / len(units) + 1e-9


@estimator
class NeighbourClusters(GraphTopics):
    """``GraphTopics`` with word vectors too, and a classifier trained so that neighbours agree and sizes stay similar.

    The loss is SCAN's (Van Gansbeke et al. 2020), and it also chooses among the restarts. With ``pretrained``, ``fit``
    and ``transform`` take ``embeddings``, a sentence vector for each document.
    """

    pretrained: bool = False
    n_restarts: Count = 12
    balance: Weight = 3.0

    recipe: ClassVar[int] = 2

    def extra_inputs(self) -> tuple[str, ...]:
        return ("word_vectors", "embeddings") if self.pretrained else ("word_vectors",)

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        super()._fit(counts, seed, **inputs | {"word_vectors": vectors_for(counts, inputs.get("word_vectors"))})

    def _graph(self, views: Arrays, seed: int) -> Graph:
        """No mix of views suits every corpus, so each is weighed by how well a first clustering explains it."""
        trusted = views | {"embeddings": 2 * views["embeddings"]} if self.pretrained else views
        first = anneal(principal_points(joined(trusted), 64), self.n_topics, ANNEALING_BALANCE * self.balance, seed)
        units = {name: normalize(view) for name, view in views.items()}
        explained = {name: _explained(view, first) for name, view in units.items()}
        if not self.pretrained:  # these vectors are noisier, so they get fewer dimensions and more neighbours
            weighted = {name: view * (explained[name] / max(explained.values())) ** 2 for name, view in views.items()}
            return Graph.of(joined(weighted), n_dimensions=max(32, 2 * self.n_topics), n_neighbours=30)
        units["sif"] *= SIF_WEIGHT
        for name, weight in KEYWORD_WEIGHTS.items():
            units[name] *= weight * min(1, explained[name] / FULLY_EXPLAINED) ** 2
        return Graph.of(joined(units), n_dimensions=160, n_neighbours=15)

    def _clusters(self, counts: sparse.csr_array, views: Arrays, seed: int) -> Clusters:
        graph = self._graph(views, seed)
        balance = ANNEALING_BALANCE * self.balance
        restarts = (anneal(graph.smoothed, self.n_topics, balance, seed + n) for n in range(self.n_restarts))
        _, best = min((self._agree(graph.points, graph, shares) for shares in restarts), key=lambda outcome: outcome[0])
        return self._agree(joined(views), graph, best.shares)[1]

    @training_on(torch.device("cpu"))
    def _agree(self, points: np.ndarray, graph: Graph, shares: np.ndarray) -> tuple[float, Clusters]:
        """The last loss and the clusters of a classifier of ``points``, which begins at the centroids of ``shares``."""
        _, *first = Clusters.around_centroids(points, shares)
        weights, biases = parameters = nn.ParameterList(map(torch.tensor, first))
        optimiser, features = Adam([parameters], 0.3, (0.9, 0.99)), torch.from_numpy(points)
        for _ in range(AGREEMENT_STEPS):
            topics = torch.addmm(biases, features, weights).softmax(dim=1) + 1e-9
            neighbours, sizes = torch.from_numpy(graph.walk @ topics.detach().numpy()), topics.mean(dim=0)
            loss = -((topics * neighbours).sum(dim=1) + 1e-6).log().mean() + self.balance * (sizes * sizes.log()).sum()
            optimiser.minimise(loss)
        return loss.item(), Clusters(*(tensor.detach().numpy() for tensor in (topics, weights, biases)))
