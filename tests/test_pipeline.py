"""The real pipeline under DVC, on a small project. The tests share it, and each leaves it up to date."""

import json
import os
import shutil
import signal

import pytest
from project import Project, fits, stages, write_mirror

EVERY_FIT = [("nmf", 3), ("nmf", 4), ("tomcat", 3), ("tomcat", 4)]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pipeline"))
    assert fits(project.run("dvc", "repro")) == EVERY_FIT
    project.commit()
    return project


def test_it_renders_and_a_second_run_does_nothing(project):
    report = project.folder / "reports" / "demo"
    assert "4 of the 4 planned fits" in (report / "README.md").read_text()
    assert (report / "figures" / "coherence_by_k.png").stat().st_size > 10_000
    assert (project.folder / "build" / "losses" / "tomcat.word_cycle.csv").read_text().startswith("step,loss\n1,")
    assert "up to date" in project.run("dvc", "repro")
    assert project.run("git", "status", "--porcelain") == ""


def test_experiments_fit_only_what_is_new_and_can_be_compared(project):
    assert fits(project.run("dvc", "exp", "run", "--temp", "-S", "k=5", "-n", "five")) == [("nmf", 5), ("tomcat", 5)]
    before = project.n_stored()
    project.run("dvc", "exp", "run", "--queue", "-S", "k=6", "-n", "six")
    project.run("dvc", "exp", "run", "--run-all")
    assert project.n_stored() == before + 2
    assert fits(project.run("dvc", "exp", "run", "-S", "k=5")) == []
    assert "diversity.tomcat" in project.run("dvc", "exp", "diff")
    shown = project.run("make", "-s", "compare", "DVC=dvc", "SETUP=").splitlines()
    assert any("six" in line for line in shown) and any("diversity.nmf" in line for line in shown)
    assert not any("src/" in line or "build/" in line for line in shown)
    # A k outside the sweep stays out of the papers' averages.
    assert project.run("git", "diff", "--stat", "reports/demo/tables") == ""
    project.run("git", "checkout", ".")
    assert fits(project.run("dvc", "repro")) == []


@pytest.mark.parametrize(
    ("path", "refitted"),
    [("models/nmf.py", EVERY_FIT[:2]), ("models/layers.py", EVERY_FIT[2:]), ("reporting/names.py", [])],
)
def test_an_edit_refits_only_the_models_that_import_it(project, path, refitted):
    project.append(f"src/advtopics/{path}", "# edited\n")
    output = project.run("dvc", "repro")
    assert fits(output) == refitted
    assert {stage for stage in stages(output) if stage.startswith("train")} == {f"train@{m}" for m, _ in refitted}


def test_a_killed_run_keeps_its_fits_and_ends_the_same(project):
    ledger = project.folder / "results" / "demo" / "fits" / "tomcat.jsonl"
    unbroken = ledger.read_text()
    shutil.rmtree(project.folder / "results" / "demo" / "fits")
    params, before = project.folder / "params.yaml", project.n_stored()
    params.write_text(params.read_text().replace("refit: null", "refit: again"))
    with project.start("dvc", "repro") as process:
        next(line for line in process.stdout if line.startswith("Fitted tomcat"))
        os.killpg(process.pid, signal.SIGKILL)
    kept = project.n_stored() - before
    refitted = fits(project.run("dvc", "repro"))
    assert ("tomcat", 3) not in refitted and len(refitted) == len(EVERY_FIT) - kept > 0
    assert ledger.read_text() == unbroken


def test_a_change_in_the_mirror_reruns_what_read_it(project):
    write_mirror(project.folder.parent / "mirror", seed=1)
    output = project.run("dvc", "repro")
    assert fits(output) == EVERY_FIT and "index" not in stages(output)
    assert json.loads((project.folder / "results" / "metrics.json").read_text())["voted"]["nmf"] > 0.9
