"""Two kinds of k-means on unit vectors: a quick one for many small groups, and an annealed one for even sizes."""

import numpy as np
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import membership

SEEDING_ROUNDS = 8
ROUNDS = 3
# As shares of the mean distance to the first centroids. Fixed temperatures would melt small clusters into each other.
TEMPERATURES = np.geomspace(0.35, 0.07, 25, dtype=np.float32)


def _first_centroids(points: np.ndarray, n_clusters: int, random: np.random.Generator) -> np.ndarray:
    """k-means++ in a few rounds: a point far from those chosen is likelier, so a small distinct group gets one."""
    chosen, distances = [], np.full(len(points), 2, np.float32)
    for batch in np.array_split(range(n_clusters), min(SEEDING_ROUNDS, n_clusters)):
        rows = np.argsort(random.exponential(size=len(points)) / np.maximum(distances, 1e-9))[: len(batch)]
        distances = np.minimum(distances, 1 - (points[rows] @ points.T).max(axis=0))
        chosen.append(points[rows])
    return np.concatenate(chosen)


def small_groups(points: np.ndarray, n_groups: int, random: np.random.Generator) -> np.ndarray:
    """Each point's group, numbered from 0. Identical points stay together, so there may be fewer than asked for."""
    centroids = _first_centroids(points, min(n_groups, len(points)), random)
    for _ in range(ROUNDS):
        groups = np.unique((points @ centroids.T).argmax(axis=1), return_inverse=True)[1]
        centroids = normalize(membership(groups) @ points)
    return groups


def even_clusters(points: np.ndarray, n_clusters: int, balance: float, random: np.random.Generator) -> np.ndarray:
    """Each point's cluster, by k-means that starts soft and hardens.

    A cluster's odds are its relative size to the power ``-balance``.
    """
    n_clusters = min(n_clusters, len(points))
    centroids = _first_centroids(points, n_clusters, random)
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
    return shares.argmax(axis=1)
