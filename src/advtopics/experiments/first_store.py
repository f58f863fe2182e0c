"""Taking over what release 0.1 left in a run store, by renaming it to today's key.

Its keys held a hash of each source file, and ``first_store.json`` lists those. A run's key also holds its data,
settings and recipe version, so a run is found only while it is still the fit that is wanted.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from advtopics.experiments.fit import Settings
from advtopics.experiments.job import Job
from advtopics.experiments.store import Store
from advtopics.files import digest


@cache
def _release() -> dict[str, Any]:
    return json.loads(files("advtopics.experiments").joinpath("first_store.json").read_bytes())


def _hashes(*groups: str) -> dict[str, str]:
    """The hashes of groups of files, each a string of their paths."""
    return {f"advtopics/{path}": _release()["hashes"][path] for group in groups for path in group.split()}


def _adopt(old: Path, new: Path) -> None:
    if old.exists() and not new.exists():
        old.rename(new)


def first_key(job: Job, versions: dict[str, str], refit: Any, first_defaults: Settings) -> str | None:
    """The key that release 0.1 gave this job, if it could have run it."""
    release = _release()
    if job.estimator not in release["estimators"]:
        return None
    then = release["estimators"][job.estimator]
    settings = {name: value for name, value in job.settings.items() if name in then["settings"].split()}
    if first_defaults | settings != job.settings:
        return None
    environment = digest(_hashes(release["fitting"], then["files"]), _hashes(release["inputs"]), versions, refit)
    return replace(job, settings=settings, environment=environment).key


def adopt_runs(store: Store, jobs: Iterable[Job]) -> None:
    for job in jobs:
        if job.first_key:
            _adopt(store.run(job.first_key), store.run(job.key))


def adopt_vectors(store: Store, data: str, name: str, path: Path) -> None:
    _adopt(store.vectors(digest(data, name, _hashes(_release()["vectors"]))), path)
