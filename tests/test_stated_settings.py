"""params.yaml against what the papers state, and the docs against what we chose."""

import csv
import importlib
from pathlib import Path

import pytest
import yaml

from advtopics.corpora.manifest import manifests
from advtopics.experiments.describe import model_settings
from advtopics.experiments.params import load_params
from advtopics.experiments.preprocess import _preparation
from advtopics.models.registry import create
from advtopics.reporting.claims import CLAIMS

ROOT = Path(__file__).parents[1]
PARAMS = load_params(ROOT / "params.yaml")
STATED = list(csv.DictReader((ROOT / "results/published/stated_settings.csv").read_text().splitlines()))
LENGTHS = {"n_steps", "n_sweeps", "n_iterations"}
DECLARED_MODULES = """models.adversarial.dirichlet_gan models.adversarial.tomcat models.adversarial.stomcat
models.adversarial.tigan models.adversarial.atm models.adversarial.bat models.variational.vae models.variational.scholar
models.classical.slda models.classical.keywords models.kmeans.sent2vec text.vectors"""


def settings(model, profile):
    return create(PARAMS.models[model].estimator, model_settings(PARAMS, model, profile)).get_params()


def changed(first, second):
    return {name for name in first if first[name] != second[name]}


def used(holder, name, profile):
    if holder in PARAMS.models:
        return settings(holder, profile)[name]
    if holder in PARAMS.corpora:
        how = _preparation(PARAMS.corpora[holder], name, PARAMS.profiles[profile])
        return how.max_vocabulary or how.vocabulary_size(manifests()[holder])
    value = getattr(PARAMS.profiles[profile] if holder == "profile" else importlib.import_module(holder), name)
    return list(value) if isinstance(value, tuple) else value


@pytest.mark.parametrize("profile", ["cpu", "full"])
@pytest.mark.parametrize("row", STATED, ids=lambda row: f"{row['paper']} {row['section']}: {row['what']}")
def test_a_stated_setting_is_used_as_stated(row, profile):
    for holder in row["holder"].split():
        assert used(holder, row["name"], profile) == yaml.safe_load(row["value"])


def test_full_differs_from_cpu_only_by_longer_training():
    for model in PARAMS.models:
        cpu, full = settings(model, "cpu"), settings(model, "full")
        assert all(name in LENGTHS and full[name] > cpu[name] for name in changed(cpu, full)), model


def test_a_variant_changes_one_thing():
    variants = {name: entry.varies for name, entry in PARAMS.models.items() if entry.varies}
    found = {name: changed(settings(name, "cpu"), settings(base, "cpu")) for name, base in variants.items()}
    assert found.pop("tomcat-no-cycles") == {"word_cycle", "topic_cycle"}  # the paper claims it of both together
    assert len(found) > 10 and {len(names) for names in found.values()} == {1}


def test_no_model_of_a_claim_has_one_seed():
    assert len(PARAMS.profiles["cpu"].headline_seeds) >= 2
    assert all(PARAMS.models[name].headline for claim in CLAIMS for name in (claim.model, *claim.rivals))


@pytest.mark.parametrize("module", DECLARED_MODULES.split())
def test_every_constant_is_declared(module):
    """By name and value in the docs, unless a paper states it."""
    module = importlib.import_module(f"advtopics.{module}")
    docs, source = (ROOT / "docs/models.md").read_text(), Path(module.__file__).read_text()
    stated = {row["name"] for row in STATED if row["holder"] == module.__name__}
    own = [name for name in vars(module) if name.isupper() and f"\n{name} = " in source and name != "RECIPES"]
    assert own and [n for n in set(own) - stated if f"`{n} = {getattr(module, n)}`" not in docs] == []
