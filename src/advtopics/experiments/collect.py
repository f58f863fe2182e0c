"""The ``collect`` stage: everything that git or DVC shows as numbers."""

import csv
from collections import defaultdict
from statistics import fmean
from typing import Any

from advtopics.experiments import paths
from advtopics.experiments.fit import Row
from advtopics.experiments.job import Job
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.scoring import without_words
from advtopics.files import read_json

# What `dvc exp show` lists for each compared model. No name holds k, so experiments line up.
METRICS = ("npmi", "diversity", "voted", "accuracy")
AT_K = {"topics": "topics", "clusters": "clusters_at_k"}


def metrics(rows: list[Row], grid: dict[str, Any]) -> dict[str, Any]:
    """Means over seeds, each named for its profile, corpus, study and model, so that only like meets like.

    They are at ``k``, but in TIGAN's study at the number of classes, and at ``k`` under ``clusters_at_k``.
    """
    cells = defaultdict(list)
    for row in rows:
        place = f"{row['corpus']}/{row['study']}"
        if row["model"] in grid["compare"]:
            if row["study"] == "clusters" and row["k"] in grid["models"][row["model"]]["cells"][place]:
                cells[row["corpus"], "clusters", row["model"]].append(row["scores"])
            if row["k"] == grid["k"]:
                cells[row["corpus"], AT_K[row["study"]], row["model"]].append(row["scores"])
    found: dict[str, Any] = {}
    for (corpus, study, model), seeds in sorted(cells.items()):
        means = {name: round(fmean(scores[name] for scores in seeds), 4) for name in METRICS if name in seeds[0]}
        found.setdefault(corpus, {}).setdefault(study, {})[model] = means
    return {grid["profile"]: found, "skipped_corpora": len(grid["skipped"])}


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
    # The demo's ledger is outside git.
    private = {dataset["corpus"] for dataset in grid["datasets"] if dataset["is_private"] and grid["profile"] != "demo"}
    ledger.add(without_words(row) if row["corpus"] in private else row for row in rows)
    ledger.set_grid(grid | {"index": {"id": index["id"], "preparation": index["preparation"]}})
