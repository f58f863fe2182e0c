"""The run store: finished fits, downloads, indexes and vectors, each under a hash of all that made it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from advtopics.files import atomic, read_versioned, write_versioned

FORMAT_VERSION = 1
RESULT_FILE = "result.json"
MODEL_FOLDER = "model"
VARIABLE = "ADVTOPICS_STORE"


def workspace() -> Path:
    """The real checkout, even in an experiment that DVC runs in a temporary copy."""
    return Path(os.environ.get("DVC_ROOT") or ".").resolve()


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def default(cls) -> "Store":
        return cls(workspace() / os.environ.get(VARIABLE, ".runstore"))

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    def index(self, key: str) -> Path:
        return self.root / "indexes" / key

    def vectors(self, key: str) -> Path:
        return self.root / "vectors" / f"{key}.npy"

    def run(self, key: str) -> Path:
        return self.root / "runs" / key

    def has(self, key: str) -> bool:
        return (self.run(key) / RESULT_FILE).is_file()

    def result(self, key: str) -> dict[str, Any]:
        return read_versioned(self.run(key) / RESULT_FILE, "run", FORMAT_VERSION)["result"]

    def put(self, key: str, result: dict[str, Any], model_files: dict[str, bytes]) -> None:
        """Add a finished run, whole or not at all."""
        with atomic(self.run(key)) as folder:
            write_versioned(folder / RESULT_FILE, "run", FORMAT_VERSION, {"result": result})
            for name, content in model_files.items():
                (folder / MODEL_FOLDER).mkdir(exist_ok=True)
                (folder / MODEL_FOLDER / Path(name).name).write_bytes(content)

    def model_files(self, key: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in sorted((self.run(key) / MODEL_FOLDER).glob("*"))}
