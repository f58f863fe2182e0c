"""dvc.yaml and params.yaml against the code."""

import subprocess
from pathlib import Path

import pytest
import yaml

from advtopics.experiments.describe import STAGES, model_settings
from advtopics.experiments.params import load_params
from advtopics.models.registry import create

ROOT = Path(__file__).resolve().parents[1]


def test_each_stage_depends_on_the_digest_of_its_own_script():
    """The others are `describe`, which writes the digests, and `train`, whose jobs hold their own."""
    stages = [stage.get("do", stage) for stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].values()]
    scripts = [Path(stage["cmd"].split()[1]).stem for stage in stages]
    covered = {script for script, stage in zip(scripts, stages, strict=True) if f"build/code/{script}" in stage["deps"]}
    assert covered == set(STAGES) == set(scripts) - {"describe", "train"}


def test_every_profiles_settings_are_valid():
    params = load_params(ROOT / "params.yaml")
    for name, model in params.models.items():
        for profile in params.profiles:
            create(model.estimator, model_settings(params, name, profile))


def test_a_crlf_checkout_changes_no_hash(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    names = ["dvc.yaml", "params.yaml", "stages/plan.py", "results/published/tigan_table1.csv"]
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/", *names]
    subprocess.run(checkout, cwd=ROOT, check=True)
    assert not any(b"\r" in (tmp_path / name).read_bytes() for name in names)


def test_dvc_can_override_a_parameter_in_the_committed_file(tmp_path):
    from dvc.utils.hydra import apply_overrides

    path = tmp_path / "params.yaml"
    path.write_bytes((ROOT / "params.yaml").read_bytes())
    apply_overrides(path, ["k=75"])
    assert load_params(path) == load_params(ROOT / "params.yaml").model_copy(update={"k": 75})
