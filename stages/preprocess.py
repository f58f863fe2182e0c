"""Sample, tokenise and count one corpus."""

import sys

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments.params import load_params
from advtopics.experiments.preprocess import preprocess

with exit_on_error():
    preprocess(load_params(), sys.argv[1])
