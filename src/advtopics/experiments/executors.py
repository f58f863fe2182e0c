"""Running jobs: on local processes, in threads that share a GPU, or on a Dask cluster.

These settings belong to a machine, not to an experiment, so they come from the environment and DVC does not track them.
"""

import itertools
import math
import os
import platform
import traceback
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from importlib import metadata
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from advtopics.errors import InputError, TrainingError
from advtopics.experiments.first_store import adopt_runs
from advtopics.experiments.job import Job
from advtopics.experiments.store import Store
from advtopics.processes import end_with_parent
from advtopics.progress import say, track

GPU_FITS_AT_ONCE = 16
MEMORY_SHARE = 0.6  # of the machine's, for the fits in flight; the corpora that wait for them need the rest
# What a fit may take: a worker's libraries, and copies of its corpus. LDA's sampler takes the most.
BYTES_PER_FIT, BYTES_PER_DOCUMENT, BYTES_PER_ENTRY = 0.5e9, 600, 50
WORKER_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1") | {
    # Or glibc hands each step's large tensors back to the system, and the next step faults them in again.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
}
Prepare = Callable[[Job], tuple[Any, dict[str, Any]]]


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    capacity: Callable[[], int]  # jobs in flight; only their inputs are held in memory
    memory: float = math.inf  # bytes for them all; a cluster's workers mind their own


class OtherCode(InputError):
    """A worker would not make the fit that it was asked for."""


def asked_device() -> str:
    return os.environ.get("ADVTOPICS_DEVICE", "auto")


def _work(job: Job, dataset: Any, inputs: dict[str, Any], device: str, verbose: bool = False) -> Any:
    """Run a job on one thread, so that workers do not fight for cores, and their number changes no result."""
    from advtopics.experiments.estimators import model_class
    from advtopics.experiments.fitting import run_job

    model_class(job.estimator)  # loads the libraries whose threads are limited
    with threadpool_limits(1):
        return run_job(job, dataset, inputs, device, verbose)


def _work_with_code(code: str, work: Callable[..., Any], job: Job, *arguments: Any) -> Any:
    """A run is stored under the digest of the client's code. Workers come and go, so each job checks its own."""
    from advtopics.experiments.fitting import code_of

    if code_of(job) != code:
        raise OtherCode(
            f"The Dask worker on {platform.node()} (process {os.getpid()}) has other code for {job.model}. "
            "Install the same commit there, and start it again."
        )
    return work(job, *arguments)


def _local_memory() -> float:
    return MEMORY_SHARE * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _memory_needed(dataset: Any, inputs: dict[str, Any]) -> float:
    vectors = sum(8 * value.nbytes for value in inputs.values() if hasattr(value, "nbytes"))
    return BYTES_PER_FIT + BYTES_PER_DOCUMENT * len(dataset.labels) + BYTES_PER_ENTRY * dataset.counts.nnz + vectors


def _workers(default: int) -> int:
    value = os.environ.get("ADVTOPICS_WORKERS", str(default))
    if not value.isdigit() or int(value) < 1:
        raise InputError(f'ADVTOPICS_WORKERS must be a whole number from 1, not "{value}".')
    return int(value)


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('A Dask scheduler needs an extra. In a clone, run: pip install ".[cluster]"') from error
    from advtopics.experiments.fitting import code_of

    def submit(work: Callable[..., Any], job: Job, *arguments: Any) -> Future[Any]:
        return executor.submit(_work_with_code, code_of(job), work, job, *arguments)

    with Client(address, set_as_default=False) as client:
        executor = client.get_executor(pure=False)
        # Each worker's next job is kept waiting, and the number is asked again as the cluster grows.
        yield Pool(submit, lambda: 2 * max(1, sum(client.nthreads().values())))


@contextmanager
def _gpu_threads() -> Iterator[Pool]:
    import scipy.linalg  # noqa: F401 - only a BLAS that is loaded can be limited

    # That limit is the whole process's. Held here, it is also what each job finds, and so what each restores.
    workers = _workers(GPU_FITS_AT_ONCE)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(workers) as threads:
        yield Pool(threads.submit, lambda: workers, _local_memory())


@contextmanager
def _processes(n_jobs: int) -> Iterator[Pool]:
    from joblib import cpu_count
    from joblib.externals.loky import get_reusable_executor

    def executor() -> Any:  # a new one if a worker's death broke the last
        return get_reusable_executor(
            workers, timeout=60, env=WORKER_ENVIRONMENT, initializer=end_with_parent, initargs=(os.getpid(),)
        )

    workers = min(n_jobs, _workers(cpu_count()))
    if workers == 1:
        yield Pool(_run_here, lambda: 1)
        return
    # The pool replaces a worker whose memory has grown, as it does on loading more libraries. No job is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    try:
        yield Pool(lambda *call: executor().submit(*call), lambda: workers, _local_memory())
    finally:
        executor().shutdown(kill_workers=True)


def _run_here(function: Any, *arguments: Any) -> Future[Any]:
    """Run a job in this process, with its progress bar."""
    future: Future[Any] = Future()
    try:
        future.set_result(function(*arguments, verbose=True))
    except Exception as error:
        future.set_exception(error)
    return future


def _has_gpu(device: str) -> bool:
    # A build without CUDA says so in its version, which saves importing it in a process that only hands out jobs.
    if device == "auto" and metadata.version("torch").endswith("+cpu"):
        say("Device: cpu, because this build of PyTorch has no CUDA.")
        return False
    from advtopics.nn.cuda import choose_device

    say(str(choose_device(device)))
    return choose_device(device).device.type == "cuda"


def _pools(jobs: Sequence[Job], device: str) -> list[tuple[AbstractContextManager[Pool], Sequence[Job]]]:
    if address := os.environ.get("ADVTOPICS_SCHEDULER"):
        return [(_cluster(address), jobs)]
    neural, rest = [job for job in jobs if job.neural], [job for job in jobs if not job.neural]
    if not neural or device == "cpu" or not _has_gpu(device):
        return [(_processes(len(jobs)), jobs)]
    if not rest:
        return [(_gpu_threads(), neural)]
    return [(_gpu_threads(), neural), (_processes(len(rest)), rest)]


def _run_on(pool: Pool, jobs: Sequence[Job], prepare: Prepare, device: str) -> Iterator[tuple[Job, Future[Any]]]:
    """Start the jobs in order, each as soon as the pool has a place and the memory for it."""
    running: dict[Future[Any], tuple[Job, float]] = {}

    def ended() -> Iterator[tuple[Job, Future[Any]]]:
        for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
            yield running.pop(future)[0], future

    for job in jobs:
        while len(running) >= pool.capacity():
            yield from ended()
        prepared = prepare(job)
        needed = _memory_needed(*prepared)
        while running and needed + sum(memory for _, memory in running.values()) > pool.memory:
            yield from ended()
        running[pool.submit(_work, job, *prepared, device)] = job, needed
    while running:
        yield from ended()


def _completed(jobs: Sequence[Job], prepare: Prepare) -> Iterator[tuple[Job, Future[Any]]]:
    device = asked_device()
    for context, group in _pools(jobs, device):
        with context as pool:
            yield from _run_on(pool, group, prepare, device)


def _in_order(jobs: list[Job]) -> list[Job]:
    """By priority, and then with the estimators taking turns, so that two workers seldom compile the same kernels."""
    turns: dict[str, Iterator[int]] = defaultdict(itertools.count)
    return sorted(jobs, key=lambda job: (job.priority, next(turns[job.estimator])))


def run_jobs(jobs: Sequence[Job], store: Store, prepare: Prepare) -> Iterator[Job]:
    """Fit what the store lacks, yielding each job once it is stored. Failures are raised after the rest have run."""
    adopt_runs(store, jobs)
    missing = _in_order([job for job in jobs if not store.has(job.key)])
    say(f"{len(missing)} to fit, {len(jobs) - len(missing)} in the run store.")
    yield from (job for job in jobs if store.has(job.key))
    if not missing:
        return
    failures = []
    for job, future in track(_completed(missing, prepare), "Fitting", len(missing)):
        if error := future.exception():
            if isinstance(error, OtherCode):
                raise error
            if not isinstance(error, InputError | TrainingError):
                say("".join(traceback.format_exception(error)))
            failures.append(f"{job}: {error}")
            continue
        store.put(job.key, future.result().result, future.result().model_files)
        say(f"Fitted {job}")
        yield job
    if failures:
        raise TrainingError("\n".join([f"{len(failures)} of {len(jobs)} fits failed; the rest are stored.", *failures]))
