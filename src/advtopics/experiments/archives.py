"""Moving jobs to a machine with no network, DVC or gensim, and their runs back, each as one zip file."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from advtopics.corpora.dataset import Dataset
from advtopics.errors import InputError
from advtopics.experiments.executors import Prepare, run_jobs
from advtopics.experiments.fitting import code_of, recipe_version
from advtopics.experiments.job import Job
from advtopics.experiments.store import Store
from advtopics.files import atomic, reading
from advtopics.models.registry import estimator_class
from advtopics.progress import say

FORMAT_VERSIONS = {"jobs": 2, "runs": 1}
CONTENTS, DATASET, WORDS = "contents.json", "dataset.npz", "words.json"
JOBS_LIMIT = 60_000_000


@contextmanager
def _writing(path: Path, kind: str, contents: list[Any]) -> Iterator[zipfile.ZipFile]:
    """``contents`` is written last, so the block may add to it."""
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        yield archive
        archive.writestr(
            CONTENTS, json.dumps({"format": f"advtopics {kind}", "version": FORMAT_VERSIONS[kind], kind: contents})
        )


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[tuple[zipfile.ZipFile, list[Any]]]:
    with reading(path) as file, zipfile.ZipFile(file) as archive:
        header = json.loads(archive.read(CONTENTS)) if CONTENTS in archive.namelist() else {}
        if header.get("format") != f"advtopics {kind}":
            raise InputError(f"{path} is not an archive of {kind}.")
        if header.get("version") not in range(1, FORMAT_VERSIONS[kind] + 1):
            raise InputError(f"{path} has format {header.get('version')}, which is too new. Upgrade advtopics.")
        yield archive, header[kind]


def _npz(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _members(job: Job, prepare: Prepare) -> dict[str, bytes]:
    dataset, inputs = prepare(job)
    members = {DATASET: _npz(**dataset.arrays()), WORDS: json.dumps(dataset.vocabulary).encode()}
    for name, value in inputs.items():
        members[name] = _npz(value=value) if isinstance(value, np.ndarray) else json.dumps(value).encode()
    return {f"{job.data}/{name}": data for name, data in members.items()}


def _job_to_work(entry: dict[str, Any], path: Path) -> Job:
    job = Job(**entry["job"])
    if "fitting_code" not in entry:  # format 1: fit it by today's recipe, and under that recipe's key
        return replace(job, recipe=recipe_version(estimator_class(job.estimator)))
    if entry["fitting_code"] != code_of(job):
        raise InputError(f"{path} was exported from other code for {job.model}. Use the same commit here.")
    return job


def export_jobs(jobs: list[Job], prepare: Prepare, path: Path, limit: int = JOBS_LIMIT) -> int:
    """Write as many jobs as fit in ``limit`` bytes, most urgent first, with their inputs. Returns their number."""
    exported: list[Any] = []
    sizes: dict[str, int] = {}
    with _writing(path, "jobs", exported) as archive:
        for job in sorted(jobs, key=lambda job: job.priority):
            new = {f"{job.data}/{name}" for name in (DATASET, WORDS, *job.input_names)} - set(archive.namelist())
            members = cache(partial(_members, job, prepare))  # most jobs add nothing, and need not be prepared
            sizes |= {name: len(zlib.compress(members()[name])) for name in new - set(sizes)}
            # The first job always goes, however large: a limit that it cannot meet would stop the grid.
            if exported and sum(sizes[name] for name in [*archive.namelist(), *new]) > 0.98 * limit:
                continue
            for name in sorted(new):
                archive.writestr(name, members()[name])
            exported.append({"job": asdict(job), "fitting_code": code_of(job)})
    return len(exported)


def work(jobs_path: Path, runs_path: Path, store: Store, weights: bool) -> None:
    """Fit an archive's jobs and write their runs. Whatever finished is written even if the rest fails or is stopped."""
    with _opened(jobs_path, "jobs") as (archive, entries):
        jobs = [_job_to_work(entry, jobs_path) for entry in entries]
        members = {name: archive.read(name) for name in archive.namelist()}

    @cache
    def member(name: str) -> Any:
        data = members[name]
        return dict(np.load(io.BytesIO(data))) if data.startswith(b"PK") else json.loads(data)

    def prepare(job: Job) -> tuple[Dataset, dict[str, Any]]:
        dataset = Dataset.from_arrays(member(f"{job.data}/{DATASET}"), member(f"{job.data}/{WORDS}"))
        inputs = {name: member(f"{job.data}/{name}") for name in job.input_names}
        return dataset, {name: value["value"] if isinstance(value, dict) else value for name, value in inputs.items()}

    try:
        list(run_jobs(jobs, store, prepare))
    finally:
        _write_runs([job.key for job in jobs if store.has(job.key)], store, runs_path, weights)


def _write_runs(keys: list[str], store: Store, path: Path, weights: bool) -> None:
    with _writing(path, "runs", [{"key": key, "result": store.result(key)} for key in keys]) as archive:
        for key in keys if weights else []:
            for name, content in store.model_files(key).items():
                archive.writestr(f"{key}/{name}", content)
    say(f"Wrote {len(keys)} runs to {path} ({path.stat().st_size / 1e6:.1f} MB).")


def import_runs(path: Path, store: Store) -> int:
    """Add an archive's runs to the store, keeping those that it already has. Returns the number added."""
    with _opened(path, "runs") as (archive, runs):
        if not all(run["key"].isalnum() for run in runs):
            raise InputError(f"{path} is damaged: it names a run by something other than a hash.")
        new = [run for run in runs if not store.has(run["key"])]
        for run in new:
            files = {name: archive.read(name) for name in archive.namelist() if name.startswith(run["key"] + "/")}
            store.put(run["key"], run["result"], files)
    return len(new)
