"""Score every planned fit."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.job import finished_runs
from advtopics.experiments.reference import open_index
from advtopics.experiments.scoring import score_runs
from advtopics.files import read_json, write_json

with exit_on_error():
    write_json(paths.SCORES, score_runs(finished_runs(), read_json(paths.KNOWN), read_json(paths.GRID), open_index()))
