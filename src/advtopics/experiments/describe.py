"""The ``describe`` stage: what today's code and parameters would do, worked out with no data.

It writes the recipes by which every report tells which rows are out of date, and a digest of the code that each other
stage runs, by which DVC tells which stages to run again.
"""

from typing import Any

from advtopics.corpora.manifest import manifests
from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.code import code_digest
from advtopics.experiments.estimators import (
    SET_BY_THE_JOB,
    default_settings,
    is_ours,
    make_model,
    model_class,
    outside_code,
    source_files,
)
from advtopics.experiments.fit import Settings
from advtopics.experiments.fitting import recipe_version
from advtopics.experiments.outside_topics import folder_digests, folder_files
from advtopics.experiments.params import Params
from advtopics.experiments.preprocess import preparation_id
from advtopics.experiments.recipes import Recipes, versioned
from advtopics.experiments.reference import indexing_id
from advtopics.experiments.scoring import measure_ids
from advtopics.experiments.sources import link_files
from advtopics.files import digest, write_text
from advtopics.models.adversarial import tigan_writer
from advtopics.models.base import TopicModel
from advtopics.text import vectors
from advtopics.text.lemmas import dictionary_versions

STAGES = ("download", "preprocess", "index", "plan", "score", "collect", "render")


def model_settings(params: Params, name: str, profile: str) -> Settings:
    """A profile's settings for the estimator, then the model's own."""
    model = params.models[name]
    key = model.class_name if is_ours(model.estimator) else model.estimator  # another package may have an LDA too
    settings = params.profiles[profile].settings.get(key, {}) | model.settings
    if reserved := [key for key in settings if key in SET_BY_THE_JOB]:
        raise InputError(f"{reserved[0]} is set by each job, not in params.yaml.")
    return settings | ({"folder": model.folder} if model.folder else {})


def model_recipe(model: TopicModel) -> str:
    """The recipe version of a model and of the vectors that it takes."""
    inputs = {name: version for name, version in vectors.RECIPES.items() if name in model.extra_inputs()}
    return versioned(recipe_version(type(model)), inputs)


def _estimator(estimator: str, earlier: Recipes | None) -> dict[str, Settings]:
    defaults = default_settings(estimator)
    first = earlier.first_defaults(estimator) if earlier else {}
    changed = {name: first[name] for name in defaults if name in first and first[name] != defaults[name]}
    return {"defaults": defaults, "first_defaults": changed}


def _model(params: Params, name: str) -> dict[str, Any]:
    entry = params.models[name]
    estimator = model_class(entry.estimator)
    if entry.sentences and not estimator.writes_sentences:
        raise InputError("only TIGAN and its extensions write sentences.")
    if entry.curves and not estimator.takes_snapshots:
        raise InputError("it cannot be read part of the way through its training, so it has no learning curves.")
    described: dict[str, Any] = {"estimator": entry.estimator, "title": entry.title}
    if estimator.seeded:
        described["seed_words"] = {corpus: m.seed_words for corpus, m in manifests().items() if m.seed_words}
    if entry.folder:
        described["contents"] = folder_digests(entry.folder)
    return described


def _profile(params: Params, name: str) -> dict[str, Any]:
    """All but its models."""
    profile = params.profiles[name]
    datasets = {
        f"{corpus}/{study}": preparation_id(corpus, entry, study, profile)
        for corpus, entry in params.corpora.items()
        if name in entry.profiles
        for study in entry.studies
    }
    return {"writer_steps": profile.writer_steps, "index": indexing_id(profile.wikipedia_files), "datasets": datasets}


def current_recipes(params: Params, earlier: Recipes | None) -> Recipes:
    """Of every profile, so that a mistake in one does not wait for its long run. ``earlier`` knows first defaults."""
    profiles: dict[str, Any] = {name: _profile(params, name) | {"models": {}} for name in params.profiles}
    recipes = Recipes(measure_ids(), tigan_writer.RECIPE, dict(earlier.estimators) if earlier else {}, {}, profiles)
    for name, entry in params.models.items():
        try:
            recipes.estimators[entry.estimator] = _estimator(entry.estimator, earlier)
            recipes.models[name] = _model(params, name)
            code = outside_code(entry.estimator)
            for profile in params.profiles:
                settings = model_settings(params, name, profile)
                recipe = "+".join(filter(None, [model_recipe(make_model(entry.estimator, settings)), code]))
                profiles[profile]["models"][name] = {"recipe": recipe, "settings": settings}
        except InputError as error:
            raise InputError(f"params.yaml: models.{name}: {error}") from error
    return recipes


def write_recipes(params: Params) -> None:
    current_recipes(params, Recipes.read() if paths.RECIPES.exists() else None).write()


def write_code_digests(params: Params) -> None:
    models = [model_class(entry.estimator) for entry in params.models.values() if is_ours(entry.estimator)]
    for stage in STAGES:
        # The plan loads its models by name, where reading the source cannot follow.
        code = code_digest(f"stages.{stage}", *models if stage == "plan" else [])
        write_text(paths.CODE / stage, digest(code, dictionary_versions()) + "\n")


def watch_outside_files(params: Params) -> None:
    """Link the files of models from elsewhere. DVC then sees an edit of one as a changed output of this stage."""
    files = []
    for entry in params.models.values():
        fits = folder_files(entry.folder).values() if entry.folder else []
        files += [*source_files(entry.estimator), *(path for fit in fits for path in fit.values())]
    link_files(paths.WATCHED, {f"{number}-{path.name}": path for number, path in enumerate(files)})
