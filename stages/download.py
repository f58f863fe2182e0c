"""Link a corpus's files, or Wikipedia's, from the mirror or from checked downloads."""

import sys

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments.params import load_params
from advtopics.experiments.sources import download_corpus, download_wikipedia

with exit_on_error():
    if sys.argv[1] == "wikipedia":
        download_wikipedia(load_params())
    else:
        download_corpus(load_params(), sys.argv[1])
