"""Fit one model's jobs, or take them from the run store."""

import sys

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.executors import run_jobs
from advtopics.experiments.inputs import prepare
from advtopics.experiments.job import read_jobs
from advtopics.experiments.store import Store
from advtopics.files import write_json

with exit_on_error():
    model, store = sys.argv[1], Store.default()
    finished = run_jobs(read_jobs(paths.job_list(model)), store, lambda job: prepare(job, store))
    write_json(paths.runs(model), {key: store.result(key) for key in sorted(job.key for job in finished)})
