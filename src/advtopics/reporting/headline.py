"""What ``make run`` prints at its end: the compared models' scores, where the report is, and what git will show."""

import subprocess
import sys

from rich import console, table

from advtopics.experiments import paths
from advtopics.reporting.results import Results, select

MEASURES = {"npmi": "NPMI", "diversity": "Diversity", "voted": "Voted", "accuracy": "Accuracy"}
RECORDS = ("dvc.lock", paths.RESULTS, paths.REPORTS)
MOST_NAMED = 5


def headline_table(results: Results) -> table.Table:
    """Means over seeds: at ``k`` in ToMCAT's study, and at the number of classes in TIGAN's."""
    numbers = (table.Column(name, justify="right") for name in ("K", *MEASURES.values()))
    shown = table.Table("Corpus", "Model", *numbers, box=None, pad_edge=False)
    for corpus, study in sorted(results.datasets, key=lambda dataset: dataset[1] != "topics"):
        for model in results.grid["compare"]:
            for k in [results.grid["k"]] if study == "topics" else results.topic_numbers(model, corpus, study):
                scores = select(results.all_scores, study=study, corpus=corpus, model=model, k=k)
                if len(means := scores.groupby("metric")["value"].mean()):
                    cells = (f"{means[name]:.3f}" if name in means else "" for name in MEASURES)
                    shown.add_row(results.title(corpus), results.model_title(model), str(k), *cells)
    return shown


def changed_records() -> list[str]:
    """The tracked results that differ from the last commit."""
    return subprocess.run(
        ["git", "diff", "--name-only", "HEAD", "--", *RECORDS], capture_output=True, text=True
    ).stdout.split()


def print_headline(profile: str) -> None:
    out = console.Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 120)
    out.print()
    out.print(headline_table(Results(profile)))
    out.print("\nNPMI is coherence on Wikipedia. Voted is accuracy when each topic takes its commonest label.")
    if profile == "demo":
        out.print(f"The demo is too small to judge the papers by: for that, read {paths.REPORTS}/cpu/README.md.")
    if changed := changed_records():
        listed = ", ".join(changed) if len(changed) <= MOST_NAMED else f"{len(changed)} files"
        out.print(f"Git will show changes in {listed}, which record this run.")
        if profile == "demo":
            out.print("Processors round differently, so the same code and seeds give slightly other fits on each kind.")
        out.print(f"Commit them, or undo them with: git restore {' '.join(map(str, RECORDS))}")
    out.print(f"The report is {paths.REPORTS / profile / 'README.md'}")
