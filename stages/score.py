"""Score every new fit, and every recorded one whose measures or index have changed."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.reference import open_index
from advtopics.experiments.scoring import score_plan
from advtopics.files import write_json

with exit_on_error():
    write_json(paths.SCORES, score_plan(open_index()))
