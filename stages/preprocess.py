"""Sample, tokenise and count one corpus."""

import sys

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.params import load_params
from advtopics.files import write_json

with exit_on_error():
    params, name = load_params(), sys.argv[1]
    if params.is_used(name):
        from advtopics.experiments.preprocess import preprocess  # it takes seconds, and most corpora are not in use

        preprocess(params, name)
    else:
        write_json(paths.PROCESSED / name / paths.DATASETS_FILE, {})
