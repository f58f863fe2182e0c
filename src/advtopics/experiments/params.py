"""The schema of ``params.yaml``. A wrong key or value is reported by its dotted name."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from advtopics.corpora.manifest import manifests
from advtopics.errors import InputError, hint, unknown
from advtopics.experiments.fit import FOLDER, Settings
from advtopics.models.registry import MODELS

Study = Literal["topics", "clusters"]
Topics = Annotated[int, Field(ge=2)]
Size = Annotated[int, Field(ge=1)]
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]
CORPUS_LISTS = ("corpora", "sentences", "curves")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Profile(Section):
    sweep: Annotated[list[Topics], Field(min_length=1)]
    seeds: Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1)]
    headline_seeds: list[Annotated[int, Field(ge=0)]] = []
    headline_sweep: list[Topics] | None = None
    k_corpora: list[str] | None = None
    max_documents: Size | None
    max_vocabulary: Size | None
    wikipedia_files: Size | None
    writer_steps: Size = 1500
    settings: dict[str, Settings] = {}


class Corpus(Section):
    studies: list[Study]
    profiles: list[str]
    skip: str | None = None
    # The rest describe a user's own corpus.
    source: str
    text_column: str | None = None
    label_column: str | None = None
    encoding: str = "utf-8"
    language: str = "en"
    stop_words: list[str] = []
    vocabulary: Size | None = None
    publish: bool = False  # whether its topics' words may enter git and DVC remotes


class Model(Section):
    estimator: Annotated[str, Field(pattern=r"^\w+(\.\w+)+$")] = FOLDER
    folder: str | None = None  # of finished topics, in place of an estimator
    title: str | None = None
    studies: list[Study]
    corpora: list[str] | None = None
    profiles: list[str] | None = None
    sweep: list[Topics] | None = None
    headline: bool = True
    sentences: list[str] = []
    curves: list[str] = []
    varies: str | None = None
    settings: Settings = {}

    @property
    def class_name(self) -> str:
        return self.estimator.rpartition(".")[2]


class Params(Section):
    k: Topics
    profile: str
    mirror: str | None
    refit: str | int | bool | None
    compare: list[str]
    lists: dict[str, Any] = {}  # a home for YAML anchors
    profiles: dict[Name, Profile]
    corpora: dict[Name, Corpus]
    models: dict[Name, Model]

    @property
    def active(self) -> Profile:
        return self.profiles[self.profile]

    @property
    def trusts_ledger(self) -> bool:
        """Whether a job that the ledger has needs no fit."""
        return self.profile != "demo" and not self.refit

    def in_profile(self, corpus: str) -> bool:
        return self.profile in self.corpora[corpus].profiles

    def is_private(self, corpus: str) -> bool:
        return corpus not in manifests() and not self.corpora[corpus].publish

    def is_used(self, corpus: str) -> bool:
        return self.in_profile(corpus) and self.corpora[corpus].skip is None


def _check_names(params: Params) -> None:
    profiles = {"profile": [params.profile]}
    for name, corpus in params.corpora.items():
        profiles[f"corpora.{name}.profiles"] = corpus.profiles
        if name in ("wikipedia", *manifests()) and not corpus.source.endswith("manifest.yaml"):
            raise InputError(f"params.yaml: corpora.{name}: this name is taken by a built-in corpus. Choose another.")
    for name, model in params.models.items():
        profiles[f"models.{name}.profiles"] = model.profiles or []
        if (model.estimator == FOLDER) == (model.folder is None):
            raise InputError(f"params.yaml: models.{name}: give either an estimator or a folder.")
    classes = {model.class_name for model in MODELS.values()} | {entry.class_name for entry in params.models.values()}
    for name, profile in params.profiles.items():
        for key in profile.settings:
            if key not in classes and "." not in key and hint(key.lower(), map(str.lower, classes)):  # a slip
                raise InputError(f"params.yaml: profiles.{name}.settings: {unknown('estimator', key, sorted(classes))}")
    for key, names in profiles.items():
        for name in set(names) - set(params.profiles):
            raise InputError(f"params.yaml: {key}: {unknown('profile', name, params.profiles)}")


def loose_ends(params: Params) -> list[str]:
    """Names of entries that are not there. They do no harm, so an entry can be deleted alone; but one may be a slip."""
    estimators = {name for model in params.models.values() for name in (model.class_name, model.estimator)}
    uses: list[tuple[str, str, Any, Any]] = [("compare", "model", params.compare, params.models)]
    for name, model in params.models.items():
        uses += [(f"models.{name}.{key}", "corpus", getattr(model, key), params.corpora) for key in CORPUS_LISTS]
        uses += [(f"models.{name}.varies", "model", [model.varies] if model.varies else [], params.models)]
    for name, profile in params.profiles.items():
        uses += [(f"profiles.{name}.k_corpora", "corpus", profile.k_corpora, params.corpora)]
        uses += [(f"profiles.{name}.settings", "estimator", profile.settings, sorted(estimators))]
    ends = {name: (key, kind, known) for key, kind, names, known in uses for name in names or [] if name not in known}
    return [
        f'params.yaml: {key}: there is no {kind} "{name}", so it is passed over.{hint(name, known)}'
        for name, (key, kind, known) in ends.items()
    ]


def load_params(path: Path = Path("params.yaml")) -> Params:
    try:
        params = Params.model_validate(yaml.safe_load(path.read_bytes()))
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error
    except ValidationError as error:
        problems = (
            ".".join(map(str, problem["loc"]))
            + (" is not a known key" if problem["type"] == "extra_forbidden" else f": {problem['msg']}")
            for problem in error.errors()
        )
        raise InputError(f"{path}: {'; '.join(problems)}.") from None
    _check_names(params)
    return params
