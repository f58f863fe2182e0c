"""The reference index of the pipeline, kept in the run store."""

import shutil
from pathlib import Path
from typing import Any

from advtopics.coherence.build import build_index
from advtopics.coherence.index import HEADER_FILE, Index
from advtopics.corpora.wikipedia import DEMO_ARTICLES, DEMO_FILE
from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.code import code_digest
from advtopics.experiments.params import Params, load_params
from advtopics.experiments.store import Store
from advtopics.files import atomic, digest, read_json, sha256, write_json
from advtopics.text.lemmas import dictionary_versions

ORIGIN_FILE = "origin.json"


def _indexing_code() -> str:
    return digest(code_digest(build_index), dictionary_versions())


def indexing_id(n_files: int | None) -> str:
    """A digest of the code and the parameter that make a profile's index. It needs none of Wikipedia's files."""
    return digest(_indexing_code(), n_files)


def has_pulled_index(params: Params) -> bool:
    """Whether ``data/index`` holds a Wikipedia index that is made as this profile's would be."""
    origin = _origin()
    return origin.get("preparation") == indexing_id(params.active.wikipedia_files) and not origin["is_demo"]


def _origin() -> dict[str, Any]:
    return read_json(paths.INDEX_COPY / ORIGIN_FILE) if (paths.INDEX_COPY / ORIGIN_FILE).exists() else {}


def _copy(source: Path, target: Path, origin: dict[str, Any]) -> None:
    with atomic(target) as scratch:
        shutil.copytree(source, scratch, ignore=shutil.ignore_patterns(".*"))
        write_json(scratch / ORIGIN_FILE, origin)


def make_index(n_files: int | None) -> Index:
    """The ``index`` stage: build or resume the index of ``data/wikipedia``, and record which it is.

    The run store keeps every index. ``data/index`` is a copy of this one, for people and for DVC's remote.
    """
    sources = sorted(path for path in paths.WIKIPEDIA.iterdir() if not path.name.startswith("."))
    if not (sources or _origin()):
        raise InputError(f"{paths.INDEX_COPY} is gone. Run `dvc pull`, or `dvc repro --force download-wikipedia`.")
    # The demo's corpus must not be scored against itself.
    skipped = DEMO_ARTICLES if [path.name for path in sources] == [DEMO_FILE] else frozenset()
    key = digest([sha256(path) for path in sources], sorted(skipped), _indexing_code()) if sources else _origin()["key"]
    origin = {"key": key, "preparation": indexing_id(n_files), "is_demo": bool(skipped)}
    folder = Store.default().index(key)
    if _origin().get("key") == key and not (folder / HEADER_FILE).exists():
        _copy(paths.INDEX_COPY, folder, origin)
    index = build_index(sources, folder, skip_titles=skipped, progress=True) if sources else Index(folder)
    if _origin() != origin:
        _copy(folder, paths.INDEX_COPY, origin)
    write_json(paths.INDEX, index.describe() | {"key": key, "preparation": origin["preparation"]})
    return index


def open_index() -> Index:
    """The index that the stage recorded. DVC does not know if the store was deleted since, so that restores it."""
    folder = Store.default().index(read_json(paths.INDEX)["key"])
    return Index(folder) if (folder / HEADER_FILE).exists() else make_index(load_params().active.wikipedia_files)
