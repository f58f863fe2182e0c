"""The ``advtopics`` command."""

import io
import sys

import typer

from advtopics.commands import coherence, jobs, models
from advtopics.errors import exit_on_error

app = typer.Typer(
    help="Topic models for your own documents, and coherence scores for any topics.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (models.fit, models.topics, models.transform, models.report, models.generate):
    app.command()(command)
app.command()(coherence.index)
app.command()(coherence.coherence)
app.add_typer(jobs.app, name="jobs")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # what `coherence` reads, whatever the locale
    with exit_on_error():
        app(prog_name="advtopics")


if __name__ == "__main__":
    main()
