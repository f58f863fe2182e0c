"""The real pipeline under DVC, on a small project. The tests share it, and each goes on from the last."""

import json
import os
import re
import shutil
import signal

import numpy as np
import pytest
from project import Project, fits, stages, write_mirror

EVERY_FIT = [("nmf", 3), ("nmf", 4), ("tomcat", 3), ("tomcat", 4)]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pipeline") / "a path with spaces")
    assert fits(project.run("dvc", "repro")) == EVERY_FIT
    project.commit()
    return project


def test_it_renders_and_a_second_run_does_nothing(project):
    report = project.folder / "reports" / "demo"
    assert "4 of the 4 planned fits" in (report / "README.md").read_text()
    assert (report / "figures" / "coherence_by_k.png").stat().st_size > 10_000
    assert (project.folder / "build" / "losses" / "tomcat.word_cycle.csv").read_text().startswith("step,loss\n1,")
    printed = project.run("make", "--no-print-directory", "run", "DVC=dvc", "SETUP=")
    assert "up to date" in printed and printed.endswith("The report is reports/demo/README.md\n")
    assert re.search(r"StackOverflow +NMF +4 +-?0\.\d+ +1\.000 +1\.000", printed) and "Git will" not in printed
    assert project.run("git", "status", "--porcelain") == ""


def test_experiments_fit_only_what_is_new_and_can_be_compared(project):
    before = project.n_stored()
    project.run("dvc", "exp", "run", "--queue", "-S", "k=5", "-n", "five")  # run in a temporary copy, as with --temp
    project.run("dvc", "exp", "run", "--run-all")
    assert project.n_stored() == before + 2
    kept = project.run("git", "log", "--all", "--name-only", "--format=")  # `dvc exp push` would send all of it
    assert "results/metrics.json" in kept and not re.search(r"^(data|build|reports/demo)/", kept, re.MULTILINE)
    table = project.folder / "reports" / "demo" / "tables" / "tomcat_table2.md"
    averages = table.read_text()
    assert fits(project.run("dvc", "exp", "run", "-S", "k=5")) == []
    assert "Git will show changes in dvc.lock, results/" in project.run("python", "stages/headline.py")
    assert "demo.stackoverflow.topics.tomcat.diversity" in project.run("dvc", "exp", "diff")
    shown = project.run("make", "-s", "compare", "DVC=dvc", "SETUP=").splitlines()
    assert "five" in shown[0] and shown[1].split()[0] == "k" and any("topics.nmf.npmi" in line for line in shown)
    assert not any("src/" in line or "build/" in line for line in shown)
    # A k outside the sweep stays out of the papers' averages.
    assert table.read_text() == averages
    project.run("git", "checkout", ".")
    assert fits(project.run("dvc", "repro")) == []


def test_rewording_runs_nothing_but_the_first_stage(project):
    project.replace("src/advtopics/errors.py", "There is no", "I know of no")
    project.replace("src/advtopics/models/base.py", "Ask for fewer topics.", "Choose fewer topics.")
    project.replace("src/advtopics/cli/fit.py", "Try fewer topics", "Try fewer themes")
    project.append("src/advtopics/nn/layers.py", "# A comment.\n")
    output = project.run("dvc", "repro")
    assert stages(output) == {"describe"} and fits(output) == []


def test_a_changed_measure_changes_every_recorded_score_of_it_and_fits_nothing(project):
    before = project.rows()
    assert {row["k"] for row in before} == {3, 4, 5}  # the last, of an experiment, are no longer planned
    project.replace("src/advtopics/coherence/measures.py", "earlier(_npmi(joint))", "earlier(_npmi(joint)) + 1")
    project.replace("src/advtopics/reporting/names.py", '"StackOverflow"', '"Stack Overflow"')
    output = project.run("dvc", "repro")
    assert fits(output) == [] and "train" not in stages(output)
    for old, new in zip(before, project.rows(), strict=True):
        raised = {name: old["scores"][name] + 1 for name in ("npmi", "npmi_neutral")}
        assert new["scores"] == pytest.approx(old["scores"] | raised, abs=2e-6)
    table = (project.folder / "reports/demo/tables/tomcat_table2.md").read_text()
    npmi = [row["scores"]["npmi"] for row in project.rows() if row["model"] == "tomcat" and row["k"] < 5]
    assert "Stack Overflow" in table and f"| {np.mean(npmi):.3f} (1) |" in table and "out of date" not in table


def test_an_edit_refits_only_the_models_that_run_it(project):
    project.replace("src/advtopics/models/classical/nmf.py", "ITERATIONS = 20", "ITERATIONS = 21")
    assert fits(project.run("dvc", "repro", "train")) == EVERY_FIT[:2]


def test_a_killed_run_keeps_its_fits_and_ends_the_same(project):
    ledger = project.folder / "results" / "demo" / "fits" / "tomcat.jsonl"
    unbroken = ledger.read_text().splitlines()[:2]
    shutil.rmtree(project.folder / "results" / "demo" / "fits")
    params, before = project.folder / "params.yaml", project.n_stored()
    params.write_text(params.read_text().replace("refit: null", "refit: again"))
    with project.start("dvc", "repro") as process:
        next(line for line in process.stdout if line.startswith("Fitted tomcat"))
        os.killpg(process.pid, signal.SIGKILL)
    kept = project.n_stored() - before
    refitted = fits(project.run("dvc", "repro"))
    assert ("tomcat", 3) not in refitted and len(refitted) == len(EVERY_FIT) - kept > 0
    assert ledger.read_text().splitlines() == unbroken
    assert (
        json.loads((project.folder / "results" / "metrics.json").read_text())["demo"]["stackoverflow"]["topics"]["nmf"][
            "voted"
        ]
        > 0.9
    )


def test_a_change_in_the_mirror_reruns_what_read_it(project):
    write_mirror(project.folder.parent / "mirror", seed=1)
    assert stages(project.run("dvc", "repro", "plan", "index")) == {
        "download@stackoverflow",
        "preprocess@stackoverflow",
        "plan",
    }
    planned = json.loads((project.folder / "build" / "plan" / "jobs.json").read_text())
    assert len(planned) == 4 and not {job["data"] for job in planned} & {row["data"] for row in project.rows()}
