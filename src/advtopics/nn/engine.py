"""The training loop of every neural model: eager on a CPU, a replayed CUDA graph on a GPU."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import pairwise

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from advtopics.errors import TrainingError
from advtopics.nn import cuda
from advtopics.nn.average import Average
from advtopics.nn.batches import Documents
from advtopics.nn.draws import Draws
from advtopics.progress import track

Losses = dict[str, Tensor]
Step = Callable[[], Losses]
History = dict[str, np.ndarray]

THREADED_PRODUCT = 100_000_000  # multiplications
LARGEST_REUSED_BLOCK = 31 * 2**20
BURST = 4  # steps between updates of the average, and in one turn on a GPU
LOG_POINTS = 50


def place(matrix: sparse.csr_array, device: torch.device) -> Documents:
    """The corpus as a source of batches on a device."""
    return Documents(matrix) if device.type == "cpu" else cuda.ResidentDocuments(matrix, device)


@contextmanager
def training_on(device: torch.device, largest_product: int = 0) -> Iterator[None]:
    """Give a fit its own CUDA stream. On a CPU, flush denormals, which make a step several times slower.

    Small products get one thread: more gain little, and on a busy machine they spin while they wait for each other.
    """
    with torch.enable_grad():
        if device.type == "cuda":
            with cuda.own_stream(device):
                yield
            return
        flushed, n_threads = bool(torch.tensor(1e-30, dtype=torch.float32) * 1e-10 == 0), torch.get_num_threads()
        torch.set_flush_denormal(True)
        # Once glibc has freed a block this large it keeps smaller ones, where each step would fault them in again.
        torch.empty(LARGEST_REUSED_BLOCK, dtype=torch.uint8)
        torch.set_num_threads(n_threads if largest_product >= THREADED_PRODUCT else 1)
        try:
            yield
        finally:
            torch.set_flush_denormal(flushed)
            torch.set_num_threads(n_threads)


class _Totals:
    """Runs steps and adds up their losses on the device, so that no step waits for the host."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.names: list[str] = []

    def __call__(self) -> None:
        losses = self.step()
        values = torch.stack([loss.detach() for loss in losses.values()])
        if not self.names:
            self.names, self.sums = list(losses), torch.zeros_like(values)
        self.sums += values

    def drain(self) -> np.ndarray:
        sums = self.sums.cpu().numpy().astype(float)
        self.sums.zero_()
        return sums


def train(
    step: Step,
    n_steps: int,
    draws: Draws,
    *,
    activity: str,
    progress: bool,
    average: Average | None = None,
    after_stretch: Callable[[int], None] | None = None,
) -> History:
    """Take ``n_steps`` steps. Returns each loss's mean over up to 50 stretches, and the ``step`` that ends each.

    ``after_stretch`` is told how many steps each stretch had.
    """
    totals, on_gpu = _Totals(step), draws.device.type == "cuda"
    ends = np.unique(np.linspace(0, n_steps, LOG_POINTS + 1).round().astype(int))
    means = []
    with cuda.replaying(totals, draws) if on_gpu else nullcontext(totals) as advance:
        for start, end in track(list(pairwise(ends)), activity, show=progress):
            for first in range(start, end, BURST):
                size = min(BURST, end - first)
                for _ in range(size):
                    advance()
                if average:
                    average.update(size)
                if on_gpu:
                    cuda.wait()
            means.append(totals.drain() / (end - start))
            for name, value in zip(totals.names, means[-1], strict=True):
                if not np.isfinite(value):
                    raise TrainingError(
                        f"{activity}: the {name} loss became {value} by step {end}. Lower the learning rate."
                    )
            if after_stretch:
                after_stretch(int(end - start))
    return {"step": ends[1:]} | dict(zip(totals.names, np.array(means).T.copy(), strict=True))
