"""``advtopics jobs``: working through the pipeline's plan in parts, or on another machine."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from advtopics.progress import say

app = typer.Typer(help="Run the pipeline's planned fits in parts, or on a machine without DVC.", no_args_is_help=True)
Models = Annotated[list[str] | None, Option("--model", help="Only this model's jobs; repeatable.")]
Corpora = Annotated[list[str] | None, Option("--corpus", help="Only this corpus's jobs; repeatable.")]
Headline = Annotated[bool, Option("--headline", help="Only the jobs of models marked headline in params.yaml.")]
Neural = Annotated[bool, Option("--neural", help="Only the jobs that a GPU would train.")]


@app.command()
def run(models: Models = None, corpora: Corpora = None, headline: Headline = False, neural: Neural = False) -> None:
    """Fit planned jobs, headline cells first, adding each to the ledger as it ends."""
    from advtopics.experiments.backlog import fill_ledger, open_jobs
    from advtopics.experiments.store import Store

    fill_ledger(open_jobs(models or [], corpora or [], headline, neural), Store.default())


@app.command()
def export(
    output: Annotated[Path, Option("--output", "-o", metavar="JOBS.zip")],
    models: Models = None,
    corpora: Corpora = None,
    headline: Headline = False,
    neural: Neural = False,
    max_mb: Annotated[float, Option(min=0, help="Leave out the jobs whose inputs would make it larger.")] = 60,
) -> None:
    """Write unfinished jobs and their inputs to one archive."""
    from advtopics.experiments.archives import export_jobs
    from advtopics.experiments.backlog import open_jobs
    from advtopics.experiments.fit import FOLDER
    from advtopics.experiments.inputs import prepare
    from advtopics.experiments.store import Store

    store = Store.default()
    jobs = [job for job in open_jobs(models or [], corpora or [], headline, neural) if not store.has(job.key)]
    jobs = [job for job in jobs if job.estimator != FOLDER]  # those are only read
    n_exported = export_jobs(jobs, lambda job: prepare(job, store), output, int(max_mb * 1e6))
    say(f"Wrote {n_exported} of {len(jobs)} unfinished jobs to {output} ({output.stat().st_size / 1e6:.1f} MB).")


@app.command()
def work(
    jobs: Annotated[Path, Argument(metavar="JOBS.zip")],
    output: Annotated[Path, Option("--output", "-o", metavar="RUNS.zip")],
    weights: Annotated[bool, Option("--weights", help="Bring the fitted weights back too.")] = False,
) -> None:
    """Fit an archive's jobs. It needs no network, DVC or gensim, and resumes."""
    from advtopics.experiments import archives
    from advtopics.experiments.store import Store

    archives.work(jobs, output, Store.default(), weights)


@app.command("import")
def import_(runs: Annotated[Path, Argument(metavar="RUNS.zip")]) -> None:
    """Add finished runs to the run store, where `dvc repro` and `jobs run` find them."""
    from advtopics.experiments.archives import import_runs
    from advtopics.experiments.store import Store

    say(f"Imported {import_runs(runs, Store.default())} runs.")
