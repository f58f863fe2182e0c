"""The ``advtopics`` command, a file for each. Heavy libraries load only when one runs, so `--help` answers at once."""

import atexit
import gc
import io
import os
import sys

import typer

from advtopics.cli import bench, coherence, edit, fit, generate, index, jobs, report, topics, transform
from advtopics.errors import exit_on_error
from advtopics.progress import is_watched

app = typer.Typer(
    help="Topic models for your own documents, and coherence scores for any topics.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(epilog=fit.MODEL_LIST)(fit.fit)
app.command()(topics.topics)
app.command()(edit.edit)
app.command()(transform.transform)
app.command()(report.report)
app.command()(generate.generate)
app.command()(index.index)
app.command()(coherence.coherence)
app.add_typer(bench.app, name="bench")
app.add_typer(jobs.app, name="jobs")


def main() -> None:
    # Or a tenth of a short run goes to looking for garbage among the libraries' objects, the last time at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # what `coherence` reads, whatever the locale
    if not is_watched():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    with exit_on_error():
        app(prog_name="advtopics")
