"""``advtopics bench``: taking corpora, topics and tables out of the pipeline."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from advtopics.errors import InputError, unknown
from advtopics.progress import say

app = typer.Typer(help="Take corpora, topics and tables out of the pipeline.", no_args_is_help=True)
Study = Annotated[str | None, Option(help="topics (ToMCAT's) or clusters (TIGAN's). [default: the first that fits]")]
Profile = Annotated[str | None, Option(help="[default: that of params.yaml]")]
FORMS = {".md": "markdown", ".tex": "latex", ".csv": "csv"}


@app.command()
def table(
    models: Annotated[list[str] | None, Option("--model", help="A row. It can be repeated.")] = None,
    corpora: Annotated[list[str] | None, Option("--corpus", help="Likewise.")] = None,
    measures: Annotated[list[str] | None, Option("--measure", help="Such as npmi, c_a, diversity or voted.")] = None,
    ks: Annotated[list[int] | None, Option("-k", help="Topic numbers to average. [default: shared ones]")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help=".tex, .md or .csv. [default: print it]")] = None,
    study: Study = None,
    profile: Profile = None,
) -> None:
    """Compare recorded fits as a paper would: means, intervals, and bold for a lead that the seeds support."""
    from advtopics.experiments.params import load_params
    from advtopics.files import write_text
    from advtopics.reporting.paper_table import compare
    from advtopics.reporting.results import Results

    if output and output.suffix not in FORMS:
        raise unknown("ending", output.suffix, FORMS)
    results = Results(profile or load_params().profile)
    comparison = compare(results, models or [], corpora or [], measures or [], ks or [], study)
    if output:
        write_text(output, getattr(comparison, FORMS[output.suffix])())
    else:
        print(comparison.markdown(), end="")


@app.command()
def topics(
    model: str,
    corpus: str,
    k: Annotated[int | None, Option("-k", help="[default: the smallest]")] = None,
    seed: Annotated[int | None, Option(help="[default: the first]")] = None,
    study: Study = None,
    profile: Profile = None,
) -> None:
    """Print a recorded fit's topics, one a line."""
    from advtopics.experiments.params import load_params
    from advtopics.experiments.scoring import words_of
    from advtopics.reporting.results import Results

    fits = sorted(Results(profile or load_params().profile).fits, key=lambda fit: fit["study"] != "topics")
    for key, wanted in {"model": model, "corpus": corpus, "study": study, "k": k, "seed": seed}.items():
        if not (found := [fit for fit in fits if wanted in (None, fit[key])]):
            raise unknown(f"recorded {key}", str(wanted), dict.fromkeys(str(fit[key]) for fit in fits))
        fits = found
    print("\n".join(words_of(fits[0])))
    say("Of {model} on {corpus} ({study}), k={k}, seed {seed}.".format(**fits[0]))


@app.command()
def corpus(
    name: Annotated[str, Argument(metavar="CORPUS")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER")],
    study: Study = None,
) -> None:
    """Write a prepared corpus's split and vocabulary as plain files, for a model in another language."""
    from advtopics.corpora.dataset import Dataset
    from advtopics.experiments import paths
    from advtopics.experiments.outside_topics import export_corpus

    prepared = sorted((path.parent for path in (paths.PROCESSED / name).glob("*/vocabulary.json")), reverse=True)
    if not prepared:
        raise InputError(f"{name} is not prepared. With a profile that has it, run: dvc repro preprocess@{name}")
    folders = {folder.name: folder for folder in prepared}
    if (study := study or prepared[0].name) not in folders:
        raise unknown(f"study of {name} called", study, folders)
    export_corpus(Dataset.load(folders[study]), output)
    say(f"Wrote {name} for the {study} study to {output}. The corpus's own terms hold for these files.")
