"""The ``advtopics`` command, a file for each. Heavy libraries load only when one runs, so `--help` answers at once."""

import io
import sys

import typer

from advtopics.cli import coherence, fit, generate, index, jobs, report, topics, transform
from advtopics.errors import exit_on_error

app = typer.Typer(
    help="Topic models for your own documents, and coherence scores for any topics.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(fit.fit)
app.command()(topics.topics)
app.command()(transform.transform)
app.command()(report.report)
app.command()(generate.generate)
app.command()(index.index)
app.command()(coherence.coherence)
app.add_typer(jobs.app, name="jobs")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # what `coherence` reads, whatever the locale
    with exit_on_error():
        app(prog_name="advtopics")
