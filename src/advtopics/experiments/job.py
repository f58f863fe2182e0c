"""A fit that is to be run, with its key in the run store, and the plan's list of them."""

from dataclasses import asdict, dataclass
from typing import Any

from advtopics.experiments import paths
from advtopics.experiments.fit import Fit
from advtopics.files import digest, read_json, write_json


@dataclass(frozen=True)
class Job(Fit):
    neural: bool  # whether a GPU would train it
    inputs: list[str]  # what its model takes beside the counts
    tokeniser: dict[str, Any]
    environment: str  # digest of the code that runs, the libraries' versions and `refit`
    priority: int  # lower goes first
    first_key: str | None = None  # where a run store of release 0.1 would have it
    curve: bool = False  # whether it is also read part of the way through its training

    @property
    def key(self) -> str:
        return digest(f"{self.cell_key}@{self.recipe}", self.environment)

    @property
    def input_names(self) -> list[str]:
        """What it needs beside its corpus."""
        return [*self.inputs, "sentences"] if self.writer_steps else self.inputs


def write_jobs(jobs: list[Job]) -> None:
    write_json(paths.JOBS, [asdict(job) for job in jobs])


def planned_jobs() -> list[Job]:
    """The plan's jobs, which are the fits that the ledger lacked."""
    return [Job(**fields) for fields in read_json(paths.JOBS)]


def finished_runs() -> list[tuple[Job, dict[str, Any]]]:
    """Every planned job with the result that the ``train`` stage wrote."""
    results = read_json(paths.RUNS)
    return [(job, results[job.key]) for job in planned_jobs()]
