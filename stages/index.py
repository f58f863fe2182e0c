"""Build the reference index."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments.params import load_params
from advtopics.experiments.reference import make_index

with exit_on_error():
    make_index(load_params().active.wikipedia_files)
