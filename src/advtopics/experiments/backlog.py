"""Working through the whole plan outside DVC: the most urgent fits first, each entering the ledger as it ends."""

from advtopics.errors import InputError, unknown
from advtopics.experiments import paths
from advtopics.experiments.collect import record
from advtopics.experiments.executors import run_jobs
from advtopics.experiments.inputs import prepare
from advtopics.experiments.job import Job, planned_jobs
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.reference import open_index
from advtopics.experiments.scoring import score_runs
from advtopics.experiments.store import Store
from advtopics.files import read_json


def open_jobs(models: list[str], corpora: list[str]) -> list[Job]:
    """The plan's jobs, for these models and corpora if any are named, without those entered in the ledger since."""
    if not paths.GRID.exists():
        raise InputError(f"There is no {paths.GRID}. In the project's folder, run: dvc repro plan index")
    grid = read_json(paths.GRID)
    for kind, names, known in (
        ("model", models, grid["models"]),
        ("corpus", corpora, {d["corpus"] for d in grid["datasets"]}),
    ):
        for name in set(names) - set(known):
            raise unknown(f"planned {kind}", name, sorted(known))
    done = Ledger(grid["profile"]).rows() if grid["trusts_ledger"] else {}
    jobs = (job for job in planned_jobs() if job.ledger_key not in done)
    return [job for job in jobs if job.model in (models or [job.model]) and job.corpus in (corpora or [job.corpus])]


def fill_ledger(jobs: list[Job], store: Store) -> None:
    grid, index = read_json(paths.GRID), open_index()
    stale = [row for row in read_json(paths.KNOWN) if row["index"]["id"] != index.id]
    record(score_runs([], stale, grid, index), grid)
    for job in run_jobs(jobs, store, lambda job: prepare(job, store)):
        record(score_runs([(job, store.result(job.key))], [], grid, index), grid)
