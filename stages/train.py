"""Fit the plan's jobs, or take them from the run store."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.executors import run_jobs
from advtopics.experiments.inputs import prepare
from advtopics.experiments.job import planned_jobs
from advtopics.experiments.sharing import share, take_shared
from advtopics.experiments.store import Store
from advtopics.files import write_json

with exit_on_error():
    store, jobs = Store.default(), planned_jobs()
    take_shared(jobs, store)
    finished = list(run_jobs(jobs, store, lambda job: prepare(job, store)))
    share(finished, store)
    write_json(paths.RUNS, {key: store.result(key) for key in sorted(job.key for job in finished)})
