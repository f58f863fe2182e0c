"""The model behind an ``estimator`` of ``params.yaml``: ours, any importable class, or a folder of finished topics."""

import importlib
import inspect
import sys
from dataclasses import field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.fit import FOLDER, Settings
from advtopics.files import digest, sha256
from advtopics.models import registry
from advtopics.models.base import TopicModel, estimator

SET_BY_THE_JOB = ("n_topics", "random_state", "verbose", "device")
TOPIC_ARGUMENTS = ("n_topics", "n_components", "num_topics", "n_clusters")


@estimator
class Borrowed(TopicModel):
    """A class with scikit-learn's interface, which has ``components_`` or ``cluster_centers_`` once it is fitted."""

    name: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)

    def check_settings(self) -> None:
        super().check_settings()
        self._unfitted(0)

    def _unfitted(self, seed: int) -> Any:
        imported = _imported(self.name)
        accepted = inspect.signature(imported).parameters
        if not (sized := [name for name in TOPIC_ARGUMENTS if name in accepted]):
            raise InputError(f"{self.name} needs an argument for its number of topics: {' or '.join(TOPIC_ARGUMENTS)}.")
        if sized[0] in self.arguments:
            raise InputError(f"{sized[0]} is set by each job, not in params.yaml.")
        by_the_job = {sized[0]: self.n_topics} | ({"random_state": seed} if "random_state" in accepted else {})
        try:
            return imported(**self.arguments, **by_the_job)
        except TypeError as error:
            raise InputError(f"{error}. Its settings are: {', '.join(accepted)}.") from None

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        self._fitted = self._unfitted(seed)
        self._fitted.fit(_as_usual(counts))
        topics = np.asarray(getattr(self._fitted, "components_", getattr(self._fitted, "cluster_centers_", [])), float)
        if topics.shape != (self.n_topics, counts.shape[1]):
            raise InputError(f"{self.name} must set components_, of shape (topics, words), and not {topics.shape}.")
        self.components_ = topics
        self.infers_topics = bool({"transform", "predict"} & set(dir(self._fitted)))  # type: ignore[misc]

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        """Only the main topic is scored. A clusterer's own ``transform`` gives distances, so ``predict`` is first."""
        if hasattr(self._fitted, "predict"):
            return np.eye(self.n_topics)[self._fitted.predict(_as_usual(counts))]
        return np.eye(self.n_topics)[np.ravel(self._fitted.transform(_as_usual(counts)).argmax(axis=1))]


@estimator
class Finished(TopicModel):
    """Stands for a folder of topics that another program found. ``outside_topics.py`` reads it."""

    folder: str = ""
    contents: str = ""  # a digest of one fit's files

    def extra_inputs(self) -> tuple[str, ...]:
        return (FOLDER,)


def _as_usual(counts: sparse.csr_array) -> sparse.csr_matrix:
    """The type that ``CountVectorizer`` gives, which other people's code expects."""
    matrix = sparse.csr_matrix(counts, dtype=np.int64)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix


@cache
def is_ours(name: str) -> bool:
    try:
        return bool(registry.estimator_class(name))
    except InputError:
        return False


def _imported(name: str) -> Any:
    module, _, class_name = name.rpartition(".")
    if (folder := str(paths.OUTSIDE.resolve())) not in sys.path:
        sys.path.append(folder)
    try:
        found = getattr(importlib.import_module(module), class_name)
    except (ImportError, AttributeError) as error:
        ids = dict.fromkeys(model.id for model in registry.MODELS.values())
        raise InputError(
            f'There is no model "{name}": {error}. Install its package, put it in {paths.OUTSIDE}/, or choose from: '
            f"{', '.join(ids)}."
        ) from None
    if not (inspect.isclass(found) and hasattr(found, "fit")):
        raise InputError(f'There is no model "{name}": it is not a class with a fit method.')
    return found


def model_class(name: str) -> type[TopicModel]:
    if name == FOLDER:
        return Finished
    if is_ours(name):
        return registry.estimator_class(name)
    return found if issubclass(found := _imported(name), TopicModel) else Borrowed


def make_model(name: str, settings: Settings, **if_accepted: Any) -> TopicModel:
    if model_class(name) is Borrowed:
        own = {key: value for key, value in settings.items() if key not in SET_BY_THE_JOB}
        settings = {key: settings[key] for key in settings if key not in own} | {"name": name, "arguments": own}
    return registry.configured(model_class(name)(), settings, if_accepted)


def default_settings(name: str) -> Settings:
    """A borrowed class's are part of its code."""
    every = {} if model_class(name) is Borrowed else model_class(name)().get_params()
    return {key: value for key, value in every.items() if key not in SET_BY_THE_JOB}


def source_files(name: str) -> list[Path]:
    """Those of another package's model, unless it was installed as a copy, which nobody edits."""
    if name == FOLDER or is_ours(name):
        return []
    _imported(name)
    package = sys.modules[name.partition(".")[0]]
    folders = [Path(folder) for folder in getattr(package, "__path__", [])]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))] or [Path(inspect.getfile(package))]
    is_copy = "site-packages" in files[0].parts and _versions(name)
    return [] if is_copy else files


def _versions(name: str) -> list[str]:
    return [metadata.version(found) for found in _distributions().get(name.partition(".")[0], [])]


_distributions = cache(metadata.packages_distributions)


def outside_code(name: str) -> str:
    """What tells another package's model from an earlier form of itself: its source, or else its version."""
    if name == FOLDER or is_ours(name):
        return ""
    return digest(list(map(sha256, source_files(name))) or _versions(name))
