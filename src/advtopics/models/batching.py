"""Random draws and batches of documents, made on the training device."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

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

    positions: Tensor  # (2, entries): each entry's row and column
    values: Tensor
    offsets: Tensor  # where each row's entries start
    n_words: int

    @classmethod
    def take(cls, matrix: sparse.csr_array, rows: np.ndarray) -> "SparseRows":
        starts = matrix.indptr[rows].astype(np.int64)
        lengths = matrix.indptr[rows + 1] - starts
        offsets = np.cumsum(lengths) - lengths
        row = np.repeat(np.arange(len(rows)), lengths)
        entries = np.arange(len(row)) + (starts - offsets)[row]
        arrays = np.stack([row, matrix.indices[entries]]), matrix.data[entries], offsets
        positions, values, offsets_ = map(torch.from_numpy, arrays)
        return cls(positions, values, offsets_, matrix.shape[1])

    @classmethod
    def whole(cls, matrix: sparse.csr_array) -> "SparseRows":
        return cls.take(matrix, np.arange(matrix.shape[0]))


Batch = Tensor | SparseRows


def dense(batch: Batch) -> Tensor:
    if isinstance(batch, Tensor):
        return batch
    zeros = batch.values.new_zeros(len(batch.offsets), batch.n_words)
    return zeros.index_put_(tuple(batch.positions), batch.values)


def entries(batch: Batch, values: Tensor) -> Tensor:
    """Of a tensor with the batch's shape, the values where the batch stores an entry, in one row."""
    if isinstance(batch, Tensor):
        return values.ravel()
    return values.ravel().gather(0, batch.positions[0] * batch.n_words + batch.positions[1])


def stored_values(batch: Batch) -> Tensor:
    """The batch's own values, in the order of ``entries``."""
    return batch.ravel() if isinstance(batch, Tensor) else batch.values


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
