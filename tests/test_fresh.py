"""What is committed against the code. After an edit, run `dvc repro` and `make reports`, and commit."""

from hashlib import md5

import pytest
import yaml

from advtopics.experiments.describe import current_recipes, write_code_digests
from advtopics.experiments.params import load_params
from advtopics.experiments.recipes import Recipes
from advtopics.reporting.report import report_texts
from advtopics.reporting.results import Results

pytestmark = pytest.mark.fresh
NOT_IN_GIT = ("data/", "build/", "results/demo")


def test_the_parameters_are_the_demos(root):
    params = load_params(root / "params.yaml")
    assert (params.profile, params.mirror) == ("demo", None)


def test_the_lock_matches_the_code_and_parameters(root):
    from dvc.repo import Repo

    with Repo(str(root), uninitialized=True) as repo:
        stages = repo.index.stages
        tracked = [dep for stage in stages for dep in stage.deps if not dep.def_path.startswith(NOT_IN_GIT)]
        assert len(tracked) > 20 and {dep.def_path for dep in tracked if dep.status()} == set()


def test_every_stage_of_the_lock_ran_on_the_last_digest_of_its_code(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_code_digests(load_params(root / "params.yaml"))
    stages = yaml.safe_load((root / "dvc.lock").read_text())["stages"]
    digests = [(name, dep) for name, stage in stages.items() for dep in stage["deps"] if "build/code" in dep["path"]]
    assert (
        len(digests) > 20
        and [name for name, dep in digests if md5((tmp_path / dep["path"]).read_bytes()).hexdigest() != dep["md5"]]
        == []
    )


def test_the_recipes_are_those_of_the_code(root):
    committed = Recipes.read(root / "results")
    assert current_recipes(load_params(root / "params.yaml"), committed) == committed


@pytest.mark.parametrize("profile", ["cpu", "full"])
def test_the_committed_report_is_a_fresh_render(root, profile):
    folder = root / "reports" / profile
    committed = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.suffix in (".md", ".csv", ".tex")}
    fresh = report_texts(Results(profile, root / "results"))
    assert {name: path.read_text("utf-8") for name, path in committed.items()} == fresh
