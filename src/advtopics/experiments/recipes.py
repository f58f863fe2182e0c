"""``results/recipes.json``: how today's code and parameters would make each result, in every profile.

A recorded row is current if it was made that way. Telling needs no data and loads no model, so every report can.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from advtopics.experiments import paths
from advtopics.experiments.fit import OLDER_DATA, OLDER_RECIPE, Fit, Row, Settings, slot
from advtopics.files import read_json, read_versioned, write_versioned

FORMAT_VERSION = 2
COHERENCE = "coherence"  # among a row's `measures`, it stands for every score of the topics' words
NEUTRAL = "_neutral"  # ends the name of a coherence for which pairs that the index never saw count as 0
SENTENCE_SCORES = ("code_recovered", "overlap_same_topic", "overlap_same_noise", "distinct")
OLDER_MEASURE = "older measure"
OLDER_INDEX = "older index"


def versioned(recipe: str, versions: dict[str, int]) -> str:
    """A recipe version with those of further parts, such as word vectors, once they have been raised."""
    return recipe + "".join(f"+{name}.{version}" for name, version in versions.items() if version > 1)


@dataclass
class Recipes:
    measures: dict[str, str]  # each measure's identity
    writer: int  # the sentence writer's recipe version
    estimators: dict[str, Any]  # by id: `defaults`, and the `first_defaults` of those that have changed since
    models: dict[str, Any]  # by name: `estimator`, `title`, any `seed_words` by corpus, and a folder's `contents`
    profiles: dict[str, Any]  # by name: `writer_steps`, `index`, `datasets`, and each model's `recipe` and `settings`

    @classmethod
    def read(cls, root: Path = paths.RESULTS) -> "Recipes":
        path = root / paths.RECIPES.name
        if path.is_file() and "format" not in (versions := read_json(path)):
            return FirstRecipes(versions)
        header = read_versioned(path, "list of recipes", FORMAT_VERSION)
        return cls(*(header[name] for name in cls.__dataclass_fields__))

    def write(self) -> None:
        write_versioned(paths.RECIPES, "list of recipes", FORMAT_VERSION, asdict(self))

    def has(self, model: str) -> bool:
        return model in self.models

    def title(self, model: str) -> str | None:
        return self.models.get(model, {}).get("title")

    def first_defaults(self, estimator: str) -> Settings:
        known = self.estimators.get(estimator, {"defaults": {}, "first_defaults": {}})
        return known["defaults"] | known["first_defaults"]

    def settings(self, profile: str, model: str) -> Settings:
        """All of a model's settings in a profile, defaults included."""
        defaults = self.estimators[self.models[model]["estimator"]]["defaults"]
        return defaults | self.profiles[profile]["models"][model]["settings"]

    def fit(self, profile: str, model: str, dataset: dict[str, Any], k: int, seed: int, writes: bool) -> Fit:
        """The fit that is wanted today for a slot."""
        entry, chosen = self.models[model], self.profiles[profile]["models"][model]
        settings = self.settings(profile, model)
        if "seed_words" in entry and "seed_words" not in chosen["settings"]:
            settings["seed_words"] = entry["seed_words"].get(dataset["corpus"], [])
        if "contents" in entry:
            settings["contents"] = entry["contents"].get(slot(dataset["corpus"], dataset["study"], k, seed), "")
        return Fit(
            model=model,
            estimator=entry["estimator"],
            recipe=versioned(chosen["recipe"], {"writer": self.writer}) if writes else chosen["recipe"],
            corpus=dataset["corpus"],
            study=dataset["study"],
            data=dataset["id"],
            k=k,
            seed=seed,
            settings=settings,
            writer_steps=self.profiles[profile]["writer_steps"] if writes else None,
        )

    def is_prepared(self, profile: str, dataset: dict[str, Any]) -> bool:
        """Whether a corpus was prepared by the code and the parameters of today."""
        wanted = self.profiles[profile]["datasets"].get(f"{dataset['corpus']}/{dataset['study']}")
        return wanted is not None and dataset.get("preparation") == wanted

    def fit_faults(self, row: Row, profile: str, dataset: dict[str, Any]) -> list[str]:
        """Why a row's fit is out of date, and with it its words and all its scores."""
        wanted = self.fit(profile, row["model"], dataset, row["k"], row["seed"], SENTENCE_SCORES[0] in row["scores"])
        faults = wanted.differences(row, self.first_defaults(wanted.estimator))
        return faults if OLDER_DATA in faults or self.is_prepared(profile, dataset) else [OLDER_DATA, *faults]

    def score_fault(self, row: Row, score: str, profile: str, index: dict[str, Any]) -> str | None:
        """Why one score is out of date even if its fit is not. ``index`` is the one that the profile last ran on."""
        if score in SENTENCE_SCORES:  # they are part of the writer's recipe
            return None
        measure = score if score in row["measures"] else COHERENCE
        if row["measures"][measure] != self.measures.get(measure):
            return OLDER_MEASURE
        is_current = row["index"]["id"] == index["id"] and index["preparation"] == self.profiles[profile]["index"]
        return OLDER_INDEX if measure == COHERENCE and not is_current else None

    def answers(self, row: Row, fit: Fit) -> bool:
        """Whether a row spares a fit. With no table to score again, an accuracy lasts only as long as its measure."""
        accuracies = {name: known for name, known in row["measures"].items() if name != COHERENCE}
        can_be_scored = bool(row["tables"]) or all(
            known == self.measures.get(name) for name, known in accuracies.items()
        )
        return can_be_scored and bool(row["topics"]) and not fit.differences(row, self.first_defaults(fit.estimator))


class FirstRecipes(Recipes):
    """Format 1, which holds each model's recipe version and nothing else."""

    def __init__(self, versions: dict[str, str]) -> None:
        super().__init__({}, 1, {}, {}, {})
        self.versions = versions

    def has(self, model: str) -> bool:
        return True

    def is_prepared(self, profile: str, dataset: dict[str, Any]) -> bool:
        return True

    def fit_faults(self, row: Row, profile: str, dataset: dict[str, Any]) -> list[str]:
        return [] if row["recipe"] == self.versions.get(row["model"], row["recipe"]) else [OLDER_RECIPE]

    def score_fault(self, row: Row, score: str, profile: str, index: dict[str, Any]) -> str | None:
        return None
