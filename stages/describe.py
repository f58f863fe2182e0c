"""Check the parameters, and record what today's code would do."""

import checkout  # noqa: F401
from advtopics.errors import exit_on_error
from advtopics.experiments.describe import watch_outside_files, write_code_digests, write_recipes
from advtopics.experiments.params import load_params, loose_ends
from advtopics.progress import say

with exit_on_error():
    params = load_params()
    for message in loose_ends(params):
        say(message)
    write_recipes(params)
    write_code_digests(params)
    watch_outside_files(params)
