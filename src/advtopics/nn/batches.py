"""Batches of documents: sparse on a CPU, dense on a GPU."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from advtopics.nn.cpu_kernels import take_rows


class SparseRows(NamedTuple):
    """A batch of documents as its non-zero entries."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    shape: tuple[int, int]

    @classmethod
    def take(cls, matrix: sparse.csr_array, rows: np.ndarray) -> "SparseRows":
        return cls(*take_rows(matrix.indptr, matrix.indices, matrix.data, rows), (len(rows), matrix.shape[1]))

    @classmethod
    def whole(cls, matrix: sparse.csr_array) -> "SparseRows":
        return cls.take(matrix, np.arange(matrix.shape[0]))

    def positions(self) -> Tensor:
        """Where the entries lie in the flattened batch."""
        return torch.from_numpy(self.rows * self.shape[1] + self.columns)


Batch = Tensor | SparseRows


def stored_values(batch: Batch) -> Tensor:
    """The values that the batch stores, in one row."""
    return batch.ravel() if isinstance(batch, Tensor) else torch.from_numpy(batch.values)


def entries(batch: Batch, values: Tensor) -> Tensor:
    """Of a tensor with the batch's shape, the values that line up with ``stored_values(batch)``."""
    return values.ravel() if isinstance(batch, Tensor) else values.ravel().gather(0, batch.positions())


def dense(batch: Batch) -> Tensor:
    if isinstance(batch, Tensor):
        return batch
    values = stored_values(batch)
    return values.new_zeros(batch.shape).put_(batch.positions(), values)


def subtract(values: Tensor, batch: Batch) -> Tensor:
    """values - batch."""
    if isinstance(batch, Tensor):
        return values - batch
    return values.clone().put_(batch.positions(), -stored_values(batch), accumulate=True)


class Documents:
    """A sparse corpus that gives sparse batches: on a CPU, products with its zeros are most of a dense step."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix = matrix
        self.n_documents, self.n_words = matrix.shape

    def take(self, rows: Tensor) -> Batch:
        return SparseRows.take(self.matrix, rows.numpy())
