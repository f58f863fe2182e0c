"""dvc.yaml and dvc.lock against the code."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from advtopics.experiments import code
from advtopics.experiments.params import load_params
from advtopics.experiments.plan import model_settings, stage_code
from advtopics.models.registry import create

ROOT = Path(__file__).resolve().parents[1]
STAGES = {
    name: stage.get("do", stage) for name, stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].items()
}


@pytest.mark.parametrize("name", STAGES)
def test_deps_cover_imports(name):
    script = STAGES[name]["cmd"].split()[1]
    deps = [ROOT / dep for dep in STAGES[name]["deps"]]
    if name == "train":  # through its job list, which holds these files' hashes
        deps += [code.SOURCE / path for path in stage_code("nmf.NMF")]
    imported = [ROOT / script, ROOT / "stages/checkout.py", *code.code_files(*code.imports(ROOT / script))]
    uncovered = [p for p in imported if p.name != "__init__.py" and not any(p.is_relative_to(dep) for dep in deps)]
    assert len(imported) > 4 and uncovered == []


def test_reading_imports_finds_all_that_python_loads():
    script = "import sys, advtopics.experiments.fitting, advtopics.models.graph.tigan_plus\n"
    script += "print(*(m.__file__ for name, m in sys.modules.items() if name.startswith('advtopics')), sep='\\n')"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    hashed = code.model_code("tigan_plus.TIGANPlus")
    assert {Path(path).relative_to(code.SOURCE).as_posix() for path in loaded} <= set(hashed)
    assert "advtopics/text/stop_words_en.txt" in hashed and "advtopics/models/tomcat.py" not in hashed


def test_every_profiles_settings_are_valid():
    params = load_params(ROOT / "params.yaml")
    for name, model in params.models.items():
        for profile in params.profiles:
            create(model.estimator, model_settings(params, name, profile))


def test_the_lock_matches_the_code_and_parameters():
    """After changing either, run `dvc repro` and commit dvc.lock."""
    from dvc.repo import Repo

    with Repo(str(ROOT), uninitialized=True) as repo:
        stages = repo.index.stages
        tracked = [dep for s in stages for dep in s.deps if not dep.def_path.startswith(("data/", "build/"))]
        changed = {dep.def_path for dep in tracked if dep.status()}
    assert len(stages) > 50 and changed == set()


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
