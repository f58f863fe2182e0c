"""List the jobs."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments.params import load_params
from advtopics.experiments.plan import make_plan

with exit_on_error():
    make_plan(load_params())
