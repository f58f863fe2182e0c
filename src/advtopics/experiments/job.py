"""One fit: what to train on what, and the keys under which the ledger and the run store know it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from advtopics.experiments import paths
from advtopics.files import digest, read_json, write_json


@dataclass(frozen=True)
class Job:
    model: str  # its name in params.yaml
    estimator: str  # module.Class, under advtopics.models
    recipe: str
    corpus: str
    study: str
    data: str  # identity of the prepared corpus
    k: int
    seed: int
    settings: dict[str, Any]  # all of them, defaults included
    writer_steps: int | None  # of the sentence writer, if this job trains one
    neural: bool  # whether a GPU would train it
    inputs: list[str]
    tokeniser: dict[str, Any]
    environment: str  # hash of the code that runs, the libraries' versions and `refit`
    priority: int  # lower goes first

    @property
    def cell_key(self) -> str:
        """What is asked for, whichever version of the recipe answers it."""
        identity = self.model, self.estimator, self.corpus, self.study, self.data, self.k, self.seed
        return digest(identity, self.settings, self.writer_steps)

    @property
    def ledger_key(self) -> str:
        """The same on every machine, and after any edit that leaves the recipe alone."""
        return f"{self.cell_key}@{self.recipe}"

    @property
    def key(self) -> str:
        return digest(self.ledger_key, self.environment)

    @property
    def input_names(self) -> list[str]:
        """What it needs beside its corpus."""
        return self.inputs + ["sentences"] * bool(self.writer_steps)

    def __str__(self) -> str:
        return f"{self.model} on {self.corpus} ({self.study}), k={self.k}, seed {self.seed}"


def write_jobs(path: Path, jobs: list[Job], code: dict[str, str]) -> None:
    write_json(path, {"code": code, "jobs": [asdict(job) for job in jobs]})


def read_jobs(path: Path) -> list[Job]:
    return [Job(**fields) for fields in read_json(path)["jobs"]]


def planned_jobs() -> list[Job]:
    """Every job of the plan. The grid names the models: a removed model may have left its files behind."""
    return [job for model in read_json(paths.GRID)["models"] for job in read_jobs(paths.job_list(model))]


def finished_runs() -> list[tuple[Job, dict[str, Any]]]:
    """Every planned job with the result that its ``train`` stage wrote."""
    results = {key: r for model in read_json(paths.GRID)["models"] for key, r in read_json(paths.runs(model)).items()}
    return [(job, results[job.key]) for job in planned_jobs()]
