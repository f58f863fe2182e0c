"""What makes one fit the fit that it is, and whether a recorded row still is that fit."""

from dataclasses import dataclass, replace
from typing import Any

from advtopics.files import digest

Row = dict[str, Any]  # a fit as the ledger records it
Settings = dict[str, Any]

FOLDER = "folder"  # in place of an estimator's id, for topics that another program found

OLDER_DATA = "older data"
OLDER_RECIPE = "older recipe"
OTHER_SETTINGS = "other settings"


def slot(corpus: str, study: str, k: int, seed: int) -> str:
    """A fit's place among its model's fits."""
    return f"{corpus}/{study}/{k}/{seed}"


def slot_of(row: Row) -> str:
    return slot(row["corpus"], row["study"], row["k"], row["seed"])


@dataclass(frozen=True)
class Fit:
    model: str  # its name in params.yaml
    estimator: str  # its id in the registry
    recipe: str
    corpus: str
    study: str
    data: str  # identity of the prepared corpus
    k: int
    seed: int
    settings: Settings  # all of them, defaults included
    writer_steps: int | None  # of the sentence writer, if this fit trains one

    @property
    def slot(self) -> str:
        return slot(self.corpus, self.study, self.k, self.seed)

    @property
    def cell_key(self) -> str:
        """What is asked for, whichever version of the recipe answers it."""
        identity = self.model, self.estimator, self.corpus, self.study, self.data, self.k, self.seed
        return digest(identity, self.settings, self.writer_steps)

    def differences(self, row: Row, first_defaults: Settings) -> list[str]:
        """Why a row of this model and slot is not this fit. A setting newer than the row had its first default."""
        reasons = []
        if row["data"] != self.data:
            reasons.append(OLDER_DATA)
        if row["recipe"] != self.recipe:
            reasons.append(OLDER_RECIPE)
        # A row keeps its estimator and its writer's steps only within its cell key.
        same_otherwise = replace(self, data=row["data"], settings=row["settings"]).cell_key == row["cell"]
        if first_defaults | row["settings"] != self.settings or not same_otherwise:
            reasons.append(OTHER_SETTINGS)
        return reasons

    def __str__(self) -> str:
        return f"{self.model} on {self.corpus} ({self.study}), k={self.k}, seed {self.seed}"
