"""Everything that is particular to a GPU: choosing one, sharing it between fits, its corpus, and replaying a step."""

import os
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from advtopics.errors import InputError, TrainingError
from advtopics.nn.batches import Batch, Documents
from advtopics.nn.draws import Draws

EAGER_VARIABLE = "ADVTOPICS_EAGER"
WARM_UP_STEPS = 3
N_STREAMS = 32  # PyTorch hands out this many for a card, in rotation

# Fits run in threads and take turns. Only the one whose turn it is asks anything of a card, so nothing can fall into
# another's capture. They overlap all the same, since each gives up its turn while the card does what it has queued.
_TURN = threading.Condition(threading.Lock())
_STREAMS_IN_USE: set[torch.cuda.Stream] = set()


class Choice(NamedTuple):
    device: torch.device
    reason: str

    @property
    def name(self) -> str:
        return torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "cpu"

    def __str__(self) -> str:
        return f"Device: {self.name}, because {self.reason}."


@cache
def choose_device(name: str) -> Choice:
    """``auto`` is the first card that can run a kernel, or else the CPU."""
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
        raise InputError(f'The device must be auto, cpu, cuda or cuda:N, not "{name}".')
    if name == "cpu":
        return Choice(torch.device("cpu"), "it was asked for")
    fault = _why_no_card()
    if name != "auto":
        card = torch.device("cuda", int(name.partition(":")[2] or 0))
        if fault := fault or _why_not(card):
            raise InputError(f'The device "{name}" cannot be used: {fault}. Use "cpu" or "auto".')
        return Choice(card, "it was asked for")
    for number in range(0 if fault else torch.cuda.device_count()):
        card = torch.device("cuda", number)
        if not (fault := _why_not(card)):
            return Choice(card, "it is the first GPU that ran a test kernel")
    return Choice(torch.device("cpu"), str(fault))


def _why_no_card() -> str | None:
    if not torch.backends.cuda.is_built():
        return "this build of PyTorch has no CUDA"
    with warnings.catch_warnings(record=True) as raised:  # a driver that is too old is told only by a warning
        warnings.simplefilter("always")
        if torch.cuda.is_available():
            return None
    return "PyTorch finds no GPU" + (f" ({_first_line(raised[0].message)})" if raised else "")


def _why_not(card: torch.device) -> str | None:
    """PyTorch also lists cards that are too old for its kernels, or that another process has to itself."""
    if card.index >= torch.cuda.device_count():
        return f"PyTorch finds only {torch.cuda.device_count()} GPU(s), numbered from 0"
    try:
        with _TURN:
            _run_kernel(card)
    except RuntimeError as error:
        return f"{card} could not run a test kernel ({_first_line(error)})"
    return None


def _run_kernel(card: torch.device) -> None:
    ones = torch.ones(8, 8, device=card)
    (ones @ ones).sum().item()


def _first_line(error: BaseException | str) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


@contextmanager
def own_stream(card: torch.device) -> Iterator[None]:
    """The block has the turn, except within ``wait``, and a stream that no other block has.

    Graphs on one stream share a workspace, which destroying any of them frees (PyTorch's issue 193402).
    """
    with _TURN:
        while (stream := _free_stream(card)) is None:
            _TURN.wait()
        _STREAMS_IN_USE.add(stream)
        try:
            with torch.cuda.device(card), torch.cuda.stream(stream):
                yield
        finally:
            _STREAMS_IN_USE.remove(stream)
            _TURN.notify_all()


def _free_stream(card: torch.device) -> torch.cuda.Stream | None:
    streams = (torch.cuda.Stream(card) for _ in range(N_STREAMS))
    return next((stream for stream in streams if stream not in _STREAMS_IN_USE), None)


def wait() -> None:
    """Let other fits have the turn until the card has done all that this one has queued."""
    done = torch.cuda.current_stream().record_event()
    _TURN.release()
    try:
        done.synchronize()
    finally:
        _TURN.acquire()


@contextmanager
def replaying(step: Callable[[], None], draws: Draws) -> Iterator[Callable[[], None]]:
    """A function that takes a step: eagerly a few times, as CUDA asks, and then by replaying a captured one."""
    if os.environ.get(EAGER_VARIABLE, "0") not in ("", "0"):
        yield step
        return
    graph, n_steps = torch.cuda.CUDAGraph(), 0

    def advance() -> None:
        nonlocal n_steps
        if n_steps == WARM_UP_STEPS:
            _capture(graph, step, draws)
        if n_steps < WARM_UP_STEPS:
            step()
        else:
            graph.replay()
        n_steps += 1

    try:
        yield advance
    finally:
        # Now, while the stream is still this fit's. An error's traceback would keep the graph for longer.
        torch.cuda.current_stream().synchronize()
        graph.reset()


def _capture(graph: torch.cuda.CUDAGraph, step: Callable[[], None], draws: Draws) -> None:
    try:
        graph.register_generator_state(draws.generator)
        with torch.cuda.graph(graph, stream=torch.cuda.current_stream(), capture_error_mode="thread_local"):
            step()
    except RuntimeError as error:
        raise TrainingError(
            f"A step could not be captured as a CUDA graph ({_first_line(error.__context__ or error)}). "
            f"Set {EAGER_VARIABLE}=1 to train on the GPU without graphs."
        ) from error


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
