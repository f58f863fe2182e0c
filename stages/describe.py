"""Check the parameters, and record what today's code would do."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments.describe import write_code_digests, write_recipes
from advtopics.experiments.params import load_params

with exit_on_error():
    params = load_params()
    write_recipes(params)
    write_code_digests(params)
