"""A prepared corpus, and its form on disk."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from advtopics.files import digest, read_json, write_json, write_text


@dataclass
class Dataset:
    counts: sparse.csr_array  # (documents, words)
    vocabulary: list[str]
    labels: np.ndarray  # a class number for each document, or -1
    held_out: np.ndarray  # True for documents that are scored but never trained on
    texts: list[str] | None = None  # None for a corpus published as counts

    def describe(self) -> dict[str, Any]:
        """The identity of the content, the same on every machine, and the statistics of ToMCAT's Table 1."""
        return {
            "id": digest(*self.arrays().values(), self.vocabulary, self.texts),
            "n_train": int((~self.held_out).sum()),
            "n_test": int(self.held_out.sum()),
            "n_words": len(self.vocabulary),
            "n_classes": int(self.labels.max()) + 1,
            "has_text": self.texts is not None,
        }

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "values": self.counts.data.astype("<i4"),
            "columns": self.counts.indices.astype("<i4"),
            "starts": self.counts.indptr.astype("<i8"),
            "labels": self.labels.astype("<i4"),
            "held_out": self.held_out.astype(bool),
        }

    def save(self, folder: Path) -> None:
        write_json(folder / "vocabulary.json", self.vocabulary)
        for name, array in self.arrays().items():
            np.save(folder / f"{name}.npy", array)
        if self.texts is not None:
            write_text(folder / "texts.json", json.dumps(self.texts))

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], vocabulary: list[str], texts: list[str] | None = None) -> Self:
        shape = len(arrays["labels"]), len(vocabulary)
        counts = sparse.csr_array((arrays["values"], arrays["columns"], arrays["starts"]), shape=shape)
        return cls(counts, vocabulary, arrays["labels"], arrays["held_out"], texts)

    @classmethod
    def load(cls, folder: Path) -> Self:
        texts = read_json(folder / "texts.json") if (folder / "texts.json").exists() else None
        arrays = {path.stem: np.load(path) for path in folder.glob("*.npy")}
        return cls.from_arrays(arrays, read_json(folder / "vocabulary.json"), texts)
