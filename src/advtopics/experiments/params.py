"""The schema of ``params.yaml``. A wrong key or value is reported by its dotted name."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from advtopics.corpora.manifest import manifests
from advtopics.errors import InputError, unknown
from advtopics.experiments.fit import Settings

Study = Literal["topics", "clusters"]
Topics = Annotated[int, Field(ge=2)]
Size = Annotated[int, Field(ge=1)]
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]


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


class Model(Section):
    estimator: Annotated[str, Field(pattern=r"^\w+(\.\w+)+$")]
    title: str | None = None
    studies: list[Study]
    corpora: list[str] | None = None
    profiles: list[str] | None = None
    sweep: list[Topics] | None = None
    headline: bool = False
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

    def is_used(self, corpus: str) -> bool:
        return self.in_profile(corpus) and self.corpora[corpus].skip is None


def _check_names(params: Params) -> None:
    def require(key: str, kind: str, names: list[str] | None, known: Any) -> None:
        for name in names or []:
            if name not in known:
                raise InputError(f"params.yaml: {key}: {unknown(kind, name, known)}")

    require("profile", "profile", [params.profile], params.profiles)
    require("compare", "model", params.compare, params.models)
    for name, corpus in params.corpora.items():
        require(f"corpora.{name}.profiles", "profile", corpus.profiles, params.profiles)
        if name in ("wikipedia", *manifests()) and not corpus.source.endswith("manifest.yaml"):
            raise InputError(f"params.yaml: corpora.{name}: this name is taken by a built-in corpus. Choose another.")
    for name, model in params.models.items():
        require(f"models.{name}.corpora", "corpus", model.corpora, params.corpora)
        require(f"models.{name}.sentences", "corpus", model.sentences, params.corpora)
        require(f"models.{name}.varies", "model", [model.varies] if model.varies else [], params.models)
        require(f"models.{name}.curves", "corpus", model.curves, params.corpora)
        require(f"models.{name}.profiles", "profile", model.profiles, params.profiles)
    estimators = {model.class_name for model in params.models.values()}
    for name, profile in params.profiles.items():
        require(f"profiles.{name}.k_corpora", "corpus", profile.k_corpora, params.corpora)
        require(f"profiles.{name}.settings", "estimator", list(profile.settings), sorted(estimators))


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
