"""The ``collect`` stage: everything that git or DVC shows as numbers."""

import csv
from collections import defaultdict
from statistics import fmean
from typing import Any

from advtopics.experiments import paths
from advtopics.experiments.fit import Row
from advtopics.experiments.job import Job
from advtopics.experiments.ledger import Ledger
from advtopics.files import read_json

# What `dvc exp show` lists for each compared model. No name holds k, so experiments line up.
METRICS = ("npmi", "diversity", "voted", "accuracy")


def metrics(rows: list[Row], grid: dict[str, Any]) -> dict[str, Any]:
    """Means at ``k``, over the corpora and seeds of the first study in which each compared model has that k."""
    values: dict[str, dict[str, float]] = defaultdict(dict)
    for name in grid["compare"]:
        at_k = [row for row in rows if row["model"] == name and row["k"] == grid["k"]]
        chosen = [row for row in at_k if row["study"] == "topics"] or at_k
        for metric in METRICS:
            if scores := [row["scores"][metric] for row in chosen if metric in row["scores"]]:
                values[metric][name] = round(fmean(scores), 4)
    return {metric: values[metric] for metric in METRICS if values[metric]} | {"skipped_corpora": len(grid["skipped"])}


def write_losses(runs: list[tuple[Job, dict[str, Any]]], k: int) -> None:
    """A file for each loss of each model's first fit at ``k``, for ``dvc plots``. The ledger keeps no losses."""
    paths.LOSSES.mkdir(parents=True, exist_ok=True)
    first = {job.model: result["history"] for job, result in reversed(runs) if job.k == k}
    for model, history in first.items():
        for name in set(history) - {"step"}:
            with (paths.LOSSES / f"{model}.{name}.csv").open("w", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(
                    [("step", "loss"), *zip(history["step"], history[name], strict=True)]
                )


def record(rows: list[Row], grid: dict[str, Any]) -> None:
    """Add rows to the profile's ledger, with the grid that they belong to and the index that scored them."""
    ledger, index = Ledger(grid["profile"]), read_json(paths.INDEX)
    ledger.add(rows)
    ledger.set_grid(grid | {"index": {"id": index["id"], "preparation": index["preparation"]}})
