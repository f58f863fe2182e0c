"""What a job needs beside its counts. Vectors are costly, so the run store keeps them for other jobs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from advtopics.corpora.dataset import Dataset
from advtopics.errors import InputError
from advtopics.experiments import first_store, paths
from advtopics.experiments.code import code_digest
from advtopics.experiments.executors import asked_device
from advtopics.experiments.fit import FOLDER
from advtopics.experiments.job import Job
from advtopics.experiments.outside_topics import read_fit
from advtopics.experiments.samples import text_sample
from advtopics.experiments.store import Store
from advtopics.files import atomic, digest
from advtopics.nn.encoder import embed_sentences
from advtopics.progress import say
from advtopics.text.plain_bags import PlainBags
from advtopics.text.sentences import opening
from advtopics.text.vectors import RECIPES, train_word_vectors

Prepared = tuple[Dataset, dict[str, Any]]


class Corpus(NamedTuple):
    whole: Dataset  # without its texts
    sample: Dataset  # with them


@cache
def _corpus(folder: Path, identity: str) -> Corpus:
    dataset = Dataset.load(folder)
    if dataset.describe()["id"] != identity:
        raise InputError(f"{folder} has changed since the plan was made. Run: dvc repro plan")
    return Corpus(replace(dataset, texts=None), text_sample(dataset))


def _vocabulary(dataset: Dataset, tokeniser: dict[str, Any]) -> list[str]:
    return dataset.vocabulary


def _sentences(dataset: Dataset, tokeniser: dict[str, Any]) -> list[str]:
    return [opening(text) for text in dataset.texts or []]


def _word_vectors(dataset: Dataset, tokeniser: dict[str, Any]) -> np.ndarray:
    training = (text for text, held_out in zip(dataset.texts or [], dataset.held_out, strict=True) if not held_out)
    bags = PlainBags(dataset.vocabulary, tokeniser)
    return train_word_vectors(bags.tokeniser.encode(training).documents(), bags.lemmas)


def _embeddings(dataset: Dataset, tokeniser: dict[str, Any]) -> np.ndarray:
    # Half precision keeps an exported job list small, and changes no neighbour that matters.
    return embed_sentences(dataset.texts or [], asked_device(), "single", progress=True).astype(np.float16)


MAKERS: dict[str, Callable[[Dataset, dict[str, Any]], Any]] = {
    "vocabulary": _vocabulary,
    "sentences": _sentences,
    "word_vectors": _word_vectors,
    "embeddings": _embeddings,
}


@cache
def input_code(name: str) -> str:
    return code_digest(read_fit) if name == FOLDER else code_digest(MAKERS[name], text_sample)


def _stored_vectors(store: Store, job: Job, name: str, dataset: Dataset) -> np.ndarray:
    path = store.vectors(digest(job.data, name, RECIPES[name], input_code(name)))
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if RECIPES[name] == 1:
            first_store.adopt_vectors(store, job.data, name, path)
        if not path.exists():
            say(f"Making {name.replace('_', ' ')} for {job.corpus} ...")
            with atomic(path) as scratch:
                np.save(scratch, MAKERS[name](dataset, job.tokeniser))
    return np.load(path)


def prepare(job: Job, store: Store) -> Prepared:
    """The job's corpus without its texts, and its other inputs by name."""
    whole, sample = _corpus((paths.PROCESSED / job.corpus / job.study).resolve(), job.data)
    inputs: dict[str, Any] = {}
    for name in job.input_names:
        if name == FOLDER:
            inputs[name] = read_fit(job, whole)
        elif name not in RECIPES:
            inputs[name] = MAKERS[name](sample, job.tokeniser)
        elif sample.texts:
            inputs[name] = _stored_vectors(store, job, name, sample)
        else:
            inputs[name] = None  # the model trains its own word vectors, on the counts
    return whole, inputs
