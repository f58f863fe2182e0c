"""Add the scores to the ledger, and write DVC's metrics and plots."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.collect import metrics, record, write_losses
from advtopics.experiments.job import finished_runs
from advtopics.files import read_json, write_json

with exit_on_error():
    rows, grid = read_json(paths.SCORES), read_json(paths.GRID)
    record(rows["other"] + rows["planned"], grid)
    write_json(paths.METRICS, metrics(rows["planned"], grid))
    write_losses(finished_runs(), grid["k"])
