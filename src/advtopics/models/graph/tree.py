"""Merging many small groups of documents, two at a time, into topics of any sizes."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from advtopics.evaluation.clusters import membership


class Tree:
    """The order in which ``groups`` of the unit vectors ``points`` merge, the most alike first.

    A merge costs the groups' difference in direction, times a power of their size. With ``size_power`` 1 that is
    Ward's rule, which prefers even sizes; with 0, a few strays can outlast the border between two large themes.
    """

    def __init__(self, points: np.ndarray | sparse.csr_array, groups: np.ndarray, size_power: float) -> None:
        self.groups, self.n_groups = groups, int(groups.max()) + 1
        sums = membership(groups) @ points
        products = safe_sparse_dot(sums, sums.T, dense_output=True).astype(float)
        self.merges = _merges(products, np.bincount(groups).astype(float), size_power)

    def cut(self, n_clusters: int) -> np.ndarray:
        """Each document's cluster when so many are left, or its group if there were fewer to begin with."""
        roots = np.arange(self.n_groups)
        for kept, gone in reversed(self.merges[: max(0, self.n_groups - n_clusters)]):
            roots[gone] = roots[kept]
        return np.unique(roots, return_inverse=True)[1][self.groups]

    def modularities(self, links: sparse.csr_array, resolution: float) -> np.ndarray:
        """For 1, 2, 3 ... clusters: the share of links within them, less ``resolution`` times the share by chance."""
        members = membership(self.groups)
        between = (members @ links @ members.T).toarray().astype(float) / links.sum()
        gains = between - resolution * np.outer(between.sum(axis=1), between.sum(axis=1))
        values = [np.trace(gains)]
        for kept, gone in self.merges:
            values.append(values[-1] + 2 * gains[kept, gone])
            _add(gains, kept, gone)
        return np.array(values[::-1])


def _add(matrix: np.ndarray, kept: int, gone: int) -> None:
    matrix[kept] += matrix[gone]
    matrix[:, kept] += matrix[:, gone]


def _merges(products: np.ndarray, sizes: np.ndarray, size_power: float) -> list[tuple[int, int]]:
    """``products`` holds the dot products of the groups' summed vectors. It is used up, as is ``sizes``."""
    barred = np.zeros(len(sizes))

    def costs_of(group: int) -> np.ndarray:
        squares = np.maximum(products.diagonal(), 0)
        lengths = np.sqrt(squares)
        loss = lengths[group] + lengths - np.sqrt(np.maximum(squares[group] + squares + 2 * products[group], 0))
        row = loss * (1 / sizes[group] + 1 / sizes) ** (1 - size_power) + barred
        row[group] = np.inf
        return row

    costs = np.array([costs_of(group) for group in range(len(sizes))])
    floors, merges = costs.min(axis=1), list[tuple[int, int]]()  # no cost in a row is below its floor
    while len(merges) < len(sizes) - 1:
        kept = int(floors.argmin())
        gone = int(costs[kept].argmin())
        if costs[kept, gone] > floors[kept]:
            floors[kept] = costs[kept, gone]
            continue
        merges.append((kept, gone))
        _add(products, kept, gone)
        sizes[kept] += sizes[gone]
        barred[gone] = floors[gone] = costs[:, gone] = np.inf
        costs[kept] = costs[:, kept] = costs_of(kept)
        floors[kept] = costs[kept].min()
    return merges
