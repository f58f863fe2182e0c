"""Make one profile's tables, figures and README from its ledger alone."""

import sys

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments import paths
from advtopics.reporting.report import render

with exit_on_error():
    render(sys.argv[1], paths.RESULTS, paths.REPORTS / sys.argv[1])
