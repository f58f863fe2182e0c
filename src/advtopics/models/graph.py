"""The graph of nearest documents, which our two models use to steady their starting points."""

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize

MAX_DOCUMENTS = 30_000  # the graph costs their square, so a larger corpus is sampled


def sample_rows(counts: sparse.csr_array, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(counts.shape[0])[:MAX_DOCUMENTS])


def centred(vectors: np.ndarray) -> np.ndarray:
    return normalize(vectors - vectors.mean(axis=0))


def neighbour_graph(points: np.ndarray, n_neighbours: int) -> sparse.csr_array:
    """A random walk on the symmetric graph of each unit vector's nearest neighbours, itself included."""
    tensor, k = torch.from_numpy(points), min(n_neighbours + 1, max(2, len(points) // 20))
    nearest = torch.cat([(chunk @ tensor.T).topk(k, sorted=False).indices for chunk in tensor.split(512)]).numpy()
    edges = np.ones(nearest.size, np.float32), nearest.ravel(), np.arange(0, nearest.size + 1, k)
    graph = sparse.csr_array(edges, shape=(len(points), len(points)))
    return normalize(graph + graph.T, "l1")
