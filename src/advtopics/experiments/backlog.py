"""Working through the whole plan outside DVC: the most urgent fits first, each entering the ledger as it ends."""

from advtopics.errors import InputError, unknown
from advtopics.experiments import paths
from advtopics.experiments.collect import record
from advtopics.experiments.executors import run_jobs
from advtopics.experiments.inputs import prepare
from advtopics.experiments.job import Job, planned_jobs
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.params import load_params
from advtopics.experiments.recipes import Recipes
from advtopics.experiments.reference import open_index
from advtopics.experiments.scoring import new_rows, scored
from advtopics.experiments.store import Store
from advtopics.files import read_json


def _require(kind: str, names: list[str], known: set[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(f"planned {kind}", name, sorted(known))


def open_jobs(models: list[str], corpora: list[str], headline: bool, neural: bool) -> list[Job]:
    """The plan's jobs, without those entered in the ledger since. Each argument that is given narrows them."""
    if not paths.GRID.exists():
        raise InputError(f"There is no {paths.GRID}. In the project's folder, run: dvc repro plan index")
    grid, jobs = read_json(paths.GRID), planned_jobs()
    _require("model", models, set(grid["models"]))
    _require("corpus", corpora, {dataset["corpus"] for dataset in grid["datasets"]})
    if models:
        jobs = [job for job in jobs if job.model in models]
    if corpora:
        jobs = [job for job in jobs if job.corpus in corpora]
    if headline:
        entries = load_params().models
        jobs = [job for job in jobs if job.model in entries and entries[job.model].headline]
    if neural:
        jobs = [job for job in jobs if job.neural]
    if grid["trusts_ledger"]:
        jobs, _ = Ledger(grid["profile"]).split(jobs, Recipes.read())
    return jobs


def fill_ledger(jobs: list[Job], store: Store) -> None:
    grid, index = read_json(paths.GRID), open_index()
    record(scored(Ledger(grid["profile"]).rows(), index), grid)
    for job in run_jobs(jobs, store, lambda job: prepare(job, store)):
        record(new_rows([(job, store.result(job.key))], grid, index), grid)
