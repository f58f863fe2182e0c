"""A researcher's own models and corpus under real DVC, added as the docs show. Each test goes on from the last."""

import io
import re
from copy import copy

import numpy as np
import pandas as pd
import pytest
import yaml
from examples import examples
from planted import planted_texts
from project import Project, fits, stages
from scipy import io as matrix_market

from advtopics import NMF

SECRET = "zorblax"  # a word of the user's corpus alone
PACKAGE = """from sklearn.cluster import KMeans


class LDA(KMeans):
    pass
"""


def edit_params(project, change):
    values = yaml.safe_load((project.folder / "params.yaml").read_text())
    change(values)
    (project.folder / "params.yaml").write_text(yaml.safe_dump(values, sort_keys=False))


def write_survey(project):
    texts, labels = planted_texts(120, seed=4)
    (project.folder / "data").mkdir(exist_ok=True)
    answers = [text.replace("violin", SECRET).replace("piano", SECRET) for text in texts]
    pd.DataFrame({"answer": answers, "kind": labels}).to_excel(project.folder / "data/survey.xlsx", index=False)


def fit_elsewhere(files, folder):
    """As a program in another language would, from the exported files."""
    vocabulary = (files / "vocabulary.txt").read_text().split()
    counts = matrix_market.mmread(files / "train.mtx").tocsr()
    assert (files / "train.txt").read_text().splitlines()[0].split() == list(
        np.repeat(vocabulary, counts[0].toarray()[0])
    )
    scored = matrix_market.mmread(files / "test.mtx") if (files / "test.mtx").exists() else counts
    folder.mkdir(parents=True)
    model = NMF(4, random_state=0).fit(counts)
    (folder / "k4-seed0.topics.txt").write_text("\n".join(map(" ".join, model.top_words(vocabulary, 12))))
    np.savetxt(folder / "k4-seed0.assignments.txt", model.transform(scored))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    parent = tmp_path_factory.mktemp("bench")
    project = Project(parent)
    (parent / "lab" / "lab_models").mkdir(parents=True)
    (parent / "lab" / "lab_models" / "__init__.py").write_text(PACKAGE)
    project.environment["PYTHONPATH"] = str(parent / "lab")
    write_survey(project)
    project.run("dvc", "repro", "preprocess@stackoverflow")
    project.run("advtopics", "bench", "corpus", "stackoverflow", "--study", "topics", "-o", "../exported")
    fit_elsewhere(parent / "exported", project.folder / "outside/mallet/stackoverflow/topics")
    for path, code in examples("python").files().items():
        (project.folder / path).write_text(code)

    def add(values):
        for example in examples("yaml"):
            for section, entries in yaml.safe_load(example).items():
                values[section] |= entries
        values["models"]["packaged"] = {"estimator": "lab_models.LDA", "studies": ["topics"]}
        values["profiles"]["demo"]["settings"] = {"LDA": {"n_sweeps": 5}}  # ours, and not the package's

    edit_params(project, add)
    project.run("dvc", "repro")
    project.commit()
    return project


def table(project, name):
    return pd.read_csv(project.folder / "reports/demo/tables" / f"{name}.csv", keep_default_na=False)


def test_every_added_model_and_corpus_reaches_the_main_table(project):
    rows = table(project, "tomcat_table2").query("NPMI != ''")
    on_survey = rows["Corpus"].str.startswith("survey")
    added = {"Weighted NMF", "online-lda", "lsa", "packaged"}
    assert added | {"mallet"} <= set(rows[~on_survey]["Model"]) and added <= set(rows[on_survey]["Model"])
    assert rows.query("Model == 'mallet'")["NPMI note"].tolist() == ["1 of 2 K"]
    voted = {
        row["model"]: row["scores"]["voted"] for row in project.rows() if row["k"] == 4 and row["corpus"] != "survey"
    }
    assert min(voted[name] for name in ("mallet", "mine", "packaged")) > 0.95
    assert "Weighted NMF" in set(table(project, "coherence_by_k")["Model"])
    assert "up to date" in project.run("dvc", "repro") and not project.run("git", "diff", "--stat", "HEAD", "--", "src")


def test_the_documented_command_gives_the_tables_digits(project):
    words = project.start("advtopics", "bench", "topics", "mallet", "stackoverflow", "-k", "4").communicate()[0]
    (project.folder.parent / "topics.txt").write_text("".join(line for line in io.StringIO(words) if "k=4" not in line))
    said = project.run("advtopics", "coherence", "data/index", "../topics.txt", "--as-tables")
    row = table(project, "tomcat_table2").query("Model == 'mallet'").iloc[0]
    for measure in ("c_a", "c_p", "npmi"):
        assert float(re.search(rf"Means:.* {measure} (-?[\d.]+)", said)[1]) == float(row[measure.upper()])
    assert "Gamma is 2 in c_a and 1 in c_v, and the floor is scaled" in said and "Index " in said
    printed = project.run("advtopics", "bench", "table", "--model", "mine", "--model", "tomcat", "--measure", "npmi")
    assert "| Weighted NMF |" in printed and "**" not in printed  # one seed supports no lead


def test_a_co_author_repeats_nothing_and_the_remote_holds_no_text(project):
    parent = project.folder.parent
    project.run("dvc", "remote", "add", "--default", "shared", str(parent / "remote"))
    project.commit()
    project.run("dvc", "push")
    project.run("git", "clone", ".", "../second")
    sentences = [*planted_texts()[0], SECRET]
    for folder in (parent / "remote", parent / "second"):
        files = [path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts]
        held = b"".join(path.read_bytes() for path in files)
        assert len(files) > 30 and not [text for text in sentences if text.encode() in held]
    second = copy(project)
    second.folder = parent / "second"
    write_survey(second)
    second.run("dvc", "pull")
    output = second.run("dvc", "repro")
    assert {name for name, _ in fits(output)} <= {"mallet"} and "Indexing" not in output  # a folder is only read
    assert second.rows() == project.rows() and any(SECRET in " ".join(row["topics"]) for row in second.rows())


def test_an_edit_outside_the_project_refits_that_model_and_an_entry_goes_alone(project):
    (project.folder.parent / "lab/lab_models/__init__.py").write_text(PACKAGE.replace("pass", "version = 2"))
    assert "describe" in project.run("dvc", "status")

    def delete(values):
        del values["models"]["tomcat"], values["corpora"]["survey"]

    edit_params(project, delete)
    output = project.run("dvc", "repro")
    assert fits(output) == [("packaged", 3), ("packaged", 4)] and 'no model "tomcat"' in output
    assert "render" in stages(output) and not table(project, "tomcat_table2")["Corpus"].str.contains("survey").any()
