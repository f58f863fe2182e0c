"""Clustering by agreement between neighbouring documents: where ``TIGANPlus`` starts."""

from typing import Any, ClassVar

import numpy as np
import torch
from scipy import sparse, special
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from torch import nn

from advtopics.models.base import Count, TopicModel, Weight, estimator
from advtopics.models.clustering import distinctive_words
from advtopics.models.engine import training_on
from advtopics.models.graph import centred, neighbour_graph, sample_rows
from advtopics.models.optimiser import Adam
from advtopics.models.word_vectors import lsa_basis, standardised, vectors_for
from advtopics.text.weighting import presence, smooth_idf, unit_tfidf, weighted_mean, word_shares

FEATURES = 160
VIEW_WEIGHTS = (0.7, 0.45, 1.0)  # mean word vector, LSA, pretrained sentence vector
DIFFUSION_STEPS = 3
AGREEMENT_STEPS = 60
SIF_A = 1e-3


@estimator
class NeighbourClusters(TopicModel):
    """A linear classifier trained so that neighbours agree and the clusters stay similar in size.

    The loss is SCAN's (Van Gansbeke et al. 2020), and it also chooses among the restarts. With ``pretrained``, ``fit``
    and ``transform`` take ``embeddings``, a sentence vector for each document.
    """

    pretrained: bool = False
    n_neighbours: Count = 15
    n_restarts: Count = 6
    balance: Weight = 5.0

    recipe: ClassVar[int] = 1
    single_topic: ClassVar[bool] = True

    def extra_inputs(self) -> tuple[str, ...]:
        return ("word_vectors", "embeddings") if self.pretrained else ("word_vectors",)

    def _views(self, counts: sparse.csr_array, embeddings: np.ndarray | None) -> list[np.ndarray]:
        sif = weighted_mean(sparse.csr_array(presence(counts).multiply(self.sif_weights_)), self.word_vectors_)
        lsa = unit_tfidf(counts.log1p(), self.view_idf_) @ self.lsa_
        return [sif, lsa] if embeddings is None else [sif, lsa, embeddings]

    def _joined(self, views: list[np.ndarray]) -> np.ndarray:
        means = (self.view_means_[str(number)] for number in range(len(views)))
        return np.hstack([w * normalize(view - m) for view, m, w in zip(views, means, VIEW_WEIGHTS, strict=False)])

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        self.word_vectors_ = standardised(vectors_for(counts, inputs.get("word_vectors")), counts)
        rows = sample_rows(counts, seed)
        counts, embeddings = counts[rows], inputs["embeddings"][rows] if self.pretrained else None
        self.sif_weights_, self.view_idf_ = SIF_A / (SIF_A + word_shares(presence(counts))), smooth_idf(counts)
        weighted = unit_tfidf(counts.log1p(), self.view_idf_)
        self.lsa_ = lsa_basis(weighted, seed)
        views = self._views(counts, embeddings)
        self.view_means_ = {str(number): view.mean(axis=0) for number, view in enumerate(views)}
        joined = self._joined(views).astype(np.float32)
        self.projection_ = np.linalg.eigh(joined.T @ joined)[1][:, ::-1][:, :FEATURES].copy()
        points = normalize(joined @ self.projection_)
        graph, smoothed = neighbour_graph(points, self.n_neighbours), points[:, : max(64, self.n_topics)]
        for _ in range(DIFFUSION_STEPS):
            smoothed = graph @ smoothed
        starts = (
            KMeans(self.n_topics, random_state=seed + n).fit_predict(centred(smoothed)) for n in range(self.n_restarts)
        )
        _, self.coefficients_, self.intercepts_ = min(
            (self._agree(points, graph, s) for s in starts), key=lambda r: r[0]
        )
        assigned = (points @ self.coefficients_ + self.intercepts_).argmax(axis=1)
        self.components_ = distinctive_words(counts, assigned, self.n_topics)

    @training_on(torch.device("cpu"))
    def _agree(
        self, points: np.ndarray, graph: sparse.csr_array, start: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The final loss, weights and biases of a classifier that starts at the centroids of the clusters ``start``."""
        centroids = normalize(np.eye(self.n_topics, dtype=np.float32)[start].T @ points)
        weights, biases = parameters = nn.ParameterList(
            [torch.tensor(15 * centroids.T.copy()), torch.zeros(self.n_topics)]
        )
        optimiser, features = Adam([parameters], 0.3, (0.9, 0.99)), torch.from_numpy(points)
        for _ in range(AGREEMENT_STEPS):
            topics = torch.addmm(biases, features, weights).softmax(dim=1) + 1e-9
            neighbours, sizes = torch.from_numpy(graph @ topics.detach().numpy()), topics.mean(dim=0)
            loss = -((topics * neighbours).sum(dim=1) + 1e-6).log().mean() + self.balance * (sizes * sizes.log()).sum()
            optimiser.minimise(loss)
        return loss.item(), weights.detach().numpy(), biases.detach().numpy()

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        points = normalize(self._joined(self._views(counts, inputs.get("embeddings"))) @ self.projection_)
        return special.softmax(points @ self.coefficients_ + self.intercepts_, axis=1)
