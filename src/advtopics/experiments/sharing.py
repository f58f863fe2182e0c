"""The fits that ``dvc push`` and ``dvc pull`` carry: a second run store, which holds nothing that may not leave."""

from collections.abc import Callable, Sequence
from typing import Any

from advtopics.experiments import paths
from advtopics.experiments.fit import FOLDER
from advtopics.experiments.job import Job
from advtopics.experiments.store import Store
from advtopics.files import read_json, write_text

SHARED = Store(paths.SHARED)


def take_shared(jobs: Sequence[Job], store: Store) -> None:
    for job in jobs:
        if SHARED.has(job.key) and not store.has(job.key):
            result = SHARED.result(job.key)
            if result.pop("is_numbered", False):
                result = _translated(result, _vocabulary(job), int)
            store.put(job.key, result, SHARED.model_files(job.key))


def share(jobs: Sequence[Job], store: Store) -> None:
    """No sentence of a restricted corpus goes. Of a private one, each word goes as its number, and no weights go."""
    write_text(paths.SHARED / "README.txt", "The fits that `dvc push` carries.\n")  # DVC needs a file
    datasets = {dataset["corpus"]: dataset for dataset in read_json(paths.GRID)["datasets"]}
    for job in jobs:
        if job.estimator == FOLDER or SHARED.has(job.key):
            continue
        result, dataset = store.result(job.key), datasets[job.corpus]
        if not dataset["open_text"]:
            result.pop("sentences", None)
        if dataset["is_private"]:
            numbers = {word: str(number) for number, word in enumerate(_vocabulary(job))}
            SHARED.put(job.key, _translated(result, numbers, str) | {"is_numbered": True}, {})
        else:
            SHARED.put(job.key, result, store.model_files(job.key))


def _vocabulary(job: Job) -> list[str]:
    return read_json(paths.PROCESSED / job.corpus / job.study / "vocabulary.json")


def _translated(result: dict[str, Any], table: Any, key: Callable[[str], Any]) -> dict[str, Any]:
    topics = [" ".join(table[key(word)] for word in topic.split()) for topic in result["topics"]]
    curve = {"curve": [_translated(point, table, key) for point in result["curve"]]} if "curve" in result else {}
    return result | {"topics": topics} | curve
