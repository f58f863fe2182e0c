"""Models in other languages: a prepared corpus goes out as plain files, and their topics come back in a folder."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io, sparse

from advtopics.corpora.dataset import Dataset
from advtopics.documents.lines import read_text
from advtopics.documents.topic_lists import read_topics
from advtopics.errors import InputError
from advtopics.experiments.fit import Fit, slot
from advtopics.experiments.samples import scored_rows
from advtopics.experiments.store import workspace
from advtopics.files import atomic, digest, sha256, visible_files, write_text

LAYOUT = "CORPUS/STUDY/k20-seed0.topics.txt, with k20-seed0.assignments.txt beside it"
FILE_NAME = re.compile(r"([\w-]+)/(topics|clusters)/k(\d+)-seed(\d+)\.(topics|assignments)\.txt")


def export_corpus(dataset: Dataset, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Name a new folder.")
    words = np.array(dataset.vocabulary, object)
    with atomic(folder) as scratch:
        write_text(scratch / "vocabulary.txt", "".join(f"{word}\n" for word in words))
        for split, rows in (("train", ~dataset.held_out), ("test", dataset.held_out)):
            if rows.any():
                counts = dataset.counts[rows]
                io.mmwrite(scratch / f"{split}.mtx", sparse.coo_matrix(counts), field="integer", symmetry="general")
                ends = np.append(0, counts.data.cumsum())[counts.indptr[1:-1]]
                bags = np.split(words[counts.indices.repeat(counts.data)], ends)
                write_text(scratch / f"{split}.txt", "".join(" ".join(bag) + "\n" for bag in bags))
                write_text(scratch / f"{split}.labels.txt", "".join(f"{label}\n" for label in dataset.labels[rows]))


def folder_files(folder: str) -> dict[str, dict[str, Path]]:
    """For each fit's slot, its ``topics`` and any ``assignments``."""
    root = Path(folder) if Path(folder).is_dir() else workspace() / folder  # an experiment's copy lacks what git does
    found: dict[str, dict[str, Path]] = {}
    for path in visible_files(root) if root.is_dir() else []:
        if parts := FILE_NAME.fullmatch(path.relative_to(root).as_posix()):
            found.setdefault(slot(parts[1], parts[2], int(parts[3]), int(parts[4])), {})[parts[5]] = path
        elif path.name.endswith((".topics.txt", ".assignments.txt")):
            raise InputError(f"{path} is not named as {LAYOUT}.")
    if not found:
        raise InputError(f"{folder} holds no topics. Lay them out as {LAYOUT}.")
    if alone := [files["assignments"] for files in found.values() if "topics" not in files]:
        raise InputError(f"{alone[0]} has no topics file beside it.")
    return found


def folder_digests(folder: str) -> dict[str, str]:
    return {place: digest(list(map(sha256, files.values()))) for place, files in folder_files(folder).items()}


def read_fit(fit: Fit, dataset: Dataset) -> dict[str, Any]:
    """A fit's ``topics``, and the ``assignments`` of the test documents, or of all if there is no test split."""
    files = folder_files(fit.settings["folder"])[fit.slot]
    topics = [list(topic) for topic in read_topics(files["topics"], "utf-8")]
    if len(topics) != fit.k:
        raise InputError(f"{files['topics']} has {len(topics)} topics, and its name says {fit.k}.")
    n_documents = int(scored_rows(dataset).sum())
    assignments = _assignments(files["assignments"], fit.k, n_documents) if "assignments" in files else None
    return {"topics": topics, "assignments": assignments}


def _assignments(path: Path, n_topics: int, n_documents: int) -> list[int]:
    try:
        rows = np.array(
            [line.replace(",", " ").split() for line in read_text(path, "utf-8").strip().splitlines()], float
        )
    except ValueError:
        rows = np.empty((n_documents, 0))
    if len(rows) != n_documents:
        raise InputError(f"{path} has {len(rows):,} lines, and there are {n_documents:,} documents to score.")
    if rows.shape[1] == n_topics and np.isfinite(rows).all():
        return np.where(rows.any(axis=1), rows.argmax(axis=1), -1).tolist()
    if rows.shape[1] == 1 and np.isin(rows, range(-1, n_topics)).all():
        return rows[:, 0].astype(int).tolist()
    raise InputError(f"Each line of {path} must be a topic from 0 to {n_topics - 1}, -1, or {n_topics} shares.")
