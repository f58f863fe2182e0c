"""The ledger under ``results/<profile>/``: a line of JSON for each fit, a file for each model. It only ever grows."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.files import read_versioned, write_text, write_versioned

FORMAT_VERSION = 1
Row = dict[str, Any]


def row_key(row: Row) -> str:
    return f"{row['cell']}@{row['recipe']}"


class Ledger:
    def __init__(self, profile: str, root: Path = paths.RESULTS) -> None:
        self.folder = root / profile

    def _read(self, path: Path) -> dict[str, Row]:
        rows = {}
        for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
            try:
                row = json.loads(line)
                rows[row_key(row)] = row
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(f"{path}, line {number} is not a ledger row. Is a merge unfinished?") from error
        return rows

    def rows(self) -> dict[str, Row]:
        return {key: row for path in sorted(self.folder.glob("fits/*.jsonl")) for key, row in self._read(path).items()}

    def add(self, rows: Iterable[Row]) -> None:
        """Add rows, each in the place of any earlier one for the same job and recipe."""
        by_model = defaultdict(list)
        for row in rows:
            by_model[row["model"]].append(row)
        for model, new in by_model.items():
            path = self.folder / "fits" / f"{model}.jsonl"
            merged = self._read(path) | {row_key(row): row for row in new}
            ordered = sorted(merged.values(), key=lambda r: (r["study"], r["corpus"], r["k"], r["seed"], row_key(r)))
            write_text(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ordered))

    def grid(self) -> dict[str, Any] | None:
        """What the profile's last plan asked for: its corpora, models and fits. None if it has never run."""
        path = self.folder / "grid.json"
        return read_versioned(path, "ledger", FORMAT_VERSION) if path.exists() else None

    def set_grid(self, grid: dict[str, Any]) -> None:
        write_versioned(self.folder / "grid.json", "ledger", FORMAT_VERSION, grid)
