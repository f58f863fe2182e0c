"""The ledger trusts a recipe version to mean the same numbers. After raising one, run this file to record its own."""

import json
from pathlib import Path

import numpy as np
import pytest
from planted import BRIEF, NAMES, fit, planted_counts, small, transform

from advtopics.experiments.plan import recipe

RECORDED = Path(__file__).with_name("fixtures") / "recipes.json"
SAMPLED = ("lda", "lda-kmeans")  # tomotopy's draws depend on the processor, so only a converged fit repeats


def fingerprint(name):
    counts, labels = planted_counts()
    model = fit(small(name, BRIEF | ({"n_sweeps": 300, "lda_topics": 4} if name in SAMPLED else {})), counts, labels)
    numbers = [np.abs(model.components_).max(axis=1).mean(), model.components_.std()]
    numbers += [transform(model, counts).std()] if model.infers_topics else []
    numbers += [np.abs(losses).mean() for losses in model.history_.values()]
    return f"{name}@{recipe(type(model))}", [float(f"{number:.6g}") for number in numbers]


@pytest.mark.parametrize("name", NAMES)
def test_numbers_change_only_with_the_recipe_version(name):
    key, numbers = fingerprint(name)
    recorded = json.loads(RECORDED.read_text())
    assert key in recorded, "a new recipe: record it with `python tests/test_recipes.py`"
    expected = pytest.approx(recorded[key], rel=0.1 if name in SAMPLED else 2e-3)
    assert numbers == expected, f"{name} gives other numbers: raise its class's `recipe`, and record the new ones"


if __name__ == "__main__":
    known = json.loads(RECORDED.read_text()) if RECORDED.exists() else {}
    lines = (f' "{key}": {known.get(key, numbers)}' for key, numbers in map(fingerprint, NAMES))
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
