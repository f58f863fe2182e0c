"""The training loop of every neural model: eager on a CPU, a replayed CUDA graph on a GPU."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from advtopics.errors import InputError, TrainingError
from advtopics.models.batching import Draws
from advtopics.progress import track

Losses = dict[str, Tensor]
Step = Callable[[], Losses]
History = dict[str, np.ndarray]

THREADED_PRODUCT = 100_000_000  # multiplications
LOG_POINTS = 50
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


@contextmanager
def training_on(device: torch.device, largest_product: int = 0) -> Iterator[None]:
    """Give a fit its own CUDA stream. On a CPU, flush denormals, which make a step several times slower.

    Small products get one thread: more gain little, and on a busy machine they spin while they wait for each other.
    """
    with torch.enable_grad():
        if device.type == "cuda":
            with torch.cuda.device(device), torch.cuda.stream(torch.cuda.Stream(device)):
                yield
            return
        flushed, n_threads = bool(torch.tensor(1e-30, dtype=torch.float32) * 1e-10 == 0), torch.get_num_threads()
        torch.set_flush_denormal(True)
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


class _Graphed:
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


def train(step: Step, n_steps: int, draws: Draws, label: str, progress: bool) -> History:
    """Take ``n_steps`` steps. Returns each loss's mean over up to 50 stretches, and the ``step`` that ends each."""
    totals = _Totals(step)
    advance = _Graphed(totals, draws) if draws.device.type == "cuda" else totals
    ends = np.unique(np.linspace(0, n_steps, LOG_POINTS + 1).round().astype(int))
    means = []
    for start, end in track(list(zip(ends[:-1], ends[1:], strict=True)), label, show=progress):
        for _ in range(start, end):
            advance()
        means.append(totals.drain() / (end - start))
        for name, value in zip(totals.names, means[-1], strict=True):
            if not np.isfinite(value):
                raise TrainingError(f"{label}: the {name} loss became {value} by step {end}. Lower the learning rate.")
    return {"step": ends[1:]} | dict(zip(totals.names, np.array(means).T.copy(), strict=True))
