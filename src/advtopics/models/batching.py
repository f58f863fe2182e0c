"""Random draws and batches of documents, made on the training device."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from advtopics.models.sparse_kernels import take_rows

NEGLIGIBLE = 1e-12


class Draws:
    """All of one fit's randomness. No global generator is touched, so fits can share a process or a card."""

    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self.generator = torch.Generator(device).manual_seed(seed)

    def integers(self, limit: int, *shape: int) -> Tensor:
        return torch.randint(limit, shape, generator=self.generator, device=self.device)

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=self.device)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device)

    def dirichlet(self, alpha: float, *shape: int) -> Tensor:
        # torch.distributions cannot take a generator.
        draws = torch._sample_dirichlet(torch.full(shape, alpha, device=self.device), generator=self.generator)
        return torch.threshold(draws, NEGLIGIBLE, 0.0)  # products of the tiny shares would be denormal, and slow

    def one_hot(self, probabilities: Tensor, *shape: int) -> Tensor:
        """One-hot rows of shape (*shape, len(probabilities))."""
        chosen = (self.uniform(*shape, 1) >= probabilities.cumsum(0)[:-1]).sum(dim=-1, keepdim=True)
        return torch.zeros((*shape, len(probabilities)), device=self.device).scatter_(-1, chosen, 1.0)

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        return values * ((self.uniform(*values.shape) >= rate) / (1 - rate))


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


class Documents:
    """A sparse corpus that gives sparse batches: on a CPU, products with its zeros are most of a dense step."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix = matrix
        self.n_documents, self.n_words = matrix.shape

    def take(self, rows: Tensor) -> Batch:
        return SparseRows.take(self.matrix, rows.numpy())


class ResidentDocuments(Documents):
    """A sparse corpus on a GPU. Its batches are dense: a CUDA graph needs shapes that do not depend on the data."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        super().__init__(matrix)
        self.starts = torch.tensor(matrix.indptr, dtype=torch.int64, device=device)
        self.columns = torch.tensor(matrix.indices, dtype=torch.int32, device=device)
        self.values = torch.tensor(matrix.data, device=device)
        self.slots = torch.arange(int(np.diff(matrix.indptr).max()), device=device)

    def take(self, rows: Tensor) -> Batch:
        entries = self.starts[rows].unsqueeze(1) + self.slots  # (rows, longest document)
        used = entries < self.starts[rows + 1].unsqueeze(1)
        entries = entries * used
        # Unused slots add 0, each to a column of its own so that they do not queue on one address.
        columns = torch.where(used, self.columns[entries], self.slots)
        return self.values.new_zeros(len(rows), self.n_words).scatter_add_(1, columns, self.values[entries] * used)


def place(matrix: sparse.csr_array, device: torch.device) -> Documents:
    return Documents(matrix) if device.type == "cpu" else ResidentDocuments(matrix, device)
