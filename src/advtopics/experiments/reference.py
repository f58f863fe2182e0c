"""The reference index of the pipeline, kept in the run store."""

from advtopics.coherence.build import build_index
from advtopics.coherence.index import HEADER_FILE, Index
from advtopics.corpora.wikipedia import DEMO_ARTICLES, DEMO_FILE
from advtopics.experiments import paths
from advtopics.experiments.code import code_digest
from advtopics.experiments.params import load_params
from advtopics.experiments.store import Store
from advtopics.files import digest, read_json, sha256, write_json
from advtopics.text.lemmas import dictionary_versions


def _indexing_code() -> str:
    return digest(code_digest(build_index), dictionary_versions())


def indexing_id(n_files: int | None) -> str:
    """A digest of the code and the parameter that make a profile's index. It needs none of Wikipedia's files."""
    return digest(_indexing_code(), n_files)


def make_index(n_files: int | None) -> Index:
    """The ``index`` stage: build or resume the index of ``data/wikipedia``, and record which it is."""
    sources = sorted(path for path in paths.WIKIPEDIA.iterdir() if not path.name.startswith("."))
    # The demo's corpus must not be scored against itself.
    skipped = DEMO_ARTICLES if sources[0].name == DEMO_FILE else frozenset()
    key = digest([sha256(path) for path in sources], sorted(skipped), _indexing_code())
    index = build_index(sources, Store.default().index(key), skip_titles=skipped, progress=True)
    write_json(paths.INDEX, index.describe() | {"key": key, "preparation": indexing_id(n_files)})
    return index


def open_index() -> Index:
    """The index that the stage recorded. DVC does not know if the store was deleted since, so that rebuilds it."""
    folder = Store.default().index(read_json(paths.INDEX)["key"])
    return Index(folder) if (folder / HEADER_FILE).exists() else make_index(load_params().active.wikipedia_files)
