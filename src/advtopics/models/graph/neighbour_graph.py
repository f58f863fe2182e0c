"""The graph of nearest documents, and the soft clusters that our two models find on it."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from sklearn.cluster import kmeans_plusplus
from sklearn.preprocessing import normalize

MAX_DOCUMENTS = 30_000  # the graph costs their square, so a larger corpus is sampled
SMOOTHED_DIMENSIONS = 64
# As shares of the mean distance to the first centroids. Fixed temperatures would melt small clusters into each other.
TEMPERATURES = np.geomspace(0.35, 0.07, 25, dtype=np.float32)


def sample_rows(counts: sparse.csr_array, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(counts.shape[0])[:MAX_DOCUMENTS])


def principal_points(vectors: np.ndarray, n_dimensions: int) -> np.ndarray:
    """Unit vectors along the leading principal axes of ``vectors``, which are about centred."""
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :n_dimensions]
    return normalize(vectors @ axes.copy()).astype(np.float32)


@dataclass(frozen=True)
class Graph:
    points: np.ndarray  # unit vectors of the documents' principal components
    walk: sparse.csr_array  # a random walk between nearest neighbours, a document being one of its own
    smoothed: np.ndarray  # unit vectors: where two steps of the walk lead, on average

    @classmethod
    def of(cls, vectors: np.ndarray, n_dimensions: int, n_neighbours: int) -> "Graph":
        points = principal_points(vectors, n_dimensions)
        tensor, k = torch.from_numpy(points), min(n_neighbours + 1, max(2, len(points) // 20))
        nearest = torch.cat([(chunk @ tensor.T).topk(k, sorted=False).indices for chunk in tensor.split(512)]).numpy()
        edges = np.ones(nearest.size, np.float32), nearest.ravel(), np.arange(0, nearest.size + 1, k)
        links = sparse.csr_array(edges, shape=(len(points), len(points)))
        walk = normalize(links + links.T, "l1")
        return cls(points, walk, normalize(walk @ (walk @ points[:, :SMOOTHED_DIMENSIONS])))


def anneal(points: np.ndarray, n_clusters: int, balance: float, seed: int) -> np.ndarray:
    """Each unit vector's shares of the clusters, by spherical k-means that starts soft and hardens.

    A cluster's odds are its relative size to the power ``-balance``, which keeps it from dwindling to a few
    near-duplicates or swallowing its neighbours.
    """
    centroids, _ = kmeans_plusplus(points, n_clusters, random_state=seed)
    distance = max(1 - float((points @ centroids.T).max(axis=1).mean()), 1e-3)
    odds, damping = np.ones(n_clusters, np.float32), balance / (1 + balance)
    for temperature in distance * TEMPERATURES:
        scores = points @ (normalize(centroids).T / temperature)
        scores -= scores.max(axis=1, keepdims=True)
        affinities = np.exp(np.maximum(scores, -30, out=scores), out=scores)  # smaller ones would be denormal, and slow
        for _ in range(2):  # Sinkhorn's iteration, damped
            odds[:] = ((1 / (affinities @ odds)) @ affinities * (n_clusters / len(points))) ** -damping
        shares = affinities * odds / (affinities @ odds)[:, None]
        centroids = shares.T @ points
    return shares
