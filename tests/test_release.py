"""The installed package, the notebooks, and what each released format stored."""

import io
import json
import os
import shutil
import subprocess
import sys
from math import log
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from planted import BRIEF, fit, planted_counts, small

from advtopics import Index, load_topics, score_topics
from advtopics.experiments.store import Store
from advtopics.models.registry import MODELS, estimator_class, estimator_id
from advtopics.models.storage import model_files, restore_model

STORED = Path(__file__).with_name("fixtures") / "format-1"


@pytest.mark.parametrize("name", ["tomcat-plus", "tigan", "tigan-plus"])
def test_a_format_1_model_opens(name, tmp_path):
    topics = load_topics(STORED / name)
    for text in ("orbit comet galaxy rocket planet", "violin melody chord concert piano"):
        assert set(text.split()) <= set(topics.words(12)[topics.transform([text])["topic"][0]])
    topics.report(tmp_path / "page.html")
    assert topics.about["typical"][0][0]["text"] in (tmp_path / "page.html").read_text()
    assert name != "tigan" or len(topics.sentences(0)[0].split()) >= 3


def test_a_format_1_model_has_the_settings_that_it_was_fitted_with():
    model = load_topics(STORED / "tomcat-plus").estimator
    files = model_files(fit(small("prodlda", BRIEF), *planted_counts()))
    description = json.loads(files["estimator.json"])
    del description["settings"]["norm_epsilon"]
    assert restore_model(files | {"estimator.json": json.dumps(description)}).norm_epsilon == 1e-3
    assert (model.small_start, model.averaged_share) == (False, 0)


def test_the_ids_of_format_1_never_change(root):
    """Saved models, recorded results and users' parameters hold them."""
    ids = json.loads((root / "src/advtopics/experiments/first_store.json").read_text())["estimators"]
    assert len(ids) == 22 and [estimator_id(estimator_class(name)) for name in ids] == list(ids)


@pytest.mark.parametrize("name", MODELS)
def test_every_kind_of_model_that_the_first_release_saved_gives_its_outputs(shared, command, name):
    folder = shared / "release-0.1" / name
    if not folder.is_dir():
        pytest.skip("is newer than that release")
    assert command("topics", folder / "model").out == (folder / "topics.txt").read_text()
    if name == "tigan":
        assert command("generate", folder / "model", "--topic", 0).out == (folder / "generate.txt").read_text()
    if "embeddings" in load_topics(folder / "model").estimator.extra_inputs():
        pytest.skip("transforming needs the pretrained encoder")
    printed = command("transform", folder / "model", folder.parent / "input.csv", "-o", "out.csv", fails=name == "atm")
    if name == "atm":
        assert (folder / "transform.error.txt").read_text().strip() in printed.err
    else:
        stored = pd.read_csv(folder / "transform.csv")
        pd.testing.assert_frame_equal(pd.read_csv("out.csv")[stored.columns], stored, atol=1e-5)


def test_the_first_releases_index_gives_its_scores(shared, command):
    folder = shared / "release-0.1"
    printed = command("coherence", folder / "index", folder / "nmf" / "topics.txt").out
    np.testing.assert_allclose(pd.read_csv(io.StringIO(printed)), pd.read_csv(folder / "coherence.csv"), atol=1e-9)


def test_a_format_1_index_and_run_store_open():
    assert score_topics(Index(STORED / "index"), ["orbits comet"], ["umass"]).scores["umass"] == pytest.approx(
        log(4 / 9)
    )
    store = Store(STORED / "store")
    assert store.result("0123456789abcdef") == {"topics": ["orbit comet"]}
    assert restore_model(store.model_files("0123456789abcdef")).components_.shape == (4, 48)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_runs_installed_outside_the_checkout(root, tmp_path, reviews, route):
    def run(*command, **options):
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    source, pip = tmp_path / "source", [sys.executable, "-m", "pip"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    shutil.copytree(root / "src", source / "src", ignore=shutil.ignore_patterns("*.egg-info", "__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(root / name, source)
    if route == "wheel":
        run(*pip, "wheel", *offline, "-w", tmp_path, source)
        package = next(tmp_path.glob("*.whl"))
    else:
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=t@example.org", "commit", "-m", "."],
        ):
            run("git", *command, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--target", tmp_path / "site", package)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert run(sys.executable, "-c", "import advtopics; print(advtopics.__file__)", **outside).startswith(str(tmp_path))
    script = [sys.executable, tmp_path / "site" / "bin" / "advtopics"]
    assert "diversity 1.00" in run(*script, "fit", reviews, "-o", "model", "-k", "4", "--model", "nmf", **outside)
    run(*script, "report", "model", "-o", "page.html", **outside)


@pytest.mark.parametrize("name", ["results.ipynb", "your_text.ipynb"])
def test_a_notebook_is_stored_without_outputs_and_runs(root, tmp_path, name):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(root / "notebooks" / name, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    (tmp_path / "results").symlink_to(root / "results")
    (tmp_path / "notebooks").mkdir()
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path / "notebooks"}}).execute()
    assert any(cell.get("outputs") for cell in notebook.cells)
