"""The ledger trusts a recipe version to mean the same numbers.

After raising one, or changing the models of params.yaml, run this file to record their fingerprints.
"""

import json
import os
import platform
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import fingerprints
import numpy as np
import pytest
from fingerprints import SHORT, TOLERANCE

from advtopics import LDA, GraphTopics, LDAKMeans, MeanVectorKMeans, ToMCATPlus
from advtopics.experiments.describe import SET_BY_THE_JOB, model_recipe
from advtopics.experiments.estimators import is_ours
from advtopics.experiments.fitting import recipe_version
from advtopics.experiments.params import load_params
from advtopics.models.adversarial import tigan_writer
from advtopics.models.registry import create, estimator_class
from advtopics.text import vectors

FILE = Path(__file__).with_name("fixtures") / "recipes.json"
RECORDED = json.loads(FILE.read_text())
PLAIN_PROCESSOR = {
    "ATEN_CPU_CAPABILITY": "default",
    "MKL_ENABLE_INSTRUCTIONS": "SSE4_2",
    "MKL_CBWR": "COMPATIBLE",
    "ONEDNN_MAX_CPU_ISA": "SSE41",
    "OPENBLAS_CORETYPE": "Nehalem",
    "NPY_ENABLE_CPU_FEATURES": "X86_V2",
}


def parts():
    """What is to be recorded: each entry of params.yaml with short settings, the vectors and the writer."""
    found = {name: {} for name in (*vectors.RECIPES, "writer")}
    for name, entry in load_params(Path(__file__).parents[1] / "params.yaml").models.items():
        if not is_ours(entry.estimator):  # its own code is in its recipe version
            continue
        settings = create(entry.estimator, entry.settings, **SHORT).get_params()
        if "code_floor" in settings:  # or so short a training would never reach it
            settings["code_floor"] *= 7.3
        found[name] = {
            "estimator": entry.estimator,
            "settings": {k: settings[k] for k in settings if k not in SET_BY_THE_JOB},
        }
    return found


def version(name, part):
    if "estimator" in part:
        return recipe_version(estimator_class(part["estimator"]))
    return str(tigan_writer.RECIPE if name == "writer" else vectors.RECIPES[name])


def fingerprint(name, part):
    if "estimator" in part:
        return fingerprints.of_model(part["estimator"], part["settings"])
    return fingerprints.of_writer() if name == "writer" else fingerprints.of_vectors(name)


def agree(first, second, tolerance=TOLERANCE):
    return len(first) == len(second) and np.allclose(first, second, rtol=0, atol=tolerance)


def is_broken(name):
    """It runs with the recorded settings, so a new argument must leave the numbers alone at its default."""
    part = RECORDED[name]
    return version(name, part) == part["recipe"] and not agree(fingerprint(name, part), part["numbers"])


@pytest.mark.parametrize("name", RECORDED)
def test_numbers_change_only_with_the_recipe_version(name):
    assert not is_broken(name), f"{name} gives other numbers: raise its recipe version, and run tests/test_recipes.py"


def test_no_two_entries_have_one_fingerprint():
    pairs = combinations(RECORDED.items(), 2)
    assert [(a, b) for (a, one), (b, other) in pairs if agree(one["numbers"], other["numbers"], 10 * TOLERANCE)] == []


@pytest.mark.parametrize(
    ("constant", "value", "name"),
    [
        ("models.adversarial.tigan.CODE_WEIGHT", 0.11, "tigan"),
        ("models.adversarial.tomcat.BETAS", (0.45, 0.999), "stomcat"),
        ("models.adversarial.tigan_writer.REMOVAL", 0.25, "writer"),
        ("models.graph.topic_words.OUTSIDE_HOLDERS", 5, "nmf-coherent-words"),
        ("models.graph.assigner.COSINE_GAIN", 12, "graph-topics"),
        ("text.vectors.TRAINING_TOKENS", 4_000_000, "word_vectors"),
        ("nn.encoder.SENTENCE_TOKENS", 256, "embeddings"),
    ],
)
def test_a_small_change_is_noticed(monkeypatch, constant, value, name):
    monkeypatch.setattr(f"advtopics.{constant}", value)
    assert is_broken(name)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these switches are for x86 processors")
def test_the_fingerprints_hold_with_vector_instructions_turned_down():
    """And with other rounding in the inputs, which stands for the processors that cannot be imitated here."""
    script = "import fingerprints as f, test_recipes as t\n"
    script += "f.corpus = lambda made=f.corpus: f.rounded_otherwise(*made())\n"
    script += "print([name for name in t.RECORDED if t.is_broken(name)])"
    options = {"cwd": Path(__file__).parent, "env": os.environ | PLAIN_PROCESSOR, "text": True}
    assert subprocess.check_output([sys.executable, "-c", script], **options) == "[]\n"


def test_a_version_reaches_every_model_that_uses_the_part(monkeypatch):
    models = LDAKMeans(), ToMCATPlus(), MeanVectorKMeans()
    before = [model_recipe(model) for model in models]
    monkeypatch.setattr(LDA, "recipe", 99, raising=False)
    monkeypatch.setattr(GraphTopics, "recipe", 99, raising=False)
    monkeypatch.setitem(vectors.RECIPES, "word_vectors", 99)
    assert all("99" in model_recipe(model) != old for model, old in zip(models, before, strict=True))


@pytest.mark.fresh
def test_every_entry_of_the_parameters_is_recorded():
    def is_recorded(name, part):
        recorded = RECORDED.get(name, {})
        return recorded.get("recipe") == version(name, part) and all(recorded[key] == part[key] for key in part)

    assert [name for name, part in parts().items() if not is_recorded(name, part)] == [], "run tests/test_recipes.py"


if __name__ == "__main__":
    wanted = parts()
    if broken := [name for name in wanted if name in RECORDED and is_broken(name)]:
        sys.exit(f"These give other numbers under the same recipe version, which must be raised: {', '.join(broken)}")
    lines = []
    for name, part in wanted.items():
        numbers, earlier = np.round(fingerprint(name, part), 5).tolist(), RECORDED.get(name, {}).get("numbers", [])
        record = {"recipe": version(name, part), **part, "numbers": earlier if agree(numbers, earlier) else numbers}
        lines.append(f' "{name}": {json.dumps(record)}')
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
