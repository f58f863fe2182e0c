"""Everything that is particular to a GPU: choosing one, a fit's stream, its corpus, and replaying its step."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from advtopics.errors import InputError
from advtopics.nn.batches import Batch, Documents
from advtopics.nn.draws import Draws

WARM_UP_STEPS = 3
# Fits on one card run in threads, each on its own stream. A capture must not overlap another thread's launch.
_LAUNCH = threading.Lock()


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f'PyTorch finds no GPU "{name}" on this machine. Use the device "cpu" or "auto".')
    return device


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu"


@contextmanager
def own_stream(device: torch.device) -> Iterator[None]:
    with torch.cuda.device(device), torch.cuda.stream(torch.cuda.Stream(device)):
        yield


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


class Graphed:
    """Runs a few steps eagerly, as CUDA asks, then captures one and replays it."""

    def __init__(self, step: Callable[[], None], draws: Draws) -> None:
        self.step, self.draws = step, draws
        self.n_steps = 0
        self.graph = torch.cuda.CUDAGraph()

    def __call__(self) -> None:
        with _LAUNCH:
            if self.n_steps == WARM_UP_STEPS:
                self.graph.register_generator_state(self.draws.generator)
                with torch.cuda.graph(
                    self.graph, stream=torch.cuda.current_stream(), capture_error_mode="thread_local"
                ):
                    self.step()
            if self.n_steps < WARM_UP_STEPS:
                self.step()
            else:
                self.graph.replay()
        self.n_steps += 1
