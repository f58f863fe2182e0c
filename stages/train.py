"""Fit the plan's jobs, or take them from the run store."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.executors import run_jobs
from advtopics.experiments.inputs import prepare
from advtopics.experiments.job import planned_jobs
from advtopics.experiments.store import Store
from advtopics.files import write_json

with exit_on_error():
    store = Store.default()
    finished = run_jobs(planned_jobs(), store, lambda job: prepare(job, store))
    write_json(paths.RUNS, {key: store.result(key) for key in sorted(job.key for job in finished)})
