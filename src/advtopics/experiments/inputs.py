"""What a job needs beside its counts. Vectors are costly, so the run store keeps them for other jobs."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from advtopics.corpora.dataset import Dataset
from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.code import code_hashes
from advtopics.experiments.job import Job
from advtopics.experiments.store import Store
from advtopics.files import atomic, digest
from advtopics.progress import say
from advtopics.text.sentences import opening
from advtopics.text.tokeniser import Tokeniser
from advtopics.text.vectors import embed_sentences, train_word_vectors

Prepared = tuple[Dataset, dict[str, Any]]
VECTOR_CODE = "advtopics.text.vectors", "advtopics.text.tokeniser"


@cache
def _dataset(folder: Path, identity: str) -> Dataset:
    dataset = Dataset.load(folder)
    if dataset.describe()["id"] != identity:
        raise InputError(f"{folder} has changed since the plan was made. Run: dvc repro plan")
    return dataset


def vectors_path(store: Store, data: str, name: str) -> Path:
    return store.vectors(digest(data, name, code_hashes(*VECTOR_CODE)))


def _stored(store: Store, job: Job, name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    path = vectors_path(store, job.data, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            say(f"Making {name.replace('_', ' ')} for {job.corpus} ...")
            with atomic(path) as scratch:
                np.save(scratch, compute())
    return np.load(path)


def prepare(job: Job, store: Store) -> Prepared:
    """The job's corpus without its texts, and its other inputs by name."""
    dataset = _dataset((paths.PROCESSED / job.corpus / job.study).resolve(), job.data)
    texts = dataset.texts or []

    def word_vectors() -> np.ndarray:
        training = (text for text, held_out in zip(texts, dataset.held_out, strict=True) if not held_out)
        return train_word_vectors(Tokeniser(**job.tokeniser).encode(training).documents(), dataset.vocabulary)

    inputs: dict[str, Any] = {}
    if "vocabulary" in job.inputs:
        inputs["vocabulary"] = dataset.vocabulary
    if "word_vectors" in job.inputs:
        inputs["word_vectors"] = _stored(store, job, "word_vectors", word_vectors) if texts else None
    if "embeddings" in job.inputs:
        # Half precision keeps an exported job list small, and changes no neighbour that matters.
        inputs["embeddings"] = _stored(
            store, job, "embeddings", lambda: embed_sentences(texts, True).astype(np.float16)
        )
    if job.writer_steps:
        inputs["sentences"] = [opening(text) for text in texts]
    return Dataset(dataset.counts, dataset.vocabulary, dataset.labels, dataset.held_out), inputs
