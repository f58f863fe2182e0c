"""The graph of nearest documents."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

N_NEIGHBOURS = 20
DOCUMENTS_PER_NEIGHBOUR = 20  # in a small corpus, twenty neighbours would reach into other themes
MIN_NEIGHBOURS = 2
BLOCK_DOCUMENTS = 256


def principal_points(vectors: np.ndarray, n_dimensions: int) -> np.ndarray:
    """Unit vectors along the leading principal axes of ``vectors``, which are about centred."""
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :n_dimensions]
    return normalize(vectors @ axes.copy()).astype(np.float32)


class Graph:
    """``links`` joins each of the unit vectors ``points`` to its nearest others, in both directions."""

    def __init__(self, points: np.ndarray) -> None:
        n_points = len(points)
        k = min(N_NEIGHBOURS, max(MIN_NEIGHBOURS, n_points // DOCUMENTS_PER_NEIGHBOUR), n_points - 1)
        nearest = np.concatenate([_nearest(points, rows, k) for rows in gen_batches(n_points, BLOCK_DOCUMENTS)])
        edges = np.ones(nearest.size, np.float32), nearest.ravel(), np.arange(0, nearest.size + 1, k)
        outward = sparse.csr_array(edges, shape=(n_points, n_points))
        self.links = outward + outward.T
        self.walk = normalize(self.links + 2 * sparse.eye_array(n_points, dtype=np.float32), "l1")
        self._smoothed = {0: points}

    def smoothed(self, n_steps: int) -> np.ndarray:
        """Unit vectors: where a random walk of so many steps from each point leads, on average."""
        if n_steps not in self._smoothed:
            taken = max(known for known in self._smoothed if known < n_steps)
            points = self._smoothed[taken]
            for _ in range(n_steps - taken):
                points = self.walk @ points
            self._smoothed[n_steps] = normalize(points)
        return self._smoothed[n_steps]


def _nearest(points: np.ndarray, rows: slice, k: int) -> np.ndarray:
    cosines = points[rows] @ points.T
    np.fill_diagonal(cosines[:, rows], -np.inf)
    return np.argpartition(cosines, -k, axis=1)[:, -k:].astype(np.int32)
