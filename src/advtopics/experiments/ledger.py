"""The ledger under ``results/<profile>/``: a line of JSON for each fit, a file for each model. It only ever grows."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.fit import Row, slot_of
from advtopics.experiments.job import Job
from advtopics.experiments.recipes import COHERENCE, Recipes
from advtopics.files import read_versioned, write_text, write_versioned

FORMAT_VERSION = 2
# The identities of the accuracies that format 1 recorded.
FIRST_MEASURES = {
    "voted": "17f49edc0380e1d8",
    "one_to_one": "3e04d482447bf1ab",
    "nmi": "858c43406be9f9ea",
    "accuracy": "dcb22ca6f813b4c3",
}


def row_key(row: Row) -> str:
    return f"{row['cell']}@{row['recipe']}"


def _migrated_row(row: Row) -> Row:
    """A row of format 1 has no tables, and does not say what scored its words."""
    if "measures" in row:
        return row
    accuracies = {name: identity for name, identity in FIRST_MEASURES.items() if name in row["scores"]}
    return row | {"tables": {}, "measures": accuracies | {COHERENCE: None}}


def _migrated_grid(grid: dict[str, Any], rows: Iterable[Row]) -> dict[str, Any]:
    """Format 1 lists cell keys in place of slots, and does not say what prepared its corpora and its index."""
    slots = {row["cell"]: slot_of(row) for row in rows}
    for model in grid["models"].values():
        model["fits"] = [slots.get(cell, cell) for cell in model["fits"]]
    return grid | {"index": {"id": None, "preparation": None}}


class Ledger:
    def __init__(self, profile: str, root: Path = paths.RESULTS) -> None:
        self.folder = root / profile

    def _read(self, path: Path) -> dict[str, Row]:
        rows = {}
        for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
            try:
                row = _migrated_row(json.loads(line))
                rows[row_key(row)] = row
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(f"{path}, line {number} is not a ledger row. Is a merge unfinished?") from error
        return rows

    def rows(self) -> list[Row]:
        return [row for path in sorted(self.folder.glob("fits/*.jsonl")) for row in self._read(path).values()]

    def by_slot(self) -> dict[tuple[str, str], list[Row]]:
        """Each model's rows for each slot, the latest first."""
        found = defaultdict(list)
        for row in reversed(self.rows()):
            found[row["model"], slot_of(row)].append(row)
        return found

    def split(self, jobs: list[Job], recipes: Recipes) -> tuple[list[Job], list[Row]]:
        """The jobs that no row answers, and the rows that answer the rest."""
        recorded, missing, known = self.by_slot(), [], []
        for job in jobs:
            if answers := [row for row in recorded[job.model, job.slot] if recipes.answers(row, job)]:
                known.append(answers[0])
            else:
                missing.append(job)
        return missing, known

    def add(self, rows: Iterable[Row]) -> None:
        """Add rows, each as the latest of its slot and in place of any earlier one for the same job and recipe."""
        by_model = defaultdict(list)
        for row in rows:
            by_model[row["model"]].append(row)
        for model, new in by_model.items():
            path = self.folder / "fits" / f"{model}.jsonl"
            merged = self._read(path)
            for row in new:
                merged.pop(row_key(row), None)
                merged[row_key(row)] = row
            ordered = sorted(merged.values(), key=lambda row: (row["study"], row["corpus"], row["k"], row["seed"]))
            write_text(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ordered))

    def grid(self) -> dict[str, Any] | None:
        """What the profile's last plan asked for: its corpora, models and fits. None if it has never run."""
        path = self.folder / "grid.json"
        if not path.exists():
            return None
        grid = read_versioned(path, "ledger", FORMAT_VERSION)
        return _migrated_grid(grid, self.rows()) if grid["version"] == 1 else grid

    def set_grid(self, grid: dict[str, Any]) -> None:
        write_versioned(self.folder / "grid.json", "ledger", FORMAT_VERSION, grid)
