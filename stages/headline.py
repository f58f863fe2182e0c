"""Print the active profile's headline table. `make run` calls this after DVC, which runs only what has changed."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments.params import load_params
from advtopics.reporting.headline import print_headline

with exit_on_error():
    print_headline(load_params().profile)
