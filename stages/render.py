"""Make a profile's tables, figures and README from its ledger alone. With no argument, every profile's."""

import sys

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.experiments.params import load_params
from advtopics.reporting.report import render

with exit_on_error():
    for profile in sys.argv[1:] or load_params().profiles:
        render(profile, paths.RESULTS, paths.REPORTS / profile)
