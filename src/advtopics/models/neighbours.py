"""Clustering by agreement between neighbouring documents: where ``TIGANPlus`` starts."""

from typing import Any, ClassVar

import numpy as np
import torch
from scipy import sparse
from torch import nn

from advtopics.models.base import Count, Weight, estimator
from advtopics.models.engine import training_on
from advtopics.models.graph import Graph, anneal
from advtopics.models.graph_topics import Clusters, GraphTopics
from advtopics.models.optimiser import Adam
from advtopics.models.word_vectors import vectors_for

ANNEALING_BALANCE = 3.0  # times ``balance``
AGREEMENT_STEPS = 40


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
    single_topic: ClassVar[bool] = True

    def extra_inputs(self) -> tuple[str, ...]:
        return ("word_vectors", "embeddings") if self.pretrained else ("word_vectors",)

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        super()._fit(counts, seed, **inputs | {"word_vectors": vectors_for(counts, inputs.get("word_vectors"))})

    def _clusters(self, documents: np.ndarray, seed: int) -> Clusters:
        # The corpus's own vectors are noisier than pretrained ones, so they get fewer dimensions and more neighbours.
        graph = Graph.of(documents, 160, 15) if self.pretrained else Graph.of(documents, 64, 30)
        balance = ANNEALING_BALANCE * self.balance
        starts = (anneal(graph.smoothed, self.n_topics, balance, seed + n) for n in range(self.n_restarts))
        _, best = min((self._agree(graph.points, graph, start) for start in starts), key=lambda outcome: outcome[0])
        return self._agree(documents, graph, best.shares)[1]

    @training_on(torch.device("cpu"))
    def _agree(self, points: np.ndarray, graph: Graph, shares: np.ndarray) -> tuple[float, Clusters]:
        """The last loss and the clusters of a classifier of ``points``, which starts at the centroids of ``shares``."""
        _, *first = Clusters.around_centroids(points, shares)
        weights, biases = parameters = nn.ParameterList(map(torch.tensor, first))
        optimiser, features = Adam([parameters], 0.3, (0.9, 0.99)), torch.from_numpy(points)
        for _ in range(AGREEMENT_STEPS):
            topics = torch.addmm(biases, features, weights).softmax(dim=1) + 1e-9
            neighbours, sizes = torch.from_numpy(graph.walk @ topics.detach().numpy()), topics.mean(dim=0)
            loss = -((topics * neighbours).sum(dim=1) + 1e-6).log().mean() + self.balance * (sizes * sizes.log()).sum()
            optimiser.minimise(loss)
        return loss.item(), Clusters(*(tensor.detach().numpy() for tensor in (topics, weights, biases)))
